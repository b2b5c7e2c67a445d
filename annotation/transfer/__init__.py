"""Import and export of labels. The formats themselves are in `vision.formats`."""
