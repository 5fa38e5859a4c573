string name
uint8 number 1
