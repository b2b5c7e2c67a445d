from footage.models import Camera
from vision.pipeline.models import Models
from vision.starter.models import STARTERS


def models_for(camera: Camera | int | None) -> Models:
    return Models(STARTERS)
