"""The windows of a clip: at the rate of analysis and of one length, so that neither gives a class away."""

from collections import deque
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from vision.errors import BadInput
from vision.fights.patches import SLACK_S, WINDOW_S, Patch, patches_in
from vision.fights.steps import Step, grey_size, step_between
from vision.kinds.items import Item
from vision.pipeline.sampling import samples
from vision.video import Video

EVERY_S = 1.0
FIGHT_SHARE = 0.6  # of a window; one that holds less of a marked span, but some, is of neither class


class Window(NamedTuple):
    start_s: float
    end_s: float
    patches: list[Patch]


def windows_of(item: Item) -> Iterator[Window]:
    """A clip that is shorter than a window gives one of what it has."""
    try:
        video = Video(item.path)
    except BadInput as problem:
        raise BadInput(f"{item.name} in “{item.dataset}”: {problem}") from None
    size = grey_size(video.size, video.pixel_ratio)
    greys = ((trail[-1].t, trail[-1].grey(size)) for trail in samples(video.frames(), 0))
    steps: deque[tuple[float, Step | None]] = deque()
    due_s, t = WINDOW_S, 0.0
    for (earlier_t, before), (t, after) in pairwise(greys):
        steps.append((earlier_t, step_between(before, after, t - earlier_t)))
        while steps and steps[0][0] < t - WINDOW_S - SLACK_S:
            steps.popleft()
        if t >= due_s - SLACK_S:
            yield Window(max(t - WINDOW_S, 0), t, patches_in([step for _, step in steps]))
            due_s = t + EVERY_S
    if due_s == WINDOW_S:
        yield Window(0.0, t, patches_in([step for _, step in steps]))


def shows_fight(label: Mapping[str, Any], start_s: float, end_s: float) -> bool | None:
    """A label has `fight`, and may say when (`spans`, in seconds) and where (`where`, in shares)."""
    if not (label["fight"] and label.get("spans")):
        return bool(label["fight"])
    inside_s = sum(max(min(end_s, end) - max(start_s, start), 0) for start, end in label["spans"])
    return inside_s > 0 if not 0 < inside_s < FIGHT_SHARE * (end_s - start_s) else None
