"""Detectors of incidents."""
