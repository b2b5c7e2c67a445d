"""Noticing that whole H.264 frames are missing.

FFmpeg puts copies in their place and flags nothing, so everything up to the next keyframe is silently wrong.
Timestamps cannot tell this from a recorder that slowed down, but the count in each slice header can.
Field names are those of ITU-T H.264, sections 7.3.2.1 and 7.3.3.
"""

import re
from collections.abc import Iterable, Iterator

import av

SLICE, IDR_SLICE, PARAMETERS = 1, 5, 7
HIGH_PROFILES = {44, 83, 86, 100, 110, 118, 122, 128, 134, 135, 138, 139, 244}
START_CODE = re.compile(rb"\x00\x00\x01")
HEAD_BYTES = 512


class Bits:
    def __init__(self, data: bytes) -> None:
        data = data.replace(b"\0\0\3", b"\0\0")
        self.value, self.left = int.from_bytes(data), 8 * len(data)

    def take(self, count: int) -> int:
        """Raises ValueError past the end."""
        self.left -= count
        taken = self.value >> self.left
        self.value -= taken << self.left
        return taken

    def golomb(self) -> int:
        return self.take(2 * (self.left - self.value.bit_length()) + 1) - 1

    def skip(self, golombs: int) -> None:
        for _ in range(golombs):
            self.golomb()


class FrameCount:
    """Follows `frame_num` through a stream's packets."""

    def __init__(self, extradata: bytes) -> None:
        self.width = 0  # Of frame_num, in bits. 0 where it is unknown, or may skip.
        self.last: int | None = None
        self.length_bytes = (extradata[4] & 3) + 1 if extradata[:1] == b"\1" and len(extradata) > 8 else 0
        self._read([extradata[8:]] if self.length_bytes else self._units(memoryview(extradata)))

    def skips(self, packet: av.Packet) -> bool:
        """Whether a frame that this one may be predicted from is missing."""
        return self._read(self._units(memoryview(packet)))

    def _units(self, data: memoryview) -> Iterator[bytes]:
        if not self.length_bytes:
            yield from (bytes(data[code.end() :][:HEAD_BYTES]) for code in START_CODE.finditer(data))
            return
        while data:
            length, data = int.from_bytes(data[: self.length_bytes]), data[self.length_bytes :]
            yield bytes(data[:HEAD_BYTES])
            data = data[length or len(data) :]

    def _read(self, units: Iterable[bytes]) -> bool:
        try:
            for unit in filter(None, units):
                kind, is_reference = unit[0] & 31, bool(unit[0] >> 5)
                if kind == PARAMETERS:
                    self.width = _count_width(Bits(unit[1:]))
                elif kind in (SLICE, IDR_SLICE):
                    return self._slice_skips(Bits(unit[1:17]), kind == IDR_SLICE, is_reference)
        except ValueError:
            self.last = None
        return False

    def _slice_skips(self, header: Bits, is_idr: bool, is_reference: bool) -> bool:
        header.skip(3)  # first_mb_in_slice, slice_type, pic_parameter_set_id
        number, last, cycle = header.take(self.width), self.last, 1 << self.width
        self.last = number if is_reference else (number - 1) % cycle
        return not is_idr and last is not None and (number - last) % cycle > 1


def _count_width(bits: Bits) -> int:
    profile = bits.take(24) >> 16
    bits.skip(1)  # seq_parameter_set_id
    if profile in HIGH_PROFILES:
        if bits.golomb() == 3:  # chroma_format_idc: 4:4:4 has another slice header.
            return 0
        bits.skip(2)  # bit depths
        if bits.take(2) & 1:  # seq_scaling_matrix_present_flag
            for length in [16] * 6 + [64] * 2:
                _skip_scaling_list(bits, length if bits.take(1) else 0)
    width = bits.golomb() + 4
    order_type = bits.golomb()
    if order_type == 0:
        bits.skip(1)
    elif order_type == 1:
        bits.take(1)
        bits.skip(2)
        bits.skip(bits.golomb())
    bits.skip(1)  # max_num_ref_frames
    gaps_allowed = bits.take(1)
    return 0 if gaps_allowed or width > 16 else width


def _skip_scaling_list(bits: Bits, length: int) -> None:
    scale = 8
    for _ in range(length):
        code = bits.golomb()
        scale = (scale + ((code + 1) // 2 if code % 2 else -code // 2)) % 256
        if scale == 0:
            return
