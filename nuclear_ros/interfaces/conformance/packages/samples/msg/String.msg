string[] data
