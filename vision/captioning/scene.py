"""What was measured at a moment: as an input to the decoder, and as a check on what it writes."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from vision.captioning import lexicon

CROWD_FROM = 15  # people
WALKS_FROM, RUNS_FROM = 0.25, 1.3  # body heights a second


class Crowd(IntEnum):
    UNKNOWN, NOBODY, ONE, TWO, GROUP, CROWD = range(6)


class Motion(IntEnum):
    UNKNOWN, STILL, WALKING, RUNNING = range(4)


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
    def motion(self) -> Motion:
        if self.speed is None or self.crowd == Crowd.NOBODY:
            return Motion.UNKNOWN
        return Motion(Motion.STILL + sum(self.speed >= least for least in (WALKS_FROM, RUNS_FROM)))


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
    verbs = {Motion.STILL: lexicon.STILL, Motion.WALKING: lexicon.WALKING, Motion.RUNNING: lexicon.RUNNING}
    return next((motion for word in words for motion in verbs if word in verbs[motion]), Motion.UNKNOWN)


def contradiction(words: Sequence[str], scene: Scene) -> str:
    """Why the caption cannot be true of the scene, if it cannot."""
    if scene.count is None:
        return ""
    told, number, count = crowd_told(words), number_told(words), scene.count
    if scene.crowd == Crowd.NOBODY:
        return "It speaks of people, but nobody was counted." if told > Crowd.NOBODY else ""
    # A count may be a little out, so each level reaches into its neighbours.
    least, most = {
        Crowd.NOBODY: (0, 0),
        Crowd.ONE: (0, 2),
        Crowd.TWO: (1.5, 3),
        Crowd.GROUP: (2, float("inf")),
        Crowd.CROWD: (CROWD_FROM / 2, float("inf")),
    }.get(told, (0, float("inf")))
    if not least <= count <= most or (number and abs(number - count) > 1):
        return f"It does not fit the count, which was about {max(round(count), 1)}."
    moves = motion_told(words)
    if moves and scene.motion and moves != scene.motion:
        return f"It does not fit the measured motion, which was: {scene.motion.name.lower()}."
    return ""
