string<=3 text
wstring<=2 wide_text
int32[<=2] numbers
string<=1[<=2] letters
string<=1[2] initials
