"""Builds the benchmark's programs, runs them in turn, and reports on their figures."""
