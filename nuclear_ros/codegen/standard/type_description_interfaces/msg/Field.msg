string name
FieldType type
string default_value
