"""Fight models on the public sets: python -m benchmarks.fights SETS [HOME].

Clips are scored by `train --folds 5`. That keeps no fold's model, so for the alarms each is fitted again
from the same clips, and run through the pipeline that `analyse` uses.
"""

import argparse
import csv
import math
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean, median
from typing import Any

from benchmarks import fight_footage, pets
from benchmarks.fight_sets import ORDINARY, SURVEILLANCE, VIOLENT_FLOWS, folder_of, import_sets, train
from benchmarks.figures import Figure, report
from benchmarks.product import DATA, Product, product
from vision.arrays import Image
from vision.fights.fusion_kind import KIND
from vision.fights.sighting import THRESHOLDS
from vision.incidents.incident import Incident
from vision.kinds.items import Item
from vision.kinds.roles import Role
from vision.kinds.stored import Stored
from vision.kinds.training import Training
from vision.metrics.classes import area_under_roc
from vision.pipeline.interpret import Interpreter
from vision.pipeline.models import Models
from vision.pipeline.perceive import perceive
from vision.pipeline.scene import Scene
from vision.starter.models import STARTERS
from vision.video import Video, write_video

PLATFORM = DATA / "platform_704x576.mp4"
FIGHT_CLIPS = 2  # that follow a join
DISTURBED_S = 12
Folds = Sequence[Sequence[Item]]


def _clips(run: Any, dataset: str, score: str = "confidence") -> tuple[list[bool], list[float]]:
    found = [clip for fold in run["folds"] for clip in fold["facts"]["clips"] if clip["dataset"] == dataset]
    return [clip["fight"] for clip in found], [clip[score] for clip in found]


def clip_figures(run: Any) -> Iterator[Figure]:
    for dataset, least in ((VIOLENT_FLOWS, 0.96), (SURVEILLANCE, 0.88)):
        area, spared = (area_under_roc(*_clips(run, dataset, score)) for score in ("with_all", "confidence"))
        yield Figure(f"All three scores: AUC on {dataset}", area, at_least=least)
        yield Figure("The same, with calm windows dropped early as in analysis", spared)
    scored = list(zip(*_clips(run, SURVEILLANCE), strict=True))
    fights, others = (
        100 * fmean(confidence >= THRESHOLDS["normal"] for fight, confidence in scored if fight == wanted)
        for wanted in (True, False)
    )
    yield Figure("Surveillance fights over the alarm threshold, %", fights, at_least=70)
    yield Figure("That set's other clips over it, %", others, at_most=10)


def folds_of(run: Any, sets: Path) -> Folds:
    def item(clip: Any) -> Item:
        path = folder_of(clip["dataset"], sets) / clip["name"]
        return Item(0, clip["name"], clip["dataset"], path, {"fight": clip["fight"]}, clip["group"])

    return [[item(clip) for clip in fold["facts"]["clips"]] for fold in run["folds"]]


def model_without(fold: int, folds: Folds, home: Path, work: Path) -> Stored:
    out = Path(tempfile.mkdtemp(dir=work))
    others = [item for number, items in enumerate(folds) if number != fold for item in items]
    KIND.train(Training(others, [], out, work, home / "cache" / "training"), KIND.parameters())
    return Stored(f"fold {fold}", "fight-fusion", out)


def alarms(model: Stored, footage: Path | Iterable[Image]) -> list[Incident]:
    """The fights that the default sensitivity raises, as they stood when they were raised."""
    with tempfile.TemporaryDirectory() as work:
        if not isinstance(footage, Path):
            write_video(Path(work, "made.mp4"), footage, fight_footage.RATE)
            footage = Path(work, "made.mp4")
        interpreter, raised = Interpreter(Scene()), dict[float, Incident]()
        for percept in perceive(Video(footage), Models({**STARTERS, Role.FIGHTS: model})):
            for found in interpreter.step(percept).incidents:
                if (found.sign.kind, found.level) == ("fight", "normal"):
                    raised.setdefault(found.raised, found)
    return list(raised.values())


def false_alarm_figures(models: Sequence[Stored], folds: Folds) -> Iterator[Figure]:
    """No model learned from PETS, the platform or UMN, so those get the starter."""
    starter = STARTERS[Role.FIGHTS]
    calm = [
        (models[n], one.path, math.inf)
        for n, fold in enumerate(folds)
        for one in fold
        if one.dataset == ORDINARY
    ]
    calm += [(starter, clip, math.inf) for clip in (pets.CLIP, PLATFORM)]
    with (DATA / "dispersal" / "labels.csv").open() as file:
        for row in csv.DictReader(file):
            until_s = min(float(row["start_s"]), float(row["other_start_s"]))
            calm.append((starter, DATA / "dispersal" / row["file"], until_s))
    false, escapes, hours = 0, 0, 0.0
    for model, clip, until_s in calm:
        raised = [found.raised for found in alarms(model, clip)]
        if count := sum(t < until_s for t in raised):
            yield Figure(f"Fights raised in {clip.name}", count, at_most=0)
        false, escapes = false + count, escapes + (len(raised) > count)
        hours += min(Video(clip).duration_s, until_s) / 3600
    yield Figure(
        f"False alarms a camera-hour, in {hours:.3f} hours of {len(calm)} clips", false / hours, at_most=0
    )
    yield Figure("UMN escapes that were raised as a fight too", escapes)
    for name, disturb in (("shaken", fight_footage.shaken), ("relit", fight_footage.relit)):
        count = sum(len(alarms(starter, disturb(clip, DISTURBED_S))) for clip in (pets.CLIP, PLATFORM))
        yield Figure(f"Fights raised in PETS and the platform, {name}", count, at_most=0)


@dataclass
class Made:
    delays: list[float] = field(default_factory=list)  # from a join to its alarm
    calm_joins: list[bool] = field(default_factory=list)  # whether each had an alarm
    small: list[list[bool]] = field(default_factory=list)  # whether each alarm was in the right place


def try_made_footage(model: Stored, items: Sequence[Item]) -> Made:
    """Each source's first clips by name, none chosen by its score."""
    made = Made()
    sources: dict[str, tuple[list[Path], list[Path]]] = defaultdict(lambda: ([], []))
    for item in sorted((one for one in items if one.dataset == SURVEILLANCE), key=lambda one: one.name):
        sources[item.group][item.label["fight"]].append(item.path)
    for number, (calm, fights) in enumerate(sources.values()):
        if len(calm) >= 2:
            first, second = fight_footage.joined(calm[:2])
            made.calm_joins.append(bool(alarms(model, first + second)))
        if len(fights) < FIGHT_CLIPS:
            continue
        if calm:
            first, *rest = fight_footage.joined([calm[0], *fights[:FIGHT_CLIPS]])
            raised = alarms(model, [picture for clip in (first, *rest) for picture in clip])
            after = [found.raised - len(first) / fight_footage.RATE for found in raised]
            made.delays.append(min((delay for delay in after if delay >= 0), default=math.inf))
        pictures, box = fight_footage.pasted(fights[:FIGHT_CLIPS], (pets.CLIP, PLATFORM)[number % 2], number)
        made.small.append([_is_in(found.sign.where, box) for found in alarms(model, pictures)])
    return made


def made_figures(tried: Sequence[Made]) -> Iterator[Figure]:
    delays = [delay for made in tried for delay in made.delays]
    calm_joins = [raised for made in tried for raised in made.calm_joins]
    small = [places for made in tried for places in made.small]
    yield Figure(
        f"Calm then fight, {len(delays)} joins: median seconds to the alarm", median(delays), at_most=3
    )
    yield Figure(
        "Of those, joins with an alarm within 3 s", sum(delay <= 3 for delay in delays), at_least=len(delays)
    )
    yield Figure("Of those, joins with an alarm at all", sum(map(math.isfinite, delays)))
    yield Figure(f"Two calm clips, {len(calm_joins)} joins: those with an alarm", sum(calm_joins), at_most=0)
    yield Figure(f"A fight in a ninth of a wide view, {len(small)} times: raised", sum(map(bool, small)))
    yield Figure("Of those, marked in the right place", sum(map(any, small)))


def _is_in(where: Any, box: Sequence[float]) -> bool:
    return bool(
        box[0] <= (where[0] + where[2]) / 2 <= box[2] and box[1] <= (where[1] + where[3]) / 2 <= box[3]
    )


def figures(crowdlens: Product, sets: Path) -> Iterator[Figure]:
    datasets = import_sets(crowdlens, sets)
    run = train(crowdlens, datasets, "--folds=5")
    paper = train(crowdlens, [VIOLENT_FLOWS], "--folds=5", "--set=preset=paper")
    yield Figure(
        f"The paper's two SVMs: AUC on {VIOLENT_FLOWS}",
        area_under_roc(*_clips(paper, VIOLENT_FLOWS)),
        at_least=0.88,
    )
    yield from clip_figures(run)
    with tempfile.TemporaryDirectory() as work:
        folds = folds_of(run, sets)
        models = [model_without(fold, folds, crowdlens.home, Path(work)) for fold in range(len(folds))]
        yield from false_alarm_figures(models, folds)
        yield from made_figures(list(map(try_made_footage, models, folds)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, help="the folder of the full public sets")
    parser.add_argument("home", type=Path, nargs="?", help="a CROWDLENS_HOME that keeps the clips' features")
    args = parser.parse_args()
    with product() as fresh:
        report(figures(Product(args.home) if args.home else fresh, args.sets))
