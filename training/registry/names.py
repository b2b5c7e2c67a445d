"""Names of models, which are unique whatever their letter case."""

from itertools import count

from footage.names import name_key, tidy
from training.registry.models import Model
from vision.errors import BadInput
from vision.starter.models import STARTERS

MAX_NAME = 100
RESERVED = {"active", *(starter.name for starter in STARTERS.values())}


def is_free(name: str) -> bool:
    return name_key(name) not in RESERVED and not Model.objects.filter(key=name_key(name)).exists()


def check_name(name: str) -> None:
    if not 0 < len(tidy(name)) <= MAX_NAME:
        raise BadInput(f"A model's name has 1 to {MAX_NAME} characters.")
    if not is_free(name):
        raise BadInput(f"The name “{tidy(name)}” is taken. Choose another.")


def free_name(stem: str, first: int = 1) -> str:
    stem = tidy(stem)[: MAX_NAME - 8]
    taken = set(Model.objects.filter(key__startswith=name_key(stem)).values_list("key", flat=True))
    return next(name for number in count(first) if name_key(name := f"{stem}-{number}") not in taken)
