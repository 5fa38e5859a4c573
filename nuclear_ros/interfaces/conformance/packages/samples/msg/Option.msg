string<=4 data
