"""Counts by regression on a whole picture, alone or fused with a detector."""
