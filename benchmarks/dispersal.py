"""Dispersal on real footage, and false alarms of every kind: python -m benchmarks.dispersal."""

import csv
from collections.abc import Iterator

from sklearn.metrics import roc_auc_score

from benchmarks import pets
from benchmarks.figures import Figure, report
from benchmarks.product import DATA, Product, product

LABEL_SETS = {"first": ("start_s", "end_s"), "second": ("other_start_s", "other_end_s")}


def figures(crowdlens: Product) -> Iterator[Figure]:
    with (DATA / "dispersal" / "labels.csv").open() as file:
        escapes = [(row, crowdlens.analyse(DATA / "dispersal" / row["file"])) for row in csv.DictReader(file)]
    false_alarms, calm_s = 0, 0.0
    for escape, result in escapes:
        start_s = float(escape["start_s"])
        calm_until_s = min(start_s, float(escape["other_start_s"]))
        raised = [found["raised"] for found in result["incidents"] if found["kind"] == "dispersal"]
        delay_s = min((t - start_s for t in raised if t >= calm_until_s), default=float("inf"))
        yield Figure(f"{escape['file']}: seconds from the escape to the alarm", delay_s, at_most=2)
        false_alarms += sum(found["raised"] < calm_until_s for found in result["incidents"])
        calm_s += calm_until_s
    fights = sum(found["kind"] == "fight" for _, result in escapes for found in result["incidents"])
    yield Figure("Escapes that are also raised as a fight", fights)
    samples = [(escape, sample) for escape, result in escapes for sample in result["samples"]]
    scores = [sample["dispersal"] for _, sample in samples]
    for name, (start, end) in LABEL_SETS.items():
        during = [float(escape[start]) <= sample["t"] <= float(escape[end]) for escape, sample in samples]
        yield Figure(f"Frame AUC by the {name} set of labels", roc_auc_score(during, scores), at_least=0.98)
    yield Figure(f"Incidents in the calm parts of those clips ({calm_s:.0f} s)", false_alarms, at_most=0)

    ordinary = sorted((DATA / "ordinary_crowds").glob("*.mp4"))
    for clip in [*ordinary, pets.CLIP, DATA / "platform_704x576.mp4"]:
        result = crowdlens.analyse(clip)
        kinds = [found["kind"] for found in result["incidents"]]
        name = f"Incidents in {clip.name} ({result['duration']:.0f} s) {' '.join(kinds)}"
        yield Figure(name, len(kinds), at_most=0)
        false_alarms, calm_s = false_alarms + len(kinds), calm_s + result["duration"]
    hours = calm_s / 3600
    yield Figure(f"False alarms per camera-hour, over {hours:.2f} hours", false_alarms / hours, at_most=0)


if __name__ == "__main__":
    with product() as installed:
        report(figures(installed))
