uint8[4000000] pixels
string[1000] names
