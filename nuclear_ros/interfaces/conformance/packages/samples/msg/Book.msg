Table[] tables
