//! The power plant, words, scheduler and clock of nuclear_ros.
