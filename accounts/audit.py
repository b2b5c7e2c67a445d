from django.db import models

from accounts.models import AuditEntry, User


def record(user: User | None, action: str, subject: object, /, **details: object) -> None:
    """Adds to the audit log. `user` is None for the command line; `action` reads like "deleted recording"."""
    key = f"{subject._meta.label_lower}:{subject.pk}" if isinstance(subject, models.Model) else ""
    AuditEntry.objects.create(
        user=user, action=action, subject=str(subject), subject_key=key, details=details
    )
