//! Skills, which each perform one kind of movement.
