from collections import Counter
from collections.abc import Sequence

from vision.acf.parameters import AcfParameters
from vision.counting.kind import PeopleKind
from vision.errors import BadInput
from vision.kinds.items import Item
from vision.kinds.kind import Preset
from vision.kinds.roles import Role
from vision.kinds.training import Training
from vision.labels import PARTS, WORDS, boxes_of, is_small

MIN_BOXES = 10


def _parts(items: Sequence[Item], parameters: AcfParameters) -> list[int]:
    counts = Counter(
        part
        for item in items
        for _, part, box in boxes_of(item.label["labels"])
        if not is_small(box, item.label["min_box_px"])
    )
    wanted = [part for part in PARTS if parameters.parts in ("labelled", part)]
    if not (enough := [PARTS.index(part) for part in wanted if counts[part] >= MIN_BOXES]):
        had = ", ".join(f"{counts[part]} {WORDS[part]}{'' if counts[part] == 1 else 'es'}" for part in wanted)
        raise BadInput(
            f"A detector needs at least {MIN_BOXES} boxes of a part, and the training frames have {had}. "
            "Head points, and boxes under a dataset's smallest size, do not count. Label more boxes."
        )
    return enough


class AcfKind(PeopleKind[AcfParameters]):
    title = "Channel features and boosted trees"
    description = (
        "Finds bodies, head-shoulders and heads with no neural network and no downloaded weights. "
        "It learns from boxes, in minutes on one core, and suits views where people stand apart."
    )
    roles = (Role.DETECTOR, Role.COUNTER)
    parameters = AcfParameters
    presets = {
        "quick": Preset(
            "A quarter of the trees and fewer windows, for a first look.",
            {"trees": 512, "positives": 6000, "negatives": 4000, "frames": 100},
        ),
        "small-people": Preset(
            "Finds people down to two thirds of the usual size, at half the speed.",
            {"smallest_body_px": 34, "smallest_head_px": 8},
        ),
    }

    def check(self, train: Sequence[Item], parameters: AcfParameters) -> None:
        _parts(train, parameters)

    def train(self, training: Training, parameters: AcfParameters) -> None:
        from vision.acf.trainer import train_detectors

        train_detectors(training, parameters, _parts(training.train, parameters))


KIND = AcfKind()
