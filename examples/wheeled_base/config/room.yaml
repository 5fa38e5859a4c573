# In metres. The base starts at (0, 0), facing along x. A wall joins each corner to the next, and the last to the first.
corners: [[-2, -2], [3, -2], [3, 1], [1, 1], [1, 2], [-2, 2]]
