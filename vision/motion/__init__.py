"""Optical flow and measures of a crowd's movement."""
