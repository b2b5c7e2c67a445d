"""Scores a counter or a detector on labelled frames."""

import math
from collections.abc import Callable, Iterator, Sequence
from statistics import median
from time import thread_time

import numpy as np

from vision.boxes import BODY, PARTS
from vision.counting.examples import spread
from vision.counting.items import people_of, size_of
from vision.counting.judging import Judged, judge, overlay
from vision.counting.seeing import PeopleModel, Seen, at_working_size
from vision.images import read_image
from vision.kinds.items import Item
from vision.kinds.report import Case, Curve, Report, Score, Table
from vision.kinds.roles import Role
from vision.metrics.counts import ERROR_BANDS, Level, error_by_level, range_name, score_counts
from vision.metrics.detection import area_under, precision_recall
from vision.threads import in_threads

WORST_FRAMES = 12
CURVE_POINTS = 100
CLOSE_PEOPLE, CLOSE_SHARE = 5, 0.25  # what the paper's users ask for, in a sparse and in a dense crowd


def evaluate(model: PeopleModel, items: Sequence[Item], progress: Callable[[float], None]) -> Report:
    parts = [PARTS.index(name) for name in model.parts]

    def look(item: Item) -> tuple[Seen, float]:
        bgr, started_s = at_working_size(read_image(item.path)), thread_time()
        return model.see(bgr, size_of(item)), thread_time() - started_s

    def mark(item: Item) -> tuple[Judged, float]:
        seen, seconds = look(item)
        return judge(seen, people_of(item), parts), seconds

    frames, times = [], []
    for judged, seconds in in_threads(mark, items):
        frames.append(judged)
        times.append(seconds)
        progress(len(frames) / len(items))

    cases, errors = [], np.abs([one.count - one.true_count for one in frames])
    for index in np.argsort(-errors, kind="stable")[:WORST_FRAMES]:
        item, one = items[index], frames[index]
        detail = overlay(look(item)[0], people_of(item), size_of(item))
        cases.append(Case(item.id, f"Counted {one.count:.1f}; labelled {one.true_count}", detail))
    levels = error_by_level([one.count for one in frames], [one.true_count for one in frames])
    detected = list(_detection(frames, parts))
    speed = Score("frames_per_s", "Frames a second on one core", 1 / max(median(times), 1e-6), "higher")
    scores = [*_counting(frames), *(score for score, _ in detected), *_head_points(frames), speed]
    return Report(
        scores=[score for score in scores if math.isfinite(score.value)],
        tables=[_table(levels)],
        curves=[curve for _, curve in detected],
        cases=cases,
        facts={"levels": [level._asdict() for level in levels]},
    )


def _counting(frames: list[Judged]) -> Iterator[Score]:
    counts, true = np.array([[one.count, one.true_count] for one in frames]).T
    scores, error = score_counts(counts, true), np.abs(counts.round() - true)
    yield Score("mae", "Mean absolute error", scores.mae, "lower", decides=Role.COUNTER)
    yield Score("rmse", "Root mean squared error", scores.rmse, "lower")
    yield Score("bias", "Bias (count less truth)", scores.bias, "neither")
    yield Score("correlation", "Correlation with the true count", scores.correlation, "higher")
    yield Score("within_5", "Frames within 5 people", float((error <= CLOSE_PEOPLE).mean()), "higher", "%")
    close = float((error <= np.maximum(CLOSE_PEOPLE, CLOSE_SHARE * true)).mean())
    yield Score("within_5_or_25", "Frames within 5 people or 25%", close, "higher", "%")


def _detection(frames: list[Judged], parts: list[int]) -> Iterator[tuple[Score, Curve]]:
    for part in parts:
        # A frame whose people have no box of this part says nothing about it.
        matched = [one.boxes[part] for one in frames if one.boxes[part].true_count or not one.true_count]
        if any(one.true_count for one in matched):
            precision, recall = precision_recall(matched)
            key, words = PARTS[part], PARTS[part].replace("_", "-").capitalize()
            decides = Role.DETECTOR if part == BODY else None
            points = spread(np.stack([recall, precision], axis=1).round(4).tolist(), CURVE_POINTS)
            yield (
                Score(f"ap50_{key}", f"{words} AP50", area_under(precision, recall), "higher", "", decides),
                Curve(f"pr_{key}", f"{words} precision and recall", "Recall", "Precision", points),
            )


def _head_points(frames: list[Judged]) -> Iterator[Score]:
    located = [(*one.heads, one.true_count) for one in frames if one.heads]
    found, right, true = np.reshape(located, (-1, 3)).sum(axis=0)
    if true:
        yield Score("head_f1", "Head-point F1", float(2 * right / (found + true)), "higher")


def _table(levels: list[Level]) -> Table:
    bands = [f"Error {range_name(*band)}, %" for band in ERROR_BANDS]
    rows: list[list[str | float | None]] = [
        [
            range_name(level.low, level.high).capitalize(),
            level.frames,
            round(level.mae, 2),
            round(level.bias, 2),
            *(round(100 * share) for share in level.error_shares),
        ]
        for level in levels
    ]
    return Table("levels", "Absolute error by crowd level", ["People", "Frames", "MAE", "Bias", *bands], rows)
