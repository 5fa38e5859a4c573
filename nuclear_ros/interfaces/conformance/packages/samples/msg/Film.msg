Frame[] frames
