"""A run's curves, in as many points as a chart can show."""

import json
from collections import defaultdict
from typing import Any

from django.db.models import Avg, Case, F, Max, When

from training.runs.models import Run

MAX_POINTS = 300
VALIDATION = "validation "


def curves_of(run: Run) -> list[dict[str, Any]]:
    """A long curve is cut into stretches, each given as its last step and its mean."""
    ends = run.points.values_list("curve").annotate(Max("step")).order_by()
    stretch = Case(*(When(curve=name, then=F("step") / (end // MAX_POINTS + 1)) for name, end in ends))
    means = run.points.values("fold", "curve", stretch=stretch).annotate(at=Max("step"), mean=Avg("value"))
    points = defaultdict(list)
    for row in means.order_by("curve", "fold", "at") if ends else ():
        points[row["curve"], row["fold"]].append([row["at"], float(f"{row['mean']:.5g}")])
    return [{"name": name, "fold": fold or None, "points": line} for (name, fold), line in points.items()]


def plots_of(run: Run) -> list[dict[str, str]]:
    """In the form that plot.js takes. A figure shares its chart with the same on the validation part."""
    charts = defaultdict(list)
    for curve in curves_of(run):
        name, fold = curve["name"].replace("_", " "), curve["fold"]
        validating = name.lower().startswith(VALIDATION)
        label = ("Validation" if validating else "Training") + (f", fold {fold}" if fold else "")
        series = {"name": label, "points": curve["points"], "dashed": bool(fold)}
        charts[name[len(VALIDATION) :] if validating else name].append(series)
    plots = []
    for name, lines in sorted(charts.items(), key=lambda chart: "Validation" not in chart[1][-1]["name"]):
        title = name[:1].upper() + name[1:]
        plots.append(
            {"title": title, "data": json.dumps({"title": title, "x": "Step", "y": title, "series": lines})}
        )
    return plots
