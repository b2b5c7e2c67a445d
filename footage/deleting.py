"""Deleting a site, camera or recording, and saying beforehand what goes with it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.db import models, transaction
from django.db.models import ProtectedError, Q

from accounts import audit
from accounts.models import User
from footage.models import Camera, Recording, Site, Upload
from vision.errors import BadInput

Deletable = Site | Camera | Recording


class Consequences(NamedTuple):
    """Each is a list like ["2 recordings", "1 zone"]."""

    deleted: list[str]
    kept: list[str]
    holds: list[str]


def consequences(subject: Deletable) -> Consequences:
    """Read from the foreign keys, so that it covers the packages above without knowing them."""
    found: dict[Any, dict[type[models.Model], Q]] = defaultdict(lambda: defaultdict(Q))
    for rule, model, path in _dependants(type(subject), ()):
        found[rule][model] |= Q(**{"__".join(path): subject})
    deleted = found[models.CASCADE]
    kept = {model: rows for model, rows in found[models.SET_NULL].items() if model not in deleted}
    return Consequences(_counts(deleted), _counts(kept), _counts(found[models.PROTECT]))


def delete(subject: Deletable, by: User | None) -> None:
    try:
        with transaction.atomic():
            audit.record(
                by, f"deleted {subject._meta.verbose_name}", subject, along=consequences(subject).deleted
            )
            subject.delete()
    except ProtectedError:
        holds = ", ".join(consequences(subject).holds)
        raise BadInput(f"“{subject}” cannot be deleted, because it is needed by {holds}.") from None


def _dependants(
    model: type[models.Model], path: tuple[str, ...]
) -> Iterator[tuple[Any, type[models.Model], tuple[str, ...]]]:
    for relation in model._meta.related_objects:
        dependant = relation.related_model
        if isinstance(dependant, type) and dependant not in (model, Upload):
            longer = (relation.field.name, *path)
            # The parts of an upper package's row go with it, and mean nothing to a user.
            if model in (Site, Camera, Recording) or relation.on_delete is models.PROTECT:
                yield relation.on_delete, dependant, longer
            if relation.on_delete is models.CASCADE:
                yield from _dependants(dependant, longer)


def _counts(rows: dict[type[models.Model], Q]) -> list[str]:
    ordered = sorted(rows, key=lambda model: (model is not Camera, model is not Recording))
    counts = ((model._meta, model._base_manager.filter(rows[model]).count()) for model in ordered)
    return [f"{n:,} {meta.verbose_name if n == 1 else meta.verbose_name_plural}" for meta, n in counts if n]
