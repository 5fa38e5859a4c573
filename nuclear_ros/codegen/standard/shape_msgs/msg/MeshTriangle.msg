uint32[3] vertex_indices
