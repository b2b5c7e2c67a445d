"""Reading and writing video: upright frames with true times, from whatever a recorder exports."""

from vision.video.encode import write_video
from vision.video.frame import Frame
from vision.video.reader import Extent, Video

__all__ = ["Extent", "Frame", "Video", "write_video"]
