"""Finds a video's frames by number, and decodes no more than it takes to reach them."""

import math
from array import array
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing

import numpy as np

from vision.arrays import Floats, Indices
from vision.video import Frame, Video
from vision.video.clock import SEEKABLE, timed_packets
from vision.video.container import open_stream

SLACK_S = 1e-4  # Times come rounded, from players and from the decoder.
REORDER_S = 10  # No frame is stored this much later than it is shown.
SEEK_COSTS_FRAMES = 10
PACKETS_A_FRAME = 40  # Without an index, a seek reads past this many packets while one frame would decode.


class FrameIndex:
    """The time of each frame, read without decoding any. Numbers count from 0, also at a varying rate."""

    def __init__(self, video: Video, until_s: float = math.inf) -> None:
        self.video = video
        times, keyframes = array("d"), array("d")
        with open_stream(video.path) as (container, stream):
            for packet, shown_s, decoded_s in timed_packets(container, stream, video.rate):
                t = decoded_s if shown_s is None else shown_s
                if t is None or not -SLACK_S <= t <= video.duration_s:
                    continue
                times.append(t)
                if packet.is_keyframe:
                    keyframes.append(t)
                if t > until_s + REORDER_S:
                    break
        self.times_s: Floats = np.sort(times or [0.0])
        self._keyframes: Indices = np.searchsorted(self.times_s, np.sort([0.0, *keyframes]))

    def shown_at(self, t: float) -> int:
        """The frame that a player has on screen."""
        return max(int(np.searchsorted(self.times_s, t + SLACK_S, "right")) - 1, 0)

    def every(self, step_s: float) -> list[int]:
        """The first frame of each step of time."""
        steps = np.floor((self.times_s + SLACK_S) / step_s)
        return np.unique(steps, return_index=True)[1].tolist()

    def about_every(self, step_s: float) -> list[int]:
        """A frame of each step of time: a keyframe where it has one, since that decodes alone."""
        steps = np.floor((self.times_s + SLACK_S) / step_s)
        by_preference = np.concatenate([self._keyframes, np.arange(len(steps))])
        return by_preference[np.unique(steps[by_preference], return_index=True)[1]].tolist()

    def frames(self, numbers: Iterable[int]) -> Generator[tuple[int, Frame], None, None]:
        """Takes rising numbers. The next sound frame, under its own number, stands in for a damaged one."""
        stream: Iterator[Frame] = iter(())
        reached = -1
        with ExitStack() as reading:
            for number in numbers:
                if number <= reached:
                    continue
                start_s = float(self.times_s[number]) - SLACK_S
                if reached < 0 or self._is_worth_seeking(reached, number):
                    reading.close()
                    stream = reading.enter_context(closing(self._from(number)))
                frame = next((frame for frame in stream if frame.t >= start_s), None)
                if frame is None:
                    return
                reached = max(self.shown_at(frame.t), number)
                yield reached, frame

    def _from(self, number: int) -> Generator[Frame, None, None]:
        # Any earlier than the frame's own time, and a keyframe would be reached through the group before it.
        return self.video.frames(float(self.times_s[number]))

    def _is_worth_seeking(self, reached: int, number: int) -> bool:
        keyframe = self._keyframes[max(int(np.searchsorted(self._keyframes, number, "right")) - 1, 0)]
        cost = SEEK_COSTS_FRAMES + (0 if self.video.format in SEEKABLE else number / PACKETS_A_FRAME)
        return bool(keyframe - reached > cost)
