"""Alerts by Apprise and by signed webhook."""
