"""Computer vision for crowds, with no web code."""
