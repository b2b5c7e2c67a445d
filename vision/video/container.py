"""Opening a file as video, and saying why when it is not one."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition
from av.video.stream import VideoStream

from vision.errors import BadInput
from vision.video import limits

OPTIONS = {
    # A playlist named .mp4 would otherwise make FFmpeg read the files and addresses that it lists.
    "format_whitelist": "mov,matroska,avi,mpegts,mpeg,h264,hevc,asf,flv,dhav",
    # FFmpeg takes any long step back for a wrap and adds 26 hours. `clock` mends both kinds.
    "correct_ts_overflow": "0",
    # AVI is then read by its index, so frames after a damaged stretch keep their numbers.
    "fflags": "+sortdts",
}


@contextmanager
def open_stream(path: Path) -> Iterator[tuple[InputContainer, VideoStream]]:
    """The file's main video stream, which is its largest."""
    try:
        container = av.open(str(path), container_options=OPTIONS, metadata_errors="replace")
    except av.FFmpegError as error:
        raise unreadable(path) from error
    with container:
        streams = [s for s in container.streams.video if not s.disposition & Disposition.attached_pic]
        if not streams:
            raise BadInput(limits.SOUND_ONLY) if container.streams.audio else unreadable(path)
        decodable = [stream for stream in streams if stream.codec_context]
        if not decodable:
            raise BadInput("The video's codec is unknown. Export it from the recorder as H.264 or H.265.")
        yield container, max(decodable, key=lambda stream: stream.width * stream.height)


def unreadable(path: Path) -> BadInput:
    """The refusal for a file that gave no picture."""
    head = _head(path)
    if cause := limits.not_video(head):
        return BadInput(cause)
    if head[4:8] == b"ftyp":
        return BadInput(
            "The MP4 file has no readable index or picture: it was cut off or is damaged. Export it again."
        )
    return BadInput("The file is not a video in a known format, or is too damaged to give one picture.")


def check_start(path: Path) -> None:
    """Refuses a file of which only the start has arrived, where that is enough to tell."""
    if cause := limits.not_video(_head(path)):
        raise BadInput(cause)
    with ExitStack() as stack:
        try:
            _, stream = stack.enter_context(open_stream(path))
        except BadInput:
            return  # An MP4's index may well come last.
        if stream.width:
            limits.check_picture(stream.width, stream.height)
        if stream.container.format.name.startswith("mov"):
            limits.check_duration(float((stream.duration or 0) * (stream.time_base or 0)))


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(limits.HEAD_BYTES)
