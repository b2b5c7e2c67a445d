"""Which model fills each role, for every camera at once."""

from dataclasses import dataclass

from training.registry.models import Activation, Model
from training.registry.roles import ROLE_DUTIES, ROLE_TITLES
from training.registry.starters import install_starters
from vision.kinds.roles import Role
from vision.starter.models import STARTERS


@dataclass(frozen=True)
class Duty:
    role: Role
    model: Model | None  # for all cameras
    activation: Activation | None  # None while the starter has never been replaced
    overrides: list[Activation]

    @property
    def title(self) -> str:
        return ROLE_TITLES[self.role]

    @property
    def description(self) -> str:
        return ROLE_DUTIES[self.role]


@dataclass(frozen=True)
class Use:
    role: Role
    camera: int | None
    where: str


class Usage:
    def __init__(self) -> None:
        starters = install_starters()
        current = Activation.objects.filter(state=Activation.State.CURRENT).exclude(model=None)
        current = current.select_related("model", "camera", "created_by").order_by("camera__key")
        self.duties = []
        for role in Role:
            shared = next((one for one in current if one.role == role and not one.camera_id), None)
            default = starters[STARTERS[role].name] if role in STARTERS else None
            overrides = [one for one in current if one.role == role and one.camera_id]
            self.duties.append(Duty(role, shared.model if shared else default, shared, overrides))

    def of(self, model: Model) -> list[Use]:
        shared = [Use(duty.role, None, "all cameras") for duty in self.duties if duty.model == model]
        own = [one for duty in self.duties for one in duty.overrides if one.model_id == model.pk]
        return shared + [Use(Role(one.role), one.camera_id, str(one.camera)) for one in own]

    def places_of(self, model: Model) -> list[str]:
        return list(dict.fromkeys(use.where for use in self.of(model)))
