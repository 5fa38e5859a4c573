float32[] echoes
