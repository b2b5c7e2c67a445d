"""Proposes labels, for a person to accept or reject."""
