"""Adding an import's captions."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from accounts.models import User
from annotation.captions.models import CaptionLabel
from annotation.creating import BATCH
from annotation.models import Frame
from footage.names import tidy

Captions = Sequence[tuple[Frame, Sequence[str]]]


def captions_lacking(given: Captions, model: str) -> list[list[str]]:
    """For each frame, those that it does not have yet, so that an import can be repeated."""
    held: dict[int, Counter[str]] = defaultdict(Counter)
    captions = CaptionLabel.objects.filter(frame__in=[frame for frame, _ in given])
    if not model:  # A person's word for a caption counts for more than a model's.
        captions = captions.exclude(origin=CaptionLabel.Origin.MODEL, accepted=False)
    for frame_id, text in captions.values_list("frame", "text"):
        held[frame_id][text] += 1
    return [list((Counter(map(tidy, texts)) - held[frame.pk]).elements()) for frame, texts in given]


def add_captions(given: Captions, by: User | None, model: str) -> None:
    origin = CaptionLabel.Origin.MODEL if model else CaptionLabel.Origin.IMPORTED
    captions = [
        CaptionLabel(frame_id=frame.pk, text=tidy(text), origin=origin, author=by, accepted=not model)
        for frame, texts in given
        for text in texts
    ]
    CaptionLabel.objects.bulk_create(captions, BATCH)
