"""Datasets, and the ways in which frames get into them."""
