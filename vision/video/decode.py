"""Decoding past damage: only pictures that can be trusted come out, each at its true time."""

import heapq
import math
import os
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import av
from av.video.frame import PictureType
from av.video.stream import VideoStream

from vision.video.clock import Timed
from vision.video.h264 import FrameCount
from vision.video.limits import MAX_PIXELS

THREADED_FROM_PIXELS = 1280 * 720 + 1  # Below this, threads cost more processor time than they save.
MAX_DELAY = 64  # Packets; no decoder holds a picture back for longer.


class Fed(NamedTuple):
    """A packet that the decoder has been given."""

    number: int
    t: float | None
    keyframe_t: float
    damaged: bool


class Decoder:
    """One run through a stream's packets.

    A damaged picture spoils all that are predicted from it, so nothing is passed on from there to the next
    whole picture.
    """

    def __init__(self, stream: VideoStream, rate: float, in_decode_order: bool) -> None:
        self.codec = stream.codec_context
        large = stream.width * stream.height >= THREADED_FROM_PIXELS
        threads = min(os.cpu_count() or 1, 4) if large else 1
        self.codec.thread_type, self.codec.thread_count = "FRAME", threads
        self.codec.options = {"max_pixels": str(2 * MAX_PIXELS)}  # The size may change in mid-stream.
        self.step_s = 1 / rate
        self.reorders = in_decode_order and self.codec.has_b_frames
        self.count = FrameCount(self.codec.extradata or b"") if self.codec.name == "h264" else None
        self.fed: dict[int, Fed] = {}
        self.in_threads: deque[Fed] = deque(maxlen=threads)
        self.free_times: list[float] = []
        self.spoilt_from: float = math.inf
        self.damaged_t = -math.inf
        self.last_t = -self.step_s

    def pictures(self, packets: Iterable[Timed]) -> Iterator[tuple[float, av.VideoFrame]]:
        keyframe_t = -math.inf
        for number, (packet, t, _) in enumerate(packets):
            if packet.is_keyframe and t is not None:
                keyframe_t = t
            elif number == 0 and not packet.is_keyframe:
                self.spoilt_from = 0
            after_loss = bool(self.count and self.count.skips(packet)) and not packet.is_keyframe
            fed = self.fed[number] = Fed(number, t, keyframe_t, packet.is_corrupt or after_loss)
            self.fed.pop(number - MAX_DELAY, None)
            self.in_threads.append(fed)
            if self.reorders and t is not None:
                heapq.heappush(self.free_times, t)
            if fed.damaged:
                self._spoil(number, t)
            # The decoder hands the stamp on to the picture, which tells us the packet that it came from.
            packet.pts = packet.dts = number
            yield from self._decode(packet)
        yield from self._decode(None)

    def _decode(self, packet: av.Packet | None) -> Iterator[tuple[float, av.VideoFrame]]:
        try:
            pictures = self.codec.decode(packet)
        except av.FFmpegError:
            if self.in_threads:
                self._spoil(self.in_threads[0].number, self.in_threads[0].t)
            return
        for picture in pictures:
            fed = self.fed.get(-1 if picture.pts is None else picture.pts, self.in_threads[-1])
            t = self.last_t = self._time(fed)
            if picture.is_corrupt or fed.damaged:
                self._spoil(fed.number, t)
            elif (picture.key_frame or picture.pict_type == PictureType.I) and t >= self.damaged_t:
                self.spoilt_from = math.inf
            if fed.number < self.spoilt_from:
                yield t, picture

    def _time(self, fed: Fed) -> float:
        # Where packets have only their decoding times, pictures take those in the order that they come
        # out. Times that lost pictures left over are dropped at each keyframe, so later ones stay true.
        while self.free_times:
            if (t := heapq.heappop(self.free_times)) >= fed.keyframe_t:
                return t
        return self.last_t + self.step_s if fed.t is None else fed.t

    def _spoil(self, number: int, t: float | None) -> None:
        self.spoilt_from = min(self.spoilt_from, number)
        self.damaged_t = max(self.damaged_t, self.last_t if t is None else t)
