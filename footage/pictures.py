"""Stills of a recording, in the shape that a player shows."""

import io

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from footage.models import Recording
from vision.errors import BadInput

MAX_SIDE = 1280


def jpeg_at(recording: Recording, t: float) -> bytes:
    """The first sound frame at or after `t`."""
    from PIL import Image

    frame = next(recording.open().frames(t), None)
    if frame is None:
        raise BadInput(f"The recording has no picture at or after {t:g} s.")
    width, height = recording.width * recording.pixel_ratio, recording.height
    scale = min(MAX_SIDE / max(width, height), 1)
    bgr = frame.bgr((max(round(width * scale), 2), max(round(height * scale), 2)))
    with io.BytesIO() as jpeg:
        Image.fromarray(bgr[..., ::-1]).save(jpeg, "JPEG", quality=85)
        return jpeg.getvalue()


def first_picture(recording: Recording) -> str:
    """Its name in the storage. It is made when it is first asked for."""
    if recording.picture.name:
        return recording.picture.name
    name = default_storage.save(recording.new_file("picture", ".jpg"), ContentFile(jpeg_at(recording, 0)))
    Recording.objects.filter(pk=recording.pk).update(picture=name)
    return name
