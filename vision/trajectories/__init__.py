"""Flow from trajectories: drop those that are short or go nowhere, and call the rest in or out."""
