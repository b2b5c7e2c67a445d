"""Datasets of short videos, each with or without a fight."""
