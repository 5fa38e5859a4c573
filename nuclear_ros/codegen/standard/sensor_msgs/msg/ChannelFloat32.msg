string name
float32[] values
