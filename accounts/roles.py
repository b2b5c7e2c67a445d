from collections.abc import Collection, Mapping

from django.db import models


class Role(models.TextChoices):
    ANNOTATOR = "annotator", "Annotator"
    LEAD = "lead", "Annotation lead"
    ML = "ml", "ML staff"
    MANAGER = "manager", "Manager"
    ADMIN = "admin", "Administrator"


EVERYONE = tuple(Role)
DUTIES = {
    Role.ANNOTATOR: "Labels frames",
    Role.LEAD: "Checks labels",
    Role.ML: "Uploads footage and judges the models' results",
    Role.MANAGER: "Uploads footage and reviews incidents",
    Role.ADMIN: "Runs people, cameras and jobs",
}


def api_roles(view: object, method: str) -> Collection[Role]:
    """Who may call an endpoint. Its `roles` is one collection, or one for each HTTP method."""
    roles = getattr(view, "roles", ())
    if isinstance(roles, Mapping):
        return roles.get("GET" if method in ("HEAD", "OPTIONS") else method, ())
    return roles
