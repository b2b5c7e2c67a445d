"""How much of each dataset a CrowdNet sees, and in what way."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from vision.errors import BadInput
from vision.kinds.items import Item


class Part(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    share: float = Field(gt=0)
    enlarge: float = Field(default=1.0, ge=0.25, le=4)  # the middle of the range of zoom
    counted: bool = True  # false where people are missing from the labels, so that only boxes are learned
    finish_only: bool = False


def mix_of(items: Sequence[Item], file: Path | None) -> list[tuple[Part, list[int]]]:
    """Each dataset's part, with the places of its items."""
    places = defaultdict(list)
    for place, item in enumerate(items):
        places[item.dataset].append(place)
    if not file:
        return [(Part(share=len(own) ** 0.5), own) for own in places.values()]
    try:
        given = TypeAdapter(dict[str, Part]).validate_json(file.read_text("utf-8-sig"))
    except (ValidationError, UnicodeDecodeError):
        raise BadInput('The mix file must be JSON such as {"Gate 2": {"share": 0.7}, ...}.') from None
    parts = {name.casefold(): part for name, part in given.items()}
    if missing := [name for name in places if name.casefold() not in parts]:
        raise BadInput(f"The mix file gives no share for {', '.join(missing)}.")
    return [(parts[name.casefold()], own) for name, own in places.items()]
