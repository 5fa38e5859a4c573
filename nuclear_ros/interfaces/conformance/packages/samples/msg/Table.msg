Row[] rows
