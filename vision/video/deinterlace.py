"""The one deinterlacer, for analysis, stills and playback."""

import av
import numpy as np
from av.video.plane import VideoPlane
from numpy.typing import NDArray


def deinterlace(picture: av.VideoFrame) -> av.VideoFrame:
    """Keep the even rows, and hold each odd row between its two neighbours.

    This removes the comb where things move and keeps the detail where they do not. It needs no other frame,
    so it costs nothing for frames that are skipped, and gives the same picture after a seek.
    """
    if picture.format.name not in ("yuv420p", "yuvj420p"):
        picture = picture.reformat(format="yuv420p", dst_color_range="JPEG", threads=1)
    result = av.VideoFrame(picture.width, picture.height, picture.format.name)
    result.colorspace, result.color_range = picture.colorspace, picture.color_range
    for source_plane, result_plane in zip(picture.planes, result.planes, strict=True):
        source, rows = _rows(source_plane), _rows(result_plane)
        rows[::2] = source[::2]
        above, below = source[:-2:2], source[2::2]
        raised = np.maximum(source[1:-1:2], np.minimum(above, below))
        np.minimum(raised, np.maximum(above, below), out=rows[1:-1:2])
        if len(rows) % 2 == 0:
            rows[-1] = source[-2]
    return result


def _rows(plane: VideoPlane) -> NDArray[np.uint8]:
    return np.frombuffer(memoryview(plane), np.uint8).reshape(plane.height, -1)[:, : plane.width]
