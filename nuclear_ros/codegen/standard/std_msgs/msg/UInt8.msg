uint8 data
