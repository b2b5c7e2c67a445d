"""The inbox, verdicts and the page of an incident."""
