"""Incident and period reports, and evidence exports."""
