"""Fights, told from how a part of the picture moves, and not from what the place looks like."""
