uint8 tag
float64[] values
string[] labels
