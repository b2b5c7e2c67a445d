"""Putting a model to work, for all cameras or for one, and taking that back."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.audit import record
from accounts.models import User
from footage.models import Camera
from training.registry.active import active_models
from training.registry.models import Activation, Model
from training.registry.ranking import Match, doubts, matches
from training.registry.roles import ROLE_TITLES
from vision.errors import BadInput
from vision.kinds.roles import Role

State = Activation.State


class NeedsConfirmation(BadInput):
    def __init__(self, reasons: list[str]) -> None:
        super().__init__(f"{' '.join(reasons)} Confirm that you want to use it all the same.")
        self.reasons = reasons


@dataclass(frozen=True)
class Switch:
    """What activating a model would change in one role."""

    role: Role
    rival: Model | None
    matches: list[Match]
    doubts: list[str]

    @property
    def title(self) -> str:
        return ROLE_TITLES[self.role]


def switches(model: Model, roles: Sequence[str], camera: Camera | None) -> list[Switch]:
    in_use = active_models(camera)
    found = []
    for role in map(Role, roles):
        rival = in_use.get(role)
        if rival is None or rival == model:
            found.append(Switch(role, rival, [], []))
        else:
            shared = matches(model, rival, role)
            found.append(Switch(role, rival, shared, doubts(model, rival, shared)))
    return found


def view_doubts(model: Model, camera: Camera | None) -> list[str]:
    if camera and model.per_camera and not model.cameras.contains(camera):
        return [f"{model} suits only the view that it learned, and it has no frames from {camera}."]
    return []


@transaction.atomic
def activate(
    model: Model,
    roles: Sequence[str] | None = None,
    camera: Camera | None = None,
    by: User | None = None,
    confirmed: bool = False,
) -> list[Activation]:
    """By default it takes every role that it has learned. Roles that it holds already are left alone."""
    wanted = list(dict.fromkeys(model.roles if roles is None else roles))
    _check(model, wanted, camera)
    held = set(_current(camera).filter(model=model).values_list("role", flat=True))
    changing = [
        switch
        for switch in switches(model, wanted, camera)
        if switch.role not in held and (camera or switch.rival != model)
    ]
    if not changing:
        raise BadInput(f"{model} is already in use for {scope_of(camera)}.")
    reasons = list(dict.fromkeys(doubt for switch in changing for doubt in switch.doubts))
    reasons += view_doubts(model, camera)
    if reasons and not confirmed:
        raise NeedsConfirmation(reasons)
    taken = [switch.role for switch in changing]
    despite = {"despite": " ".join(reasons)} if reasons else {}
    record(by, "activated model", model, roles=", ".join(taken), cameras=scope_of(camera), **despite)
    return _pile_on(model, taken, camera, by, reasons)


@transaction.atomic
def release(camera: Camera, roles: Sequence[str] | None, by: User | None) -> list[Activation]:
    """Lets a camera follow the model of all cameras again."""
    own = _current(camera).exclude(model=None).values_list("role", flat=True)
    if not (released := [role for role in own if roles is None or role in roles]):
        raise BadInput(f"{camera} already uses the model of all cameras.")
    record(by, "returned a camera to the shared model", camera, roles=", ".join(released))
    return _pile_on(None, released, camera, by, [])


@transaction.atomic
def roll_back(activation: Activation, by: User | None) -> list[Activation]:
    """Undoes it, with the roles that were switched together with it, and restores what each replaced."""
    undone = list(Activation.objects.filter(change=activation.change, state=State.CURRENT))
    if activation not in undone:
        raise BadInput("Only the latest change of a role can be rolled back, and this one no longer is.")
    for one in undone:
        one.state, one.undone_by, one.undone_at = State.UNDONE, by, timezone.now()
        one.save()
        pile = Activation.objects.filter(role=one.role, camera=one.camera_id, state=State.REPLACED)
        if earlier := pile.first():
            earlier.state = State.CURRENT
            earlier.save()
    roles, cameras = ", ".join(one.role for one in undone), scope_of(activation.camera)
    record(by, "rolled back model", activation.model or activation.camera, roles=roles, cameras=cameras)
    return undone


def scope_of(camera: Camera | None) -> str:
    return str(camera or "all cameras")


def _check(model: Model, roles: list[str], camera: Camera | None) -> None:
    if not model.roles:
        raise BadInput(f"{model} has learned no role. Tracking needs a detector of whole bodies.")
    if not roles:
        raise BadInput("Choose at least one role.")
    for role in roles:
        if role not in model.roles:
            raise BadInput(f"{model} has not learned the role {role}. It can be: {', '.join(model.roles)}.")
    if model.per_camera and camera is None:
        raise BadInput(f"{model} has learned one view, so it cannot serve all cameras. Choose a camera.")


def _current(camera: Camera | None) -> QuerySet[Activation]:
    return Activation.objects.filter(camera=camera, state=State.CURRENT)


def _pile_on(
    model: Model | None, roles: Sequence[str], camera: Camera | None, by: User | None, despite: list[str]
) -> list[Activation]:
    _current(camera).filter(role__in=roles).update(state=State.REPLACED)
    shared = {"model": model, "model_name": str(model or ""), "camera": camera, "change": uuid.uuid4()}
    return [Activation.objects.create(role=role, despite=despite, created_by=by, **shared) for role in roles]
