"""The models that ship with the product, and the role in which each is used until another is activated."""

from pathlib import Path

from vision.kinds.roles import Role
from vision.kinds.stored import Stored

FOLDER = Path(__file__).parent
PEOPLE = Stored("starter", "crowdnet", FOLDER / "people")
STARTERS = {
    Role.COUNTER: PEOPLE,
    Role.DETECTOR: PEOPLE,
}
