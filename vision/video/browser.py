"""Video for browsers, in which `video.currentTime` is `Frame.t`: as it is, remuxed or encoded anew."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import Enum
from pathlib import Path

import av
import numpy as np

from vision.video.clock import DECODE_ORDER, timed_packets
from vision.video.container import open_stream
from vision.video.encode import TICK, encode, open_mp4
from vision.video.frame import even, to_yuv
from vision.video.reader import Video

Progress = Callable[[float], None]

PROFILES = {"Baseline", "Constrained Baseline", "Main", "High"}
MAX_COPY_SIDE = 1920
CHECK_SHARE = 0.3  # Of the time that checking and encoding take together.


class Method(Enum):
    ORIGINAL = "Browsers play the original."
    REMUXED = "Copied the pictures unchanged into MP4."
    TRANSCODED = "Encoded the pictures as H.264."


def may_play_as_is(video: Video) -> bool:
    """Whether the headers allow it. Damage shows only in decoding, which `make_playable` does."""
    if video.format != "mov" or not _pictures_suit(video):
        return False
    with open_stream(video.path) as (container, stream):
        sound_suits = all(
            sound.codec_context and sound.codec_context.name == "aac" and not sound.start_time
            for sound in container.streams.audio
        )
        return sound_suits and len(container.streams.video) == 1 and not stream.start_time


def make_playable(
    video: Video, path: Path, progress: Progress, before_writing: Callable[[], None] = lambda: None
) -> Method:
    """Writes an MP4 without sound to `path`, unless the original will do."""
    checked = _pictures_suit(video)
    whole = checked and _is_whole(video, lambda share: progress(share * CHECK_SHARE))
    if whole and may_play_as_is(video):
        return Method.ORIGINAL
    before_writing()
    if whole:
        with suppress(av.ArgumentError):  # MP4 refuses decoding times that are out of order.
            _remux(video, path)
            return Method.REMUXED
    done = CHECK_SHARE if checked else 0
    pictures = _with_gaps(video, lambda share: progress(done + share * (1 - done)))
    encode(path, pictures, video.rate, video.pixel_ratio)
    return Method.TRANSCODED


def _pictures_suit(video: Video) -> bool:
    if video.codec != "h264" or video.interlaced:
        return False
    with open_stream(video.path) as (_, stream):
        times_unknown = video.format in DECODE_ORDER and stream.codec_context.has_b_frames
        return stream.profile in PROFILES and stream.pix_fmt in ("yuv420p", "yuvj420p") and not times_unknown


def _gap_s(video: Video) -> float:
    """A longer wait for the next frame is footage missing, not a low frame rate."""
    return max(2.0, 4 / video.rate)


def _is_whole(video: Video, progress: Progress) -> bool:
    """A browser stops at the first damaged packet, and freezes the picture over a gap."""
    count, last_t, stored_size = 0, 0.0, video.orientation.turned(video.size)
    for frame in video.frames():
        late = frame.t - last_t > (_gap_s(video) if count else 0.001)
        if late or frame.interlaced or frame.stored_size != stored_size:
            return False
        count, last_t = count + 1, frame.t
        progress(frame.t / video.duration_s)
    return count == video.frame_count and video.duration_s - last_t <= _gap_s(video)


def _remux(video: Video, path: Path) -> None:
    with open_stream(video.path) as (container, source), open_mp4(path) as output:
        stream = output.add_stream_from_template(source)
        stream.time_base = TICK
        if source.sample_aspect_ratio:
            stream.codec_context.sample_aspect_ratio = source.sample_aspect_ratio
        step_s, delay = 1 / video.rate, source.codec_context.reorder_depth
        for number, (packet, shown_s, decoded_s) in enumerate(timed_packets(container, source, video.rate)):
            if decoded_s is None:  # Matroska gives none for the first few.
                decoded_s = (number - delay) * step_s
            packet.stream, packet.time_base, packet.duration = stream, TICK, round(step_s / TICK)
            packet.pts, packet.dts = (
                round((decoded_s if shown_s is None else shown_s) / TICK),
                round(decoded_s / TICK),
            )
            output.mux(packet)


def _with_gaps(video: Video, progress: Progress) -> Iterator[tuple[float, av.VideoFrame]]:
    """The frames, and black where footage is missing, so that the copy has the recording's whole length."""
    scale = min(MAX_COPY_SIDE / max(video.size), 1)
    size = even((round(video.size[0] * scale), round(video.size[1] * scale)))
    black = np.zeros((size[1], size[0], 3), np.uint8)
    step_s, last_t = 1 / video.rate, None
    for frame in video.frames():
        if last_t is None and frame.t > 0:
            yield 0, to_yuv(black)
        elif last_t is not None and frame.t - last_t > _gap_s(video):
            yield last_t + step_s, to_yuv(black)
        yield frame.t, frame.yuv(size)
        last_t = frame.t
        progress(frame.t / video.duration_s)
    end_s = 0 if last_t is None else last_t + step_s
    if video.duration_s - end_s > 2 * step_s:
        yield end_s, to_yuv(black)
        yield video.duration_s - step_s, to_yuv(black)
