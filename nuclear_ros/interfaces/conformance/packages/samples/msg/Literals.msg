bool YES=True
byte MASK=0xF0
char LETTER = 65
int8 LOWEST=-128
int64 MILLION=1_000_000
uint64 HIGHEST=18446744073709551615
float32 TENTH=0.1
float64 WHOLE=3
string BARE=two words
string EQUATION="a=b"
string BLANK=
wstring WIDE="ハロー"

bool flag 1
int32 decimal 010
int32 binary -0b101
float64 exponent -1.5e-3
string padded "  in quotes  "  # a trailing comment
string apostrophe 'it\'s'
string escapes "one\ttwo \x41\102\u0043"
string<=5 short hello
wstring<=3 wide "ハロー"
int16[3] array [1, -2, 3]
float32[] sequence [0.5,1]
bool[<=3] none []
string[] words ["a, b", 'c', d e, "f\"g"]
string<=2[2] pair ["ab", ""]
