"""What upper packages may react to."""

from django.dispatch import Signal

incident_raised = Signal()  # entry: the new Outbox row. Sent once its transaction is committed.
