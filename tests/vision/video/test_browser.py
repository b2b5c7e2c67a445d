from fractions import Fraction

import pytest

from tests.vision.video.clips import comb_strength, combed, cut_off, make_clip, seen, steady, wipe
from vision.video import Video
from vision.video.browser import Method, make_playable, may_play_as_is


def playable(video):
    path = video.path.with_name("copy.mp4")
    method = make_playable(video, path, lambda share: None)
    assert path.exists() == (method != Method.ORIGINAL)
    copy = Video(path) if path.exists() else video
    assert may_play_as_is(copy)
    return method, copy


@pytest.mark.parametrize(
    ("name", "how", "method"),
    [
        ("clip.mp4", {"b_frames": 2, "sound": "aac"}, Method.ORIGINAL),
        ("clip.mov", {"sound": "pcm_alaw"}, Method.REMUXED),
        ("late.mp4", {"muxer_options": {"output_ts_offset": "5"}}, Method.REMUXED),
        ("clip.ts", {"b_frames": 2, "muxer_options": {"output_ts_offset": "500"}}, Method.REMUXED),
        ("clip.mkv", {"b_frames": 3}, Method.REMUXED),
        ("clip.avi", {}, Method.REMUXED),
        ("clip.h264", {}, Method.REMUXED),
        ("b-frames.h264", {"b_frames": 2}, Method.TRANSCODED),
        ("h265.mp4", {"codec": "libx265"}, Method.TRANSCODED),
        ("ten-bit.mp4", {"pix_fmt": "yuv420p10le"}, Method.TRANSCODED),
        ("odd.avi", {"codec": "mjpeg", "pix_fmt": "yuvj422p", "size": (97, 65)}, Method.TRANSCODED),
    ],
)
def test_the_cheapest_way_is_taken_and_keeps_the_times(tmp_path, name, how, method):
    used, copy = playable(Video(make_clip(tmp_path / name, **how)))
    assert used == method
    assert seen(copy) == steady(range(50))
    assert copy.duration_s == pytest.approx(2, abs=0.01)


@pytest.mark.parametrize("how", [{"sound": "pcm_alaw"}, {"codec": "libx265"}])
def test_a_copy_has_the_shape_of_the_original(tmp_path, how):
    def prepare(stream):
        stream.set_display_rotation(90)
        stream.codec_context.sample_aspect_ratio = Fraction(12, 11)

    video = Video(make_clip(tmp_path / "clip.mov", 5, first=7, prepare=prepare, **how))
    _, copy = playable(video)
    assert (copy.size, copy.pixel_ratio) == ((64, 96), pytest.approx(11 / 12))
    assert abs(next(copy.frames()).bgr().astype(int) - next(video.frames()).bgr()).mean() < 8


def test_a_set_rate_and_uneven_times_are_kept(tmp_path):
    raw = Video(make_clip(tmp_path / "clip.h264"), rate=10)
    assert seen(playable(raw)[1]) == steady(range(50), 10)
    uneven = Video(make_clip(tmp_path / "clip.mkv", codec="libx265", times=[0, 0.04, 0.08, 0.5, 0.52, 1.9]))
    assert seen(playable(uneven)[1]) == seen(uneven)


def test_lost_footage_plays_as_black_and_the_length_is_kept(tmp_path):
    path = make_clip(tmp_path / "clip.mp4", 200, muxer_options={"movflags": "faststart"})
    video = Video(cut_off(wipe(wipe(path, 33, 115), 0, 2), 150))
    method, copy = playable(video)
    black = [frame.t for frame in copy.frames() if frame.grey().max() < 10]
    assert (method, copy.duration_s) == (Method.TRANSCODED, 8)
    assert black == pytest.approx([0, 1.32, 6, 7.96], abs=0.05)
    assert [(t, number) for t, number in seen(copy) if t not in black] == seen(video)


def test_playback_is_deinterlaced_like_analysis(tmp_path):
    _, copy = playable(Video(make_clip(tmp_path / "clip.mp4", 3, picture=combed), deinterlace=True))
    assert comb_strength(next(copy.frames()).grey()) < 5
