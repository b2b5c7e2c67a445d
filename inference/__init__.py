"""Analysis jobs and their results: measurements and incidents."""
