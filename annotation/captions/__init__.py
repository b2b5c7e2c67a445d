"""Captions of frames, written, imported or corrected."""
