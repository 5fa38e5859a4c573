# Ordered so that most fields need padding.
bool flag
float64 wide_number
int8 tiny
int16 small
string text
uint64[] longs
uint8 after_longs
float32[3] triple
uint8[] bytes
int16[40] long_array
bool[] flags
wstring wide_text
Nothing nothing
string[2] texts
Row[] rows
