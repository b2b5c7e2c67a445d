"""The pages on which managers see what happened."""
