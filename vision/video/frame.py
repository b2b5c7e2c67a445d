"""A decoded frame, converted only when someone asks for its pixels."""

import struct
import threading
from functools import lru_cache
from typing import Any, NamedTuple

import av
import numpy as np
from av.video.reformatter import Colorspace, VideoReformatter
from numpy.typing import NDArray

from vision.arrays import Size
from vision.video.deinterlace import deinterlace

Pixels = NDArray[np.uint8]


class Orientation(NamedTuple):
    """What turns a stored picture upright, in this order."""

    transpose: bool = False
    flip_x: bool = False
    flip_y: bool = False

    @classmethod
    def of(cls, picture: av.VideoFrame) -> "Orientation":
        matrix = picture.side_data.get("DISPLAYMATRIX")
        if matrix is None:
            return cls()
        a, b, _, c, d = struct.unpack_from("5i", bytes(matrix))
        return cls(True, c < 0, b < 0) if abs(b) > abs(a) else cls(False, a < 0, d < 0)

    def turned(self, size: Size) -> Size:
        return (size[1], size[0]) if self.transpose else size

    def upright(self, pixels: Pixels) -> Pixels:
        if self.transpose:
            pixels = pixels.swapaxes(0, 1)
        return pixels[:: -1 if self.flip_y else 1, :: -1 if self.flip_x else 1]


@lru_cache(maxsize=32)
def _scaler(*_purpose: Any) -> VideoReformatter:
    """Setting a scaler up costs more than using it, and no two threads may share one."""
    return VideoReformatter()


class Frame:
    """One picture of a video. `size` is the video's, even where the stream changes size on the way."""

    __slots__ = ("_combed", "_lock", "_orientation", "_picture", "size", "stored_size", "t")

    def __init__(
        self, t: float, picture: av.VideoFrame, size: Size, orientation: Orientation, combed: bool
    ) -> None:
        self.t = t
        self.size = size
        self.stored_size = picture.width, picture.height
        self._picture = picture
        self._orientation = orientation
        self._combed = combed
        self._lock = threading.Lock()

    @property
    def interlaced(self) -> bool:
        return self._combed

    def bgr(self, size: Size | None = None) -> Pixels:
        """Upright, height x width x 3."""
        return self._pixels("bgr24", size)

    def grey(self, size: Size | None = None) -> Pixels:
        """Upright, height x width, from 0 for black to 255 for white."""
        return self._pixels("gray", size)

    def yuv(self, size: Size) -> av.VideoFrame:
        """Upright, as an encoder takes it."""
        if self._orientation == Orientation():
            return self._scaled("yuv420p", size)
        return to_yuv(self.bgr(size))

    def _pixels(self, pixel_format: str, size: Size | None) -> Pixels:
        scaled = self._scaled(pixel_format, self._orientation.turned(size or self.size))
        pixels = self._orientation.upright(np.asarray(scaled.to_ndarray(), np.uint8))
        # The decoder still predicts from its own picture, so callers must not get to write into it.
        return pixels.copy() if scaled is self._picture else np.ascontiguousarray(pixels)

    def _scaled(self, pixel_format: str, size: Size) -> av.VideoFrame:
        with self._lock:  # PyAV changes the picture's colour tags while it scales.
            picture = deinterlace(self._picture) if self._combed else self._picture
            return _convert(picture, pixel_format, size)


def to_yuv(bgr: Pixels) -> av.VideoFrame:
    """An image as an encoder takes it. Odd sides grow by a pixel, since H.264 has none."""
    picture = av.VideoFrame.from_ndarray(np.ascontiguousarray(bgr), format="bgr24")
    return _convert(picture, "yuv420p", even((picture.width, picture.height)))


def even(size: Size) -> Size:
    return size[0] + size[0] % 2, size[1] + size[1] % 2


def _convert(picture: av.VideoFrame, pixel_format: str, size: Size) -> av.VideoFrame:
    scaler = _scaler(threading.get_ident(), picture.width, picture.format.name, pixel_format, size)
    encoding = pixel_format == "yuv420p"
    return scaler.reformat(
        picture,
        *size,
        pixel_format,
        dst_colorspace=Colorspace.ITU601 if encoding else None,
        dst_color_range="MPEG" if encoding else "JPEG",
        threads=1,
    )
