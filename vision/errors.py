class BadInput(ValueError):
    """Input that is refused. The message is one line that names the cause, fit to show to a user."""
