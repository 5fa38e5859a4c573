# None of this is Markdown: [a link], <b>, `code, https://example.org, * and _.
#
#     panic!("indented, so it would be a doctest");
#
# ```
# panic!("fenced, so it would be a doctest");
# ```
# */ "quotes" \ {braces}

float64 UNKNOWN=nan
float32 FLOOR=-inf
uint8 ROS_TYPE=1
uint8 MIN_BYTES=200

uint8 type  # [m/s]
            # Vec<T>, continued
uint8 match
uint8 gen
uint8 self
uint8 crate
uint8 super
uint8 encoder
uint8 decoder
String text
Option option
Result[] results
Self[2] selves
string header
