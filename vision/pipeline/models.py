from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from vision.kinds.roles import Role
from vision.kinds.stored import Stored

if TYPE_CHECKING:
    from vision.counting.seeing import PeopleModel


@dataclass(frozen=True)
class Models:
    """The model of each role, for one camera. A role may have none."""

    by_role: Mapping[Role, Stored]

    @property
    def versions(self) -> dict[str, dict[str, str]]:
        return {role: {"name": one.name, "version": one.version} for role, one in self.by_role.items()}

    def load(self, role: Role) -> Any:
        return self.by_role[role].load() if role in self.by_role else None

    def people(self) -> "PeopleModel":
        from vision.counting.seeing import paired

        return paired(self.load(Role.COUNTER), self.load(Role.DETECTOR))
