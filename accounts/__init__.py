"""People, their roles, sign-in links, API tokens and the audit log."""
