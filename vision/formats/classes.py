"""Which part of a person each class of a label file stands for."""

import re
import unicodedata
from collections.abc import Iterable, Mapping

from vision.errors import BadInput

TARGETS = {
    "body": "Body",
    "head_shoulder": "Head and shoulders",
    "head": "Head",
    "point": "Head point",
    "ignore": "Ignored region",
    "skip": "Skip",
}
USUAL_NAMES = {
    "body": "body, full body, whole body, person, people, pedestrian, human, person body, visible body, vbox,"
    " man, woman, child, passenger, person on vehicle, static person",
    "head_shoulder": "head shoulder, head and shoulder, upper body, hs, hsbox",
    "head": "head, person head, human head, hbox",
    "point": "point, head point",
    "ignore": "ignore, ignored, ignore region, ignored region, dont care, crowd, distractor, reflection",
    "skip": "fbox, car, bicycle, motorbike, non motorized vehicle, occluder, occluder on ground,"
    " occluder on the ground, occluder full",
}


def class_key(name: str) -> str:
    """The same for Head-Shoulder, head_shoulder and “head shoulder”."""
    name = unicodedata.normalize("NFKC", name).casefold()
    return re.sub(r"[\s_\-'’&]+|\.$", "", name) or name  # noqa: RUF001


USUAL = {class_key(name): target for target, names in USUAL_NAMES.items() for name in names.split(",")}


def checked_map(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """A user's choices of target by class name, with each target in its one spelling."""
    spellings = {class_key(text): target for target, title in TARGETS.items() for text in (target, title)}
    chosen: dict[str, str] = {}
    seen: dict[str, str] = {}
    for name, given in pairs:
        if not (target := spellings.get(class_key(given))):
            raise BadInput(f"“{name}” cannot be mapped to “{given}”. Choose from {', '.join(TARGETS)}.")
        if seen.setdefault(class_key(name), target) != target:
            raise BadInput(f"“{name}” is mapped to both {seen[class_key(name)]} and {target}.")
        chosen[name.strip()] = target
    return chosen


def parse_map(texts: Iterable[str]) -> dict[str, str]:
    pairs = []
    for text in texts:
        name, sign, target = text.rpartition("=")
        if not sign:
            raise BadInput(f"“{text}” is not of the form NAME=PART, such as worker=body.")
        pairs.append((name, target))
    return checked_map(pairs)


def targets_of(names: Iterable[str], chosen: Mapping[str, str]) -> dict[str, str | None]:
    """Each class's target, or None where it has neither a chosen nor a usual one."""
    known = USUAL | {class_key(name): target for name, target in chosen.items()}
    return {name: known.get(key := class_key(name)) or USUAL.get(key.removesuffix("s")) for name in names}
