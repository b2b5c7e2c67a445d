"""Training runs: their form, job, curves and commands."""
