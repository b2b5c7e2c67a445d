"""Counts people in stills, alike for the command and the API."""

from collections.abc import Iterable, Iterator
from typing import IO, Any

from training.registry.active import models_for
from vision.counting.seeing import PeopleModel
from vision.counting.stills import count_image
from vision.errors import BadInput
from vision.images import read_image
from vision.threads import in_threads


def count_stills(images: Iterable[tuple[str, str | IO[bytes]]], model_name: str) -> Iterator[dict[str, Any]]:
    """Each image is its name in the answer, and its path or open file. No name means the active model."""
    model = _named(model_name) if model_name else models_for(None).people()
    yield from in_threads(lambda each: {"path": each[0], **count_image(model, read_image(each[1]))}, images)


def _named(name: str) -> PeopleModel:
    from training.registry.catalogue import model_named

    model = model_named(name)
    if not model.sees_people:
        raise BadInput(f"{model} is a model of the kind {model.kind}, which does not count people.")
    people: PeopleModel = model.stored().load()
    return people
