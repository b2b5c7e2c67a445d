"""What is accepted as video."""

import re

from vision.errors import BadInput

MAX_BYTES = 32 * 10**9
MAX_PIXELS = 4096 * 4096
MIN_SIDE, MAX_SIDE = 16, 8192
MAX_HOURS = 26  # A recorder's file of one day has 25 hours when the clocks go back.
MIN_RATE, MAX_RATE = 0.1, 240.0
HEAD_BYTES = 4096

STILL = "The file is a still image, not a video."
SOUND_ONLY = "The file holds sound but no video."
SIGNATURES = {
    rb"\Z": "The file is empty.",
    rb"(\xef\xbb\xbf)?\s*(#EXTM3U|ffconcat)": "The file is a playlist, not a video. Use the files it lists.",
    rb"\xff\xd8\xff|\x89PNG|GIF8[79]a|BM.{4}\0{4}|II\*\0|MM\0\*|RIFF.{4}WEBP|.{4}ftyp(heic|mif1|avif)": STILL,
    rb"ID3[\x02-\x04]|fLaC|RIFF.{4}WAVE": SOUND_ONLY,
    rb"PK\x03\x04|Rar!|7z\xbc\xaf|\x1f\x8b\x08": "The file is an archive or a document, not a video.",
    rb"%PDF-": "The file is a PDF document, not a video.",
    rb"[^\0-\x08\x0e-\x1f]+\Z": "The file holds text, not video.",
}


def not_video(head: bytes) -> str | None:
    """Why a file that starts with these bytes is no video, where they show it."""
    return next((cause for start, cause in SIGNATURES.items() if re.match(start, head, re.DOTALL)), None)


def check_bytes(size: int) -> None:
    if size == 0:
        raise BadInput("The file is empty.")
    if size > MAX_BYTES:
        raise BadInput(f"The file has {size / 1e9:,.1f} GB, and the limit is {MAX_BYTES / 1e9:g} GB.")


def check_picture(width: int, height: int) -> None:
    if width * height > MAX_PIXELS or max(width, height) > MAX_SIDE:
        raise BadInput(
            f"The picture is {width}x{height}, and the limit is {MAX_PIXELS / 1e6:.1f} megapixels"
            f" and {MAX_SIDE} pixels a side."
        )
    if min(width, height) < MIN_SIDE:
        raise BadInput(f"The picture is {width}x{height}, and the least is {MIN_SIDE} pixels a side.")


def check_duration(seconds: float) -> None:
    if seconds > MAX_HOURS * 3600:
        raise BadInput(f"The video lasts {seconds / 3600:,.1f} hours, and the limit is {MAX_HOURS} hours.")


def check_rate(rate: float) -> None:
    if not MIN_RATE <= rate <= MAX_RATE:
        raise BadInput(f"The frame rate must be from {MIN_RATE:g} to {MAX_RATE:g} frames a second.")
