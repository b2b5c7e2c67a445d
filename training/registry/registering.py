"""Adds a finished folder to the registry: first its files, and then, in a short transaction, its row."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.core.files.storage import default_storage
from django.db import transaction

from accounts.audit import record
from accounts.models import User
from footage.models import Camera
from footage.names import tidy
from training.registry.files import copied_to_storage, files_in
from training.registry.models import Learned, Model, marks_of
from training.registry.names import MAX_NAME, free_name, is_free
from vision.kinds.roles import Role
from vision.kinds.stored import Stored
from vision.kinds.table import kind_named

TRACKED_PART = "body"


@dataclass(frozen=True)
class Files:
    kind: str
    folder: str
    version: str
    size_bytes: int
    roles: list[Role]
    parts: list[str]


@contextmanager
def kept(source: Path, kind: str) -> Iterator[Files]:
    """Copies a folder into the storage, and loads it from there. The copy is removed if the block fails."""
    with copied_to_storage(source) as folder:
        stored = Stored("", kind, Path(default_storage.path(folder)))
        loaded = stored.load()
        parts = list(getattr(loaded, "parts", ()))
        roles = [
            role
            for role in kind_named(kind).roles
            if role in getattr(loaded, "roles", Role) and (role != Role.DETECTOR or TRACKED_PART in parts)
        ]
        size_bytes = sum(path.stat().st_size for path in files_in(stored.folder).values())
        yield Files(kind, folder, stored.version, size_bytes, roles, parts)


@transaction.atomic
def register(
    files: Files,
    *,
    name: str = "",
    parameters: Mapping[str, Any] | None = None,
    parents: Sequence[Model] = (),
    checksums: Iterable[str] = (),
    cameras: Iterable[int] = (),
    by: User | None = None,
    origin: Model.Origin = Model.Origin.TRAINED,
    per_camera: bool = False,
    research_only: bool = False,
    **fields: Any,
) -> Model:
    """A name that is taken gets a number. `checksums` are of its own training and validation items."""
    if not (name := tidy(name)[:MAX_NAME]):
        name = free_name(files.kind)
    elif not is_free(name):
        name = free_name(name, first=2)
    model = Model.objects.create(
        name=name,
        origin=origin,
        parameters=dict(parameters or {}),
        per_camera=per_camera or kind_named(files.kind).per_camera or any(one.per_camera for one in parents),
        research_only=research_only or any(parent.research_only for parent in parents),
        created_by=by,
        **vars(files),
        **fields,
    )
    model.parents.set(parents)
    model.cameras.set(Camera.objects.filter(pk__in=set(cameras)))
    marks = marks_of(checksums).union(*(parent.marks() for parent in parents))
    Learned.objects.create(model=model, marks=" ".join(sorted(marks)))
    record(by, f"{origin} model", model, kind=model.kind, version=model.version)
    return model
