//! Planners, which choose among the skills.
