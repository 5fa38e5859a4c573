MultiArrayLayout layout
uint16[] data
