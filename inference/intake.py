"""Takes in a video with its camera and lines, alike for the command and the API."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from typing import Any

from django.db import transaction

from accounts.models import User
from footage.cameras import camera_named
from footage.geometry import line_fault
from footage.ingest import add_recording
from footage.models import Camera, Recording
from footage.names import file_name, name_key, tidy
from footage.scene import MAX_SHAPES
from inference.analyses import OwnLines
from vision.errors import BadInput


def take_in(
    path: Path, camera_name: str | None, lines: Sequence[str], by: User | None = None, name: str | None = None
) -> tuple[Recording, OwnLines]:
    """The file and the lines are checked before anything is stored."""
    from vision.video import Video

    video = Video(path)
    own_lines = parse_lines(lines, video.size)
    if camera_name is None and (known := _known_recording(path, by)):
        return known, own_lines
    with transaction.atomic():
        newest = Camera.objects.order_by("-pk").values_list("pk", flat=True).first() or 0
        camera = camera_named(_spare_name(name or path.name) if camera_name is None else camera_name, by)
    with ExitStack() as undo:
        if camera.pk > newest:
            undo.callback(Camera.objects.filter(pk=camera.pk, recordings=None).delete)
        recording = add_recording(path, camera, by, name, announce=False, video=video)
        undo.pop_all()
    return recording, own_lines


def parse_lines(texts: Sequence[str], size: tuple[int, int]) -> OwnLines:
    if len(texts) > MAX_SHAPES:
        raise BadInput(f"Up to {MAX_SHAPES} lines can be given, and these are {len(texts)}.")
    return [_line(text, number, size) for number, text in enumerate(texts, 1)]


def _line(text: str, number: int, size: tuple[int, int]) -> dict[str, Any]:
    parts = re.split(r"\s*[,;]\s*|\s+", re.sub(r"[][()]", " ", unicodedata.normalize("NFKC", text)).strip())
    try:
        x1, y1, x2, y2 = map(float, parts)
    except ValueError:
        raise BadInput(f"The line “{tidy(text)}” is not four numbers, as in X1,Y1,X2,Y2.") from None
    width, height = size
    points = [[x1 / width, y1 / height], [x2 / width, y2 / height]]
    if fault := line_fault(points):
        raise BadInput(f"The line “{tidy(text)}” {fault}. Give pixels of the {width}x{height} frame.")
    return {"id": -number, "name": f"Given line {number}", "points": points}


def _known_recording(path: Path, by: User | None) -> Recording | None:
    recordings = Recording.objects.visible_to(by) if by else Recording.objects.all()
    same_size = recordings.filter(size_bytes=path.stat().st_size).order_by("pk")
    if not same_size.exists():
        return None
    with path.open("rb") as file:
        return same_size.filter(checksum=hashlib.file_digest(file, "sha256").hexdigest()).first()


def _spare_name(name: str) -> str:
    """Nothing says that two files show the same view, so a file with no camera gets one to itself."""
    stem = tidy(Path(file_name(name)).stem[:90]) or "Camera"
    taken = set(Camera.objects.filter(key__startswith=name_key(stem)).values_list("key", flat=True))
    names = (f"{stem} ({number})" if number > 1 else stem for number in count(1))
    return next(name for name in names if name_key(name) not in taken)
