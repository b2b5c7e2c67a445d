"""Writing H.264 in MP4, as every browser plays it."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
from av.container import OutputContainer
from av.video.frame import PictureType

from vision.video.frame import Pixels, to_yuv

TICK = Fraction(1, 90_000)
KEYFRAME_EVERY_S = 2
BT601, LIMITED_RANGE = 6, 1


def open_mp4(path: str | Path) -> OutputContainer:
    """The index goes first, so that playback starts at once."""
    return av.open(str(Path(path).absolute()), "w", format="mp4", options={"movflags": "+faststart"})


def write_video(path: str | Path, frames_bgr: Iterable[Pixels], rate: float) -> None:
    """Write images of one size at a steady rate."""
    encode(path, ((number / rate, to_yuv(bgr)) for number, bgr in enumerate(frames_bgr)), rate, quality=20)


def encode(
    path: str | Path,
    pictures: Iterable[tuple[float, av.VideoFrame]],
    rate: float,
    pixel_ratio: float = 1.0,
    quality: int = 25,
) -> None:
    """Write each picture at its own time, in seconds. `quality` is x264's CRF, so lower is better."""
    rest = iter(pictures)
    first = next(rest)
    with open_mp4(path) as output:
        # Without B-frames each picture lasts exactly until the next, however uneven the times are.
        options = {"preset": "superfast", "crf": str(quality), "bf": "0"}
        stream = output.add_stream("libx264", Fraction(rate).limit_denominator(1001), options)
        assert isinstance(stream, av.VideoStream)
        codec = stream.codec_context
        codec.width, codec.height, codec.pix_fmt = first[1].width, first[1].height, "yuv420p"
        codec.time_base = stream.time_base = TICK
        codec.sample_aspect_ratio = Fraction(pixel_ratio).limit_denominator(1000)
        codec.colorspace, codec.color_range = BT601, LIMITED_RANGE
        codec.gop_size = max(round(KEYFRAME_EVERY_S * rate), 1)
        codec.thread_type = "FRAME"

        def write(picture: av.VideoFrame | None) -> None:
            for packet in stream.encode(picture):
                packet.duration = round(1 / rate / TICK)
                output.mux(packet)

        last_tick = -1
        for t, picture in chain([first], rest):
            last_tick = max(round(t / TICK), last_tick + 1)
            picture.pts, picture.time_base, picture.pict_type = last_tick, TICK, PictureType.NONE
            write(picture)
        write(None)
