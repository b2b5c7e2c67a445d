from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest

from tests.vision.video.clips import comb_strength, combed, make_clip, number_in, numbered, seen, steady
from vision.video import Video, write_video


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
@pytest.mark.parametrize("mirrored", [False, True])
def test_frames_are_upright(tmp_path, degrees, mirrored):
    def prepare(stream):
        stream.set_display_rotation(degrees, hflip=mirrored)
        stream.codec_context.sample_aspect_ratio = Fraction(2)

    video = Video(make_clip(tmp_path / "clip.mp4", 2, first=11, prepare=prepare))
    upright = np.rot90(numbered(11), degrees // 90)[:, :: -1 if mirrored else 1]
    frame = next(video.frames())
    assert (video.size, video.pixel_ratio) == (((64, 96), 0.5) if degrees % 180 else ((96, 64), 2))
    assert np.abs(frame.bgr().astype(int) - upright).mean() < 8
    assert frame.grey((40, 30)).shape == (30, 40)
    assert frame.bgr().flags.c_contiguous


@pytest.mark.parametrize("pix_fmt", ["yuv420p", "yuvj420p", "yuv420p10le", "yuv444p"])
@pytest.mark.parametrize("deinterlace", [False, True])
def test_levels_are_the_same_for_every_range_and_depth(tmp_path, pix_fmt, deinterlace):
    def dark(_, size):
        return np.full((*size[::-1], 3), 30, np.uint8)

    frame = next(
        Video(make_clip(tmp_path / "clip.mp4", 2, pix_fmt=pix_fmt, picture=dark), deinterlace).frames()
    )
    assert [frame.bgr().mean(), frame.bgr((48, 32)).mean(), frame.grey().mean()] == pytest.approx(
        [30] * 3, abs=3
    )


@pytest.mark.parametrize(("flagged", "forced", "has_comb"), [(0, 0, True), (1, 0, False), (0, 1, False)])
def test_flagged_video_is_deinterlaced_and_other_video_on_request(tmp_path, flagged, forced, has_comb):
    options = {"x264-params": "tff=1"} if flagged else {}
    frame = next(Video(make_clip(tmp_path / "clip.mp4", 2, picture=combed, options=options), forced).frames())
    assert (comb_strength(frame.grey()) > 5) == has_comb
    assert frame.grey()[::2, 20:28].min() > 200


def test_deinterlacing_leaves_a_still_edge_where_it_is(tmp_path):
    path = make_clip(tmp_path / "clip.avi", 2, first=255, codec="mjpeg", pix_fmt="yuvj444p", size=(97, 65))
    plain, treated = (next(Video(path, forced).frames()).grey().astype(int) for forced in (False, True))
    assert np.abs(plain - treated).mean() < 2


def test_frames_can_be_converted_later_from_any_thread(tmp_path):
    frames = list(Video(make_clip(tmp_path / "clip.mp4")).frames())
    with ThreadPoolExecutor(4) as pool:
        assert (
            list(pool.map(lambda frame: number_in(frame.bgr((192, 128))), frames * 4)) == list(range(50)) * 4
        )


def test_written_video_reads_back(tmp_path):
    write_video(tmp_path / "out.mp4", (numbered(number, (97, 65)) for number in range(30)), 12.5)
    video = Video(tmp_path / "out.mp4")
    assert (video.codec, video.size, video.duration_s) == ("h264", (98, 66), 2.4)
    assert seen(video) == steady(range(30), 12.5)
