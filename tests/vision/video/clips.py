"""Tiny videos whose frames show their own number, in any container and codec."""

from fractions import Fraction

import av
import numpy as np

SIZE = (96, 64)
BITS = 8
TEXTURE = np.random.default_rng(0).integers(40, 216, (16, 24, 3), np.uint8).repeat(4, 0).repeat(4, 1)
ENCODER_OPTIONS = {
    "libx264": {"preset": "veryfast", "x264-params": "scenecut=0:b-adapt=0"},
    "libx265": {"preset": "ultrafast", "x265-params": "log-level=none:pools=none:frame-threads=1:info=0"},
}


def numbered(number, size=SIZE):
    """Black and white bars spell the number in the top half. A texture slides along below."""
    image = np.roll(TEXTURE, 2 * number, axis=1)
    bars = [255 * (number >> bit & 1) for bit in range(BITS)]
    image[:32] = np.repeat(bars, SIZE[0] // BITS)[None, :, None]
    rows, columns = (np.arange(new) * old // new for new, old in zip(size[::-1], SIZE[::-1], strict=True))
    return np.ascontiguousarray(image[rows][:, columns])


def number_in(pixels):
    height, width = pixels.shape[:2]
    bars = [pixels[height // 4, (2 * bit + 1) * width // (2 * BITS)].mean() for bit in range(BITS)]
    return sum(1 << bit for bit, level in enumerate(bars) if level > 128)


def seen(video, start_s=0.0):
    """Each frame as (time, number)."""
    return [(round(frame.t, 3), number_in(frame.grey())) for frame in video.frames(start_s)]


def steady(numbers, rate=25):
    return [(round(number / rate, 3), number) for number in numbers]


def make_clip(
    path, count=50, *, codec="libx264", rate=25, times=None, first=0, size=SIZE, picture=numbered, b_frames=0,
    group=10, pix_fmt="yuv420p", muxer=None, muxer_options=None, options=None, metadata=None, sound=None,
    prepare=None,
):  # fmt: skip
    """`times` are in seconds. `prepare` may change the stream before anything is written."""
    with av.open(str(path), "w", format=muxer, options=muxer_options or {}) as output:
        output.metadata.update(metadata or {})
        stream = output.add_stream(codec, rate, ENCODER_OPTIONS.get(codec, {}) | (options or {}))
        stream.width, stream.height = size
        stream.pix_fmt, stream.gop_size, stream.max_b_frames = pix_fmt, group, b_frames
        stream.thread_count = 1
        tick = stream.codec_context.time_base = Fraction(1, 1000 if times else rate)
        if prepare:
            prepare(stream)
        if sound:
            add_silence(output, sound)
        for index, t in enumerate(times or [index / rate for index in range(count)]):
            frame = av.VideoFrame.from_ndarray(picture(first + index, size), "bgr24")
            frame = frame.reformat(format=pix_fmt, dst_color_range="JPEG" if "j" in pix_fmt else "MPEG")
            frame.pts, frame.time_base = round(t / tick), tick
            output.mux(stream.encode(frame))
        output.mux(stream.encode())
    return path


def add_silence(output, codec):
    stream = output.add_stream(codec, 8000, layout="mono")
    frame = av.AudioFrame.from_ndarray(np.zeros((1, 8000), np.int16), "s16", "mono")
    frame.sample_rate, frame.pts = 8000, 0
    output.mux([*stream.encode(frame), *stream.encode()])


def joined(path, *parts):
    path.write_bytes(b"".join(part.read_bytes() for part in parts))
    return path


def packet_spans(path):
    """Where each video packet starts in the file, and its size."""
    with av.open(str(path)) as container:
        return [(packet.pos, packet.size) for packet in container.demux(video=0) if packet.size]


def wipe(path, first, last):
    """Overwrites with zeros from within packet `first` to within packet `last`, as a failing disk does."""
    spans, data = packet_spans(path), bytearray(path.read_bytes())
    start, end = spans[first][0] + spans[first][1] // 2, spans[last][0] + spans[last][1] * 3 // 4
    data[start:end] = bytes(end - start)
    path.write_bytes(data)
    return path


def cut_off(path, packet):
    start, size = packet_spans(path)[packet]
    path.write_bytes(path.read_bytes()[: start + size // 2])
    return path


def combed(number, size):
    """A white bar that has moved between the two fields."""
    image = np.zeros((size[1], size[0], 3), np.uint8)
    image[::2, 16:32] = image[1::2, 48:64] = 255
    return image


def comb_strength(grey):
    return np.abs(np.diff(grey.astype(int), axis=0)).mean()
