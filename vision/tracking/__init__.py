"""Tracks of people, and their crossings of lines."""
