"""A clip's files: its video, its picture, and a copy where browsers cannot play the video."""

import hashlib
import uuid
from itertools import chain, takewhile
from pathlib import Path

import cv2
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from annotation.clips.models import MAX_CLIP_S, Clip
from footage.files import scratch_file, store
from footage.models import Recording
from vision.errors import BadInput
from vision.video import Video
from vision.video.browser import Method, make_playable
from vision.video.encode import encode
from vision.video.frame import even

PICTURE_WIDTH = 352
MAX_CUT_SIDE = 1280
CUT_QUALITY = 18  # models learn from the cut, so it should move as the recording does


def take(clip: Clip, path: Path, folder: str) -> None:
    """Moves a file of ours into the storage as the clip's video. The clip is not saved."""
    video = Video(path)
    if video.duration_s > MAX_CLIP_S + 1:
        raise BadInput(
            f"It lasts {video.duration_s / 60:.0f} minutes, and a clip may last {MAX_CLIP_S // 60}."
        )
    frame = next(video.frames())
    height = max(round(PICTURE_WIDTH * video.size[1] / video.size[0] / video.pixel_ratio), 2)
    jpeg = cv2.imencode(".jpg", frame.bgr((PICTURE_WIDTH, min(height, 2 * PICTURE_WIDTH))))[1].tobytes()
    with path.open("rb") as file:
        clip.checksum = hashlib.file_digest(file, "sha256").hexdigest()
    stem = f"{folder}/{uuid.uuid4().hex}"
    clip.duration_s, clip.file = video.duration_s, store(path, stem + path.suffix)
    clip.picture = default_storage.save(f"{stem}.jpg", ContentFile(jpeg))


def cut(clip: Clip, recording: Recording) -> None:
    video, start_s = recording.open(), clip.start_s or 0.0
    scale = min(MAX_CUT_SIDE / max(video.size), 1)
    size = even((round(video.size[0] * scale), round(video.size[1] * scale)))
    frames = video.frames(start_s)
    first = next(frames, None)
    if first is None or first.t >= start_s + clip.duration_s:
        raise BadInput("The recording has no picture there.")
    shown = takewhile(lambda frame: frame.t < start_s + clip.duration_s, chain([first], frames))
    with scratch_file(".mp4") as path:
        pictures = ((frame.t - first.t, frame.yuv(size)) for frame in shown)
        encode(path, pictures, video.rate, video.pixel_ratio, CUT_QUALITY)
        take(clip, path, "clips/cut")
    clip.playable = clip.file


def playable_copy(clip: Clip) -> str:
    with scratch_file(".mp4") as path:
        method = make_playable(Video(default_storage.path(clip.file)), path, lambda _: None)
        return clip.file if method == Method.ORIGINAL else store(path, f"{clip.file}.mp4")
