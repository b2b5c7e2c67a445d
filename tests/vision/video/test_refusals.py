import io
import os
import zipfile

import av
import numpy as np
import pytest
from PIL import Image

from tests.vision.video.clips import add_silence, cut_off, make_clip, numbered
from vision.errors import BadInput
from vision.video import Video, limits


def sound(path, muxer, codec, cover=False):
    with av.open(str(path), "w", format=muxer) as output:
        if cover:
            art = output.add_stream("mjpeg", width=96, height=64, pix_fmt="yuvj420p")
            art.disposition = av.stream.Disposition.attached_pic
        add_silence(output, codec)
        if cover:
            output.mux([*art.encode(av.VideoFrame.from_ndarray(numbered(0), "bgr24")), *art.encode()])


def archive(path):
    with zipfile.ZipFile(path, "w") as out:
        out.writestr("notes.txt", "export")


def still(kind):
    image = io.BytesIO()
    Image.fromarray(numbered(0)).save(image, kind)
    return lambda path: path.write_bytes(image.getvalue())


def listing(text):
    def write(path):
        make_clip(path.with_name("other.ts"), 5)
        path.write_text(text)

    return write


NOT_VIDEO = {
    "empty": (lambda path: path.touch(), "empty"),
    "text": (lambda path: path.write_text("Schichtplan für März\n" * 300), "text"),
    "noise": (lambda path: path.write_bytes(np.random.default_rng(0).bytes(50_000)), "not a video"),
    "archive": (archive, "archive"),
    "wav": (lambda path: sound(path, "wav", "pcm_s16le"), "sound but no video"),
    "m4a": (lambda path: sound(path, "mp4", "aac"), "sound but no video"),
    "cover art": (lambda path: sound(path, "mp4", "aac", cover=True), "sound but no video"),
    "jpeg": (still("JPEG"), "still image"),
    "png": (still("PNG"), "still image"),
    "one frame": (lambda path: make_clip(path, 1, muxer="mp4"), "still image"),
    "hls": (listing("#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.ts\n#EXT-X-ENDLIST\n"), "playlist"),
    "concat": (listing("ffconcat version 1.0\nfile other.ts\n"), "playlist"),
    "no index": (lambda path: cut_off(make_clip(path, muxer="mp4"), 30), "index"),
    "missing": (lambda path: None, "no file"),
    "folder": (lambda path: path.mkdir(), "no file"),
    "wide": (lambda path: make_clip(path, 2, muxer="mp4", size=(8208, 16)), "8208x16"),
    "tiny": (lambda path: make_clip(path, 2, muxer="mp4", size=(8, 8)), "8x8"),
    "long": (lambda path: make_clip(path, muxer="matroska", times=[0, 0.04, 30 * 3600]), "30.0 hours"),
}


@pytest.mark.parametrize("name", ["export.mp4", "export.h264"])
@pytest.mark.parametrize("kind", NOT_VIDEO)
def test_refusal_names_the_cause(tmp_path, kind, name):
    make, cause = NOT_VIDEO[kind]
    make(tmp_path / name)
    with pytest.raises(BadInput, match=cause):
        Video(tmp_path / name)


def test_too_many_bytes(tmp_path):
    path = make_clip(tmp_path / "clip.mp4", 2)
    os.truncate(path, limits.MAX_BYTES + 10**9)
    with pytest.raises(BadInput, match="limit is 32 GB"):
        Video(path)


@pytest.mark.parametrize("rate", [0, -1, 1000, float("nan")])
def test_impossible_rate(tmp_path, rate):
    with pytest.raises(BadInput, match="frame rate"):
        Video(make_clip(tmp_path / "clip.h264", 2), rate=rate)
