"""The models that ship with the product, and the role in which each is used until another is activated."""

from pathlib import Path

from vision.kinds.roles import Role
from vision.kinds.stored import Stored

FOLDER = Path(__file__).parent
PEOPLE = Stored("starter", "crowdnet", FOLDER / "people")
STARTERS = {
    Role.COUNTER: PEOPLE,
    Role.DETECTOR: PEOPLE,
    Role.FIGHTS: Stored("starter-fights", "fight-fusion", FOLDER / "fights"),
    Role.CAPTIONER: Stored("starter-captions", "double-lstm", FOLDER / "captions"),
}
