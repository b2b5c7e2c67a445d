"""Frozen copies of accepted labels, split for training, validation and test."""
