"""Which model is in use. A camera's own comes first, then that of all cameras, then the starter."""

from collections.abc import Mapping

from django.db.models import F, Q

from footage.models import Camera
from training.registry.models import Activation, Model
from training.registry.names import MAX_NAME
from training.registry.starters import install_starters
from vision.errors import BadInput
from vision.kinds.roles import Role
from vision.pipeline.models import Models
from vision.starter.models import STARTERS

PEOPLE_ROLES = (Role.COUNTER, Role.DETECTOR)


def models_for(camera: Camera | int | None) -> Models:
    return Models({**STARTERS, **{role: model.stored() for role, model in _activated(camera).items()}})


def active_models(camera: Camera | int | None = None) -> dict[Role, Model]:
    """The registry's rows for the same models."""
    starters = install_starters()
    return {**{role: starters[stored.name] for role, stored in STARTERS.items()}, **_activated(camera)}


def models_named(versions: Mapping[str, Mapping[str, str]]) -> Models:
    """The models that `Models.versions` described, whatever they are called by now."""
    rows = Model.objects.filter(version__in=[one["version"] for one in versions.values()])
    trained = [row.stored() for row in rows.exclude(origin=Model.Origin.STARTER)]
    by_role = {}
    for role, wanted in versions.items():
        candidates = [*trained, *([STARTERS[Role(role)]] if role in STARTERS else [])]
        same = [stored for stored in candidates if stored.version == wanted["version"]]
        if not same:
            raise BadInput(f"The model {wanted['name']} has been deleted or replaced.")
        by_role[Role(role)] = max(same, key=lambda stored: stored.name == wanted["name"])
    return Models(by_role)


def people_name(models: Models) -> str:
    """Of the counter and the detector together, which are often one model."""
    return " + ".join(dict.fromkeys(models.by_role[role].name for role in PEOPLE_ROLES))[:MAX_NAME]


def people_version(models: Models) -> str:
    return "+".join(dict.fromkeys(models.by_role[role].version for role in PEOPLE_ROLES))


def _activated(camera: Camera | int | None) -> dict[Role, Model]:
    current = Activation.objects.filter(Q(camera=None) | Q(camera=camera), state=Activation.State.CURRENT)
    ordered = current.select_related("model").order_by(F("camera_id").asc(nulls_first=True))
    return {Role(one.role): one.model for one in ordered if one.model}
