"""Label files, read into people."""
