"""What the kinds that train a torch network share."""
