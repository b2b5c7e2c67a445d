"""How much work assistance saves on PETS: python -m benchmarks.assistance [--frames N].

PETS has body boxes only, so only bodies are judged. A pointer action is one drag or one click; keys are
counted apart. The annotator is taken to work as the editor allows, and to leave a box alone at IoU 0.7:

    no assistance       one drag for each person
    a good proposal     none: one key accepts all of a frame's proposals
    a loose proposal    one drag, since a box drawn over a proposal (IoU 0.3) replaces it
    a missed person     one drag
    a false proposal    one click to select it, and a key to reject it; so too for a spare head point

People whom PETS leaves out of box scores need no box, and a proposal for one of them costs nothing.
Carrying starts from the true boxes of the earlier frame, and newcomers count as missed.
"""

import argparse
from collections import Counter, deque
from collections.abc import Iterator

import numpy as np

from benchmarks import pets
from benchmarks.figures import Figure, report
from vision.arrays import Floats
from vision.assistance.carry import carry
from vision.assistance.proposals import as_proposals, join, pairs
from vision.boxes import BODY, iou
from vision.counting.seeing import see_still
from vision.labels import MIN_BOX_PX, Labels, clean, to_people
from vision.starter.models import PEOPLE
from vision.video import Frame, Video

GOOD_IOU, REPLACED_IOU = 0.7, 0.3
CARRIED_GAPS = {"carried 1 s": 7, "carried one frame": 1}  # in frames
LONGEST_GAP = max(CARRIED_GAPS.values())


def work_for(proposals: Labels, true_xyxy: Floats, unscored_xyxy: Floats) -> Counter[str]:
    people = to_people(proposals, 0, with_model=True)
    overlap = np.nan_to_num(iou(people.parts_xyxy[:, BODY], true_xyxy))
    proposed, true = pairs((1 - overlap) / (1 - REPLACED_IOU))
    good = int((overlap[proposed, true] >= GOOD_IOU).sum())
    spare = np.delete(np.arange(len(people)), proposed)
    unscored = np.nan_to_num(iou(people.parts_xyxy[spare, BODY], unscored_xyxy))
    false = int((unscored.max(axis=1, initial=0) < REPLACED_IOU).sum())
    return Counter(people=len(true_xyxy), good=good, pointer=len(true_xyxy) - good + false, keys=false + 1)


def figures(count: int) -> Iterator[Figure]:
    video, model = Video(pets.CLIP), PEOPLE.load()
    truths = [
        pets.Truth(*(np.clip(xyxy, 0, np.tile(video.size, 2)) for xyxy in true)) for true in pets.truths()
    ]
    sample = set(np.linspace(LONGEST_GAP, video.frame_count - 1, count).astype(int).tolist())
    recent: deque[Frame] = deque(maxlen=LONGEST_GAP + 1)
    totals: dict[str, Counter[str]] = {way: Counter() for way in ("pre-labelled", *CARRIED_GAPS)}
    for number, frame in enumerate(video.frames()):
        recent.append(frame)
        if number not in sample:
            continue
        _, boxes, counted = see_still(model, frame.bgr())
        seen = as_proposals(join(boxes, counted), video.size, MIN_BOX_PX)
        ways = [seen]
        for gap in CARRIED_GAPS.values():
            before = truths[number - gap].scored_xyxy.tolist()
            earlier = clean({"people": [{"body": box} for box in before]}, video.size)
            greys = (one.grey() for one in list(recent)[-gap - 1 :])
            ways.append(carry(earlier, greys, seen, video.size, MIN_BOX_PX))
        for total, proposals in zip(totals.values(), ways, strict=True):
            total.update(work_for(proposals, *truths[number]))

    people = totals["pre-labelled"]["people"]
    yield Figure(f"Pointer actions a frame with no assistance ({len(sample)} frames)", people / len(sample))
    for way, total in totals.items():
        yield Figure(f"Share of bodies that need no edit, {way}", total["good"] / people)
        yield Figure(f"Pointer actions a frame, {way}", total["pointer"] / len(sample))
        yield Figure(f"Keys a frame for judging proposals, {way}", total["keys"] / len(sample))
        target = 0.2 if way == "pre-labelled" else None
        yield Figure(f"Share of the pointer actions left, {way}", total["pointer"] / people, at_most=target)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--frames", type=int, default=160, help="how many frames to sample, evenly")
    report(figures(parser.parse_args().frames))


if __name__ == "__main__":
    main()
