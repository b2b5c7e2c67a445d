"""Whether a model is better than another, by their scores on the test sets that they share."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from training.registry.models import Evaluation, Model
from training.registry.scores import is_worse, written
from vision.kinds.roles import Role


@dataclass(frozen=True)
class Match:
    """One deciding score of two models, on one test set."""

    own: Evaluation
    rival: Evaluation
    score: dict[str, Any]
    rival_score: dict[str, Any]

    @property
    def is_lost(self) -> bool:
        return is_worse(self.score, self.rival_score)

    @property
    def is_fair(self) -> bool:
        return not self.own.flagged and not self.rival.flagged

    @property
    def is_won(self) -> bool:
        """A tie will do. Items that the rival alone has trained on only make it harder to beat."""
        return not self.is_lost and not self.own.flagged


def matches(model: Model, rival: Model, role: Role) -> list[Match]:
    scored = Evaluation.objects.current().for_listing().filter(model__in=[model, rival])
    rivals = {one.test_key: one for one in scored if one.model_id == rival.pk}
    return [
        match
        for own in scored
        if own.model_id == model.pk and own.test_key in rivals
        for match in _shared_scores(own, rivals[own.test_key], role)
    ]


def _shared_scores(own: Evaluation, rival: Evaluation, role: Role) -> Iterator[Match]:
    rival_scores = {score["key"]: score for score in rival.scores}
    for score in own.scores:
        if score["decides"] == role and score["key"] in rival_scores:
            yield Match(own, rival, score, rival_scores[score["key"]])


def doubts(model: Model, rival: Model, found: list[Match]) -> list[str]:
    """Why a switch from the rival needs a confirmation. A test on unseen items overrules any other."""
    counting = [match for match in found if match.is_fair] or found
    if lost := [match for match in counting if match.is_lost]:
        return [_loss(match) for match in lost]
    if any(match.is_won for match in counting):
        return []
    if counting:
        own = counting[0].own
        return [
            f"{model} trained on {own.flagged:,} of the {own.size:,} items on which it was compared with"
            f" {rival}, so its score proves nothing."
        ]
    return [f"{model} has not been compared with {rival} on one test set."]


def _loss(match: Match) -> str:
    own, rival = match.own, match.rival
    excuse = f" {rival.model} trained on {rival.flagged:,} of these items." if rival.flagged else ""
    return (
        f"{own.model} scores worse than {rival.model} on {own.test_set}. {match.score['title']}:"
        f" {written(match.score)} against {written(match.rival_score)}.{excuse}"
    )
