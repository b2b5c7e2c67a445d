from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from pydantic import Field

from vision.errors import BadInput
from vision.kinds.items import Item
from vision.kinds.kind import Kind, Parameters
from vision.kinds.report import Case, Report, Score, Table
from vision.kinds.roles import Material, Role
from vision.kinds.training import Training
from vision.trajectories.runtime import FlowClassifier, features
from vision.trajectories.trajectory import Filter, Trajectory

MIN_MARKED = 2
MAX_CASES = 24
WORDS = {"in": "incoming", "out": "outgoing", None: "dropped by the filter"}


class FlowParameters(Parameters, frozen=True):
    min_seconds: float = Field(Filter().min_seconds, ge=0, le=60)
    """A trajectory that lasts less is not counted."""
    min_body_heights: float = Field(Filter().min_body_heights, ge=0.1, le=50)
    """Nor is one that ends nearer than this to where it began."""
    min_straightness: float = Field(Filter().min_straightness, ge=0, le=1)
    """Nor one that wanders: this is the distance from start to end, over the length walked."""
    flexibility: float = Field(30, ge=0.01, le=10_000)
    """How closely it follows the marks. Lower it if some may be wrong."""

    @property
    def filter(self) -> Filter:
        return Filter(self.min_seconds, self.min_body_heights, self.min_straightness)


def _kept(items: Sequence[Item], parameters: FlowParameters) -> list[Item]:
    return [item for item in items if parameters.filter.keeps(Trajectory.from_label(item.label))]


class FlowKind(Kind[FlowParameters]):
    title = "Flow classifier"
    description = (
        "Counts each person's whole trajectory as incoming or outgoing, with no line to cross. "
        "It learns one camera's view from a few marked trajectories, in a second."
    )
    material = Material.TRAJECTORIES
    roles = (Role.FLOW,)
    per_camera = True
    parameters = FlowParameters

    def check(self, train: Sequence[Item], parameters: FlowParameters) -> None:
        if len(cameras := sorted({item.camera for item in train if item.camera})) > 1:
            raise BadInput(
                f"In and out differ from view to view, and these trajectories are of {len(cameras)} cameras. "
                "Train one classifier for each camera."
            )
        if (kept := len(_kept(train, parameters))) < MIN_MARKED:
            raise BadInput(
                f"Training needs at least {MIN_MARKED} marked trajectories that pass the filter, and has "
                f"{kept} (of {len(train)} marked). Mark more as in or out, or lower the filter's limits."
            )

    def train(self, training: Training, parameters: FlowParameters) -> None:
        from sklearn.linear_model import LogisticRegression

        # Marks are few, and there is nothing to choose on a validation part.
        items = _kept([*training.train, *training.validation], parameters)
        signs = np.array([1 if item.label["direction"] == "in" else -1 for item in items])
        rows = np.array([features(Trajectory.from_label(item.label)) for item in items])
        fit = LogisticRegression(C=parameters.flexibility, fit_intercept=False, max_iter=1000)
        weights = fit.fit(np.vstack([rows, -rows]), np.r_[signs, -signs]).coef_[0]
        training.log(f"It agrees with {(rows @ weights * signs > 0).sum():,} of its {len(items):,} marks.")
        FlowClassifier(parameters.filter, weights).save(training.out)

    def evaluate(
        self, model: FlowClassifier, items: Sequence[Item], progress: Callable[[float], None]
    ) -> Report:
        pairs: Counter[tuple[str, str | None]] = Counter()
        wrong = []
        for number, item in enumerate(items):
            progress(number / len(items))
            trajectory, true = Trajectory.from_label(item.label), item.label["direction"]
            pairs[true, found := model.direction(trajectory)] += 1
            if found != true:
                text = f"Marked {WORDS[true]}, but {'called ' if found else ''}{WORDS[found]}."
                chance = model.chance_in(trajectory)
                wrong.append((chance if true == "in" else 1 - chance, Case(item.id, text, item.label)))
        rows = {true: [pairs[true, found] for found in WORDS] for true in ("in", "out")}
        scores = [Score("accuracy", "Classed rightly", 1 - len(wrong) / len(items), "higher", "%", Role.FLOW)]
        for true, row in rows.items():
            if sum(row):
                title = f"{WORDS[true].capitalize()} found"
                scores.append(Score(f"recall_{true}", title, pairs[true, true] / sum(row), "higher", "%"))
        dropped = (pairs["in", None] + pairs["out", None]) / len(items)
        scores.append(Score("dropped", "Dropped by the filter", dropped, "lower", "%"))
        table = Table(
            "confusion",
            "Trajectories by mark and by class",
            ["Marked", *(words.capitalize() for words in WORDS.values())],
            [[WORDS[true].capitalize(), *row] for true, row in rows.items()],
        )
        cases = [case for _, case in sorted(wrong, key=lambda pair: pair[0])[:MAX_CASES]]
        return Report(scores, [table], cases=cases)


KIND = FlowKind()
