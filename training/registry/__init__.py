"""Models with their lineage and scores, and which of them are in use."""
