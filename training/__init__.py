"""Snapshots of datasets, runs, and the registry of models."""
