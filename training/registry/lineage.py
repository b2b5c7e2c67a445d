"""What a model was made from."""

from collections import defaultdict
from dataclasses import dataclass

from training.registry.models import Model


@dataclass(frozen=True)
class Ancestor:
    name: str
    kind: str
    version: str
    url: str = ""  # One that a bundle named has no page here.
    of: str = ""  # the model that was made from it


def ancestors_of(model: Model) -> list[Ancestor]:
    """The nearest first, in two queries however long the line is."""
    parents = defaultdict(list)
    for child, parent in Model.parents.through.objects.values_list("from_model", "to_model"):
        parents[child].append(parent)
    line, child_of = [model.pk], {}
    for child in line:
        for parent in parents[child]:
            if parent not in child_of:
                child_of[parent] = child
                line.append(parent)
    rows = Model.objects.in_bulk(line)
    known = [
        Ancestor(row.name, row.kind, row.version, row.get_absolute_url(), rows[child_of[row.pk]].name)
        for row in map(rows.__getitem__, line[1:])
    ]
    return known + [Ancestor(**one) for pk in line for one in rows[pk].foreign_ancestors]
