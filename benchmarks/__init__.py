"""Measurements of speed, memory and accuracy. Each compares within one run; none is a test."""
