"""A video file: its facts, and its frames from any moment on."""

import math
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from vision.errors import BadInput
from vision.video import limits
from vision.video.clock import DECODE_ORDER, RAW, SEEKABLE, Timed, format_of, timed_packets
from vision.video.container import open_stream, unreadable
from vision.video.decode import Decoder
from vision.video.frame import Frame, Orientation

USUAL_RATE = 25.0


class Extent(NamedTuple):
    """What the file holds or says it holds, lost stretches included."""

    duration_s: float
    frame_count: int


class Video:
    """Opening refuses what is no video, or is past the limits, with BadInput. No file stays open.

    `deinterlace` forces it for frames that are not flagged as interlaced. `rate` replaces the guessed frame
    rate of a stream that has no timestamps. `extent`, from an earlier opening, saves measuring the file.
    """

    def __init__(
        self,
        source: str | Path,
        deinterlace: bool = False,
        rate: float | None = None,
        extent: Extent | None = None,
    ) -> None:
        self.path = Path(source).absolute()  # FFmpeg would take the "12" of "12:30.mp4" for a protocol.
        self.deinterlace = deinterlace
        if not self.path.is_file():
            raise BadInput(f"There is no file at {source}.")
        limits.check_bytes(self.path.stat().st_size)
        if rate is not None:
            limits.check_rate(rate)
        with open_stream(self.path) as (container, stream):
            if stream.width:
                limits.check_picture(stream.width, stream.height)
            self.format = format_of(container)
            self.has_timestamps = self.format not in RAW
            self.codec: str = stream.codec_context.codec.canonical_name
            self.rate = float(rate) if rate and not self.has_timestamps else _nominal_rate(stream)
            self.metadata = {
                key.lower(): text for key, text in (stream.metadata | container.metadata).items()
            }
            extent = extent or _indexed_extent(self.format, stream)
            first = next(self._pictures(stream, timed_packets(container, stream, self.rate)), None)
            if first is None:
                raise unreadable(self.path)
            ratio = float(stream.sample_aspect_ratio or stream.codec_context.sample_aspect_ratio or 1)
        picture = first[1]
        limits.check_picture(picture.width, picture.height)
        self.orientation = Orientation.of(picture)
        self.size = self.orientation.turned((picture.width, picture.height))
        self.pixel_ratio = 1 / ratio if self.orientation.transpose else ratio
        self.interlaced = deinterlace or bool(picture.interlaced_frame)
        self.duration_s, self.frame_count = extent or self._measure()
        limits.check_duration(self.duration_s)
        if self.frame_count < 2:
            raise BadInput(limits.STILL)

    def frames(self, start_s: float = 0.0) -> Generator[Frame, None, None]:
        """Every sound frame from `start_s` on, in order of time. Lost and smeared frames are absent."""
        if not start_s <= self.duration_s:
            return
        last_t = -math.inf
        with open_stream(self.path) as (container, stream):
            for exact_t, picture in self._pictures(stream, self._packets_from(container, stream, start_s)):
                t = round(exact_t, 6) + 0.0  # Adding zero turns -0.0 into 0.0.
                if last_t - 2.5 / self.rate < t <= last_t:  # Some writers repeat a stamp, or swap two.
                    t = round(last_t + 1e-6, 6)
                if t > last_t and start_s - 1e-6 <= t <= self.duration_s:
                    last_t = t
                    combed = self.deinterlace or bool(picture.interlaced_frame)
                    yield Frame(t, picture, self.size, self.orientation, combed)

    def _pictures(
        self, stream: VideoStream, packets: Iterator[Timed]
    ) -> Iterator[tuple[float, av.VideoFrame]]:
        return Decoder(stream, self.rate, self.format in DECODE_ORDER).pictures(packets)

    def _packets_from(
        self, container: InputContainer, stream: VideoStream, start_s: float
    ) -> Iterator[Timed]:
        """Packets from a keyframe at or before `start_s`."""
        if start_s <= 0:
            return timed_packets(container, stream, self.rate)
        if self.format not in SEEKABLE:
            return islice(timed_packets(container, stream, self.rate), self._keyframe_number(start_s), None)
        early_s = 0.0
        while True:
            # An index lists decoding times, so the keyframe that it finds may be shown too late.
            target_s = max(start_s - early_s, 0)
            stamp = (stream.start_time or 0) + int(target_s / (stream.time_base or 1))
            with suppress(av.FFmpegError):  # A damaged index has no entry to go to.
                container.seek(stamp, stream=stream)
            packets = timed_packets(container, stream, self.rate)
            first = list(islice(packets, 1))
            if target_s == 0 or any(p.is_keyframe and (t or 0) <= start_s for p, t, _ in first):
                return chain(first, packets)
            early_s = 2 * early_s + 0.5

    def _keyframe_number(self, start_s: float) -> int:
        # Without times of showing, a keyframe's own time is known only once the group before it is decoded.
        numbers = deque([0], maxlen=2 if self.format in DECODE_ORDER else 1)
        with open_stream(self.path) as (container, stream):
            for number, (packet, t, _) in enumerate(timed_packets(container, stream, self.rate)):
                if packet.is_keyframe and t is not None:
                    if t > start_s:
                        break
                    numbers.append(number)
        return numbers[0]

    def _measure(self) -> Extent:
        """Read every packet, and decode none. Only MP4 has a header that says both length and count."""
        count, last_s = 0, 0.0
        with open_stream(self.path) as (container, stream):
            for _, shown_s, decoded_s in timed_packets(container, stream, self.rate):
                count += 1
                last_s = max(last_s, shown_s or decoded_s or 0)
                limits.check_duration(last_s)
            found_s, declared_s = last_s + 1 / self.rate, _declared_s(container, stream)
        # A file that was cut off still declares its whole length, which lets the loss be shown.
        return Extent(round(declared_s if declared_s > found_s + 0.5 else found_s, 6), count)


def _nominal_rate(stream: VideoStream) -> float:
    rates = (float(rate) for rate in (stream.guessed_rate, stream.average_rate) if rate)
    return next((rate for rate in rates if rate <= limits.MAX_RATE), USUAL_RATE)


def _indexed_extent(format_name: str, stream: VideoStream) -> Extent | None:
    entries = stream.index_entries
    # A fragmented MP4 declares only its first fragment, or none.
    if format_name != "mov" or not stream.duration or not 0 < len(entries) <= stream.frames:
        return None
    trimmed = sum(entry.is_discard for entry in entries)
    return Extent(round(float(stream.duration * (stream.time_base or 0)), 6), len(entries) - trimmed)


def _declared_s(container: InputContainer, stream: VideoStream) -> float:
    tick_s = float(stream.time_base or 0)
    match format_of(container):
        case "avi":
            declared_s = stream.frames * tick_s
        case "matroska" | "flv" if not stream.duration:  # With one, it is FFmpeg's guess from the bit rate.
            declared_s = (container.duration or 0) / av.time_base - (stream.start_time or 0) * tick_s
        case _:
            declared_s = 0.0
    # Writers that cannot go back to their header leave a huge number in it.
    return declared_s if declared_s <= limits.MAX_HOURS * 3600 else 0.0
