"""Measurements summed over hours, for long ranges."""
