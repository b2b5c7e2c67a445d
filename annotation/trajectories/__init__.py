"""Trajectories that a user has marked as incoming or outgoing."""
