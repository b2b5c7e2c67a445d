"""Datasets, their frames and labels, and the work of labelling them."""
