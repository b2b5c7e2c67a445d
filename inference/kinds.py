"""The words for what an incident is, how bad it is, and how readily it is raised."""

from django.db import models


class Kind(models.TextChoices):
    DISPERSAL = "dispersal", "Sudden dispersal"
    FIGHT = "fight", "Possible fight"
    CROWDING = "crowding", "Crowding"
    CROWDING_AHEAD = "crowding_ahead", "Crowding ahead"
    UNUSUAL_CROWD = "unusual_crowd", "Unusually crowded"
    STANDSTILL = "standstill", "Crowd at a standstill"
    FAULT = "fault", "Camera fault"
    OTHER = "other", "Other incident"


DETECTED = [kind for kind in Kind if kind != Kind.OTHER]


class Variant(models.TextChoices):
    SCATTERING = "scattering", "Scattering"
    ONE_WAY = "one_way", "Running one way"
    FROZEN = "frozen", "Frozen"
    BLACK = "black", "Black"
    COVERED = "covered", "Covered"
    MOVED = "moved", "Moved"
    NO_SIGNAL = "no_signal", "No signal"


class Severity(models.TextChoices):
    NOTICE = "notice"
    WARNING = "warning"
    CRITICAL = "critical"


def rank(severity: str) -> int:
    return Severity.values.index(severity)


class Level(models.TextChoices):
    OFF = "off"
    LOW = "low"
    NORMAL = "normal"
    HIGH = "high"
