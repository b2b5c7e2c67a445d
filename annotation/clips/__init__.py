"""Labelled spans of video, from folders, annotators and verdicts."""
