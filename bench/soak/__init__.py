"""A long game with everything switched on, to find leaks and hangs: see docs/robustness.md."""
