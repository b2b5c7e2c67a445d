"""True times for a stream's packets: seconds from its start, whatever its timestamps do."""

from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

import av
from av.container import InputContainer
from av.video.stream import VideoStream

RAW = {"h264", "hevc"}  # No timestamps at all.
DECODE_ORDER = RAW | {"avi", "asf"}  # No word on the order in which frames are shown.
SEEKABLE = {"mov", "matroska"}  # Timestamps that hold for the whole file.
MAX_GAP_S = 6 * 3600  # A longer step forward is a clock being set, not footage missing.
MAX_READ_ERRORS = 1000


class Timed(NamedTuple):
    packet: av.Packet
    shown_s: float | None
    decoded_s: float | None


def format_of(container: InputContainer) -> str:
    return container.format.name.partition(",")[0]


def timed_packets(container: InputContainer, stream: VideoStream, rate: float) -> Iterator[Timed]:
    """Every packet from the container's position on. Only SEEKABLE formats may have been moved first."""
    name, packets = format_of(container), _packets(container, stream)
    if name in RAW:
        return (Timed(packet, number / rate, number / rate) for number, packet in enumerate(packets))
    tick_s = float(stream.time_base or 0)
    origin = stream.start_time or 0
    if name in SEEKABLE:
        return (
            Timed(packet, _seconds(packet.pts, origin, tick_s), _seconds(packet.dts, origin, tick_s))
            for packet in packets
        )
    return _mended(packets, tick_s, 1 / rate, in_decode_order=name in DECODE_ORDER)


def _seconds(stamp: int | None, origin: int, tick_s: float) -> float | None:
    return None if stamp is None else (stamp - origin) * tick_s


def _packets(container: InputContainer, stream: VideoStream) -> Iterator[av.Packet]:
    errors = 0
    while errors < MAX_READ_ERRORS:
        try:
            for packet in container.demux(stream):
                if packet.size:
                    errors = 0
                    yield packet
            return
        except av.FFmpegError:  # Damage shows as errors of every kind, "out of memory" among them.
            errors += 1
        except IndexError:
            return  # PyAV raises it at the file's end if damage made a new stream appear on the way.


def _mended(
    packets: Iterator[av.Packet], tick_s: float, step_s: float, in_decode_order: bool
) -> Iterator[Timed]:
    """Steps forward are kept, as gaps. Steps back, wraps and single wild stamps are closed up."""
    offset_s: float | None = None
    last_s, unstamped = -step_s, 0
    for packet, following in pairwise(chain(packets, [None])):
        assert packet is not None
        stamp = _decode_stamp(packet)
        if stamp is None:
            unstamped += 1
            guess_s = last_s + unstamped * step_s
            yield Timed(packet, guess_s if in_decode_order else None, guess_s)
            continue
        delay_s = 0.0 if in_decode_order or packet.pts is None else (packet.pts - stamp) * tick_s
        if not 0 <= delay_s <= 32 * max(step_s, 0.2):
            delay_s = 0.0
        expected_s = last_s + (unstamped + 1) * step_s
        if offset_s is None:
            offset_s = unstamped * step_s - stamp * tick_s - delay_s
        elif not 0 <= (step := stamp * tick_s + offset_s - last_s) <= max(1.0, 2 * step_s):
            after = _decode_stamp(following) if following else None
            returns = after is not None and 0 < after * tick_s + offset_s - last_s <= 4 * step_s
            if returns or (following is None and step > 60):
                unstamped += 1
                yield Timed(packet, expected_s + delay_s, expected_s)
                continue
            if not 0 <= step <= MAX_GAP_S:
                offset_s = expected_s - stamp * tick_s
        last_s, unstamped = stamp * tick_s + offset_s, 0
        yield Timed(packet, last_s + delay_s, last_s)


def _decode_stamp(packet: av.Packet) -> int | None:
    return packet.pts if packet.dts is None else packet.dts
