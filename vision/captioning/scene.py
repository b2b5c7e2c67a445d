"""What was measured at a moment: as an input to the decoder, and as a check on what it writes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from vision.captioning import lexicon

CROWD_FROM = 20  # people


class Crowd(IntEnum):
    UNKNOWN, NOBODY, ONE, TWO, GROUP, CROWD = range(6)


class Motion(IntEnum):
    UNKNOWN, STILL, WALKING, RUNNING = range(4)


# The mean speeds, in body heights a second, at which each can be true. They overlap, since a walk towards
# the camera measures slow, and one seen from above measures fast.
SPEEDS = {Motion.STILL: (0, 0.27), Motion.WALKING: (0.1, 1.3), Motion.RUNNING: (1.0, math.inf)}
COUNTS = {
    Crowd.NOBODY: (0, 0.5),
    Crowd.ONE: (0.5, 2),
    Crowd.TWO: (1.5, 2.9),
    Crowd.GROUP: (2.5, math.inf),
    Crowd.CROWD: (CROWD_FROM, math.inf),
}
VERBS = {Motion.STILL: lexicon.STILL, Motion.WALKING: lexicon.WALKING, Motion.RUNNING: lexicon.RUNNING}


@dataclass(frozen=True)
class Scene:
    count: float | None = None
    speed: float | None = None  # body heights a second
    incident: str = ""  # its kind

    @property
    def crowd(self) -> Crowd:
        if self.count is None:
            return Crowd.UNKNOWN
        return Crowd(Crowd.NOBODY + sum(self.count >= least for least in (0.5, 1.5, 2.5, CROWD_FROM)))

    @property
    def motions(self) -> list[Motion]:
        """Those that a caption may speak of."""
        if self.incident == "fight":  # Its speed is of arms and legs, and any of these would play it down.
            return []
        if self.incident == "dispersal":
            return [Motion.RUNNING]
        return [one for one, (low, high) in SPEEDS.items() if self.speed is None or low <= self.speed <= high]

    @property
    def motion(self) -> Motion:
        return self.motions[0] if len(self.motions) == 1 and self.crowd != Crowd.NOBODY else Motion.UNKNOWN

    def allows(self, crowd: Crowd) -> bool:
        return self.count is None or crowd not in COUNTS or COUNTS[crowd][0] <= self.count <= COUNTS[crowd][1]


def crowd_told(words: Sequence[str]) -> Crowd:
    """How many people a caption speaks of."""
    said, singles = set(words), sum(word in lexicon.ONE for word in words)
    if said & {"crowd", "crowds", "crowded", "audience"}:
        return Crowd.CROWD
    if said & lexicon.MANY:
        before = words[: next(place for place, word in enumerate(words) if word in lexicon.MANY)]
        if set(before) & lexicon.CROWD or {"large", "group"} <= set(before):
            return Crowd.CROWD
        return Crowd.TWO if number_told(words) == 2 and not singles else Crowd.GROUP
    if "group" in said and not singles:
        return Crowd.UNKNOWN  # of dogs, perhaps
    singles += 2 * ("couple" in said and "of" not in said)
    return Crowd(min(Crowd.NOBODY + singles, Crowd.GROUP))


def number_told(words: Sequence[str]) -> int | None:
    """The number in “three people” or “two tall guards”."""
    for place, word in enumerate(words):
        if word in lexicon.NUMBERS and lexicon.MANY.intersection(words[place + 1 : place + 4]):
            return lexicon.NUMBERS[word]
    return None


def motion_told(words: Sequence[str]) -> Motion:
    return next((motion for word in words for motion in VERBS if word in VERBS[motion]), Motion.UNKNOWN)


def contradiction(words: Sequence[str], scene: Scene) -> str:
    """Why the caption cannot be true of the scene, if it cannot."""
    told, number = crowd_told(words), number_told(words)
    if scene.count is not None and not (
        scene.allows(told) and abs((number or scene.count) - scene.count) < 1
    ):
        counted = (
            f"the count was about {round(scene.count) or 1}" if scene.count >= 0.5 else "nobody was counted"
        )
        return f"It contradicts the measurements: {counted}."
    if any(VERBS[motion].intersection(words) for motion in VERBS if motion not in scene.motions):
        return "It contradicts the measurements of how people moved."
    return ""
