"""Who may work with models, and what the roles of models are called."""

from accounts.roles import Role as UserRole
from vision.kinds.roles import Role

KEEP_MODELS = (UserRole.ML,)
ROLE_TITLES: dict[str, str] = {
    Role.COUNTER: "Counter",
    Role.DETECTOR: "Detector",
    Role.FLOW: "Flow classifier",
    Role.FIGHTS: "Fight scorer",
    Role.CAPTIONER: "Captioner",
}
ROLE_DUTIES: dict[str, str] = {
    Role.COUNTER: "Counts people and finds their heads",
    Role.DETECTOR: "Boxes people, for tracks and pre-labels",
    Role.FLOW: "Tells which way each person went",
    Role.FIGHTS: "Raises fights",
    Role.CAPTIONER: "Describes the scene in words",
}
