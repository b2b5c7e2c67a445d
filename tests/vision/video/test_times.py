import pytest

from tests.vision.video.clips import joined, make_clip, seen, steady
from vision.video import Extent, Video

KINDS = {
    "plain.mp4": {},
    "b-frames.mp4": {"b_frames": 3},
    "open-groups.mp4": {"codec": "libx265", "b_frames": 3},
    "fragments.mp4": {"muxer_options": {"movflags": "frag_keyframe+empty_moov"}, "b_frames": 2},
    "first-fragment-indexed.mp4": {"muxer_options": {"movflags": "frag_keyframe"}},
    "ten-bit.mp4": {"pix_fmt": "yuv420p10le"},
    "sound.mov": {"sound": "pcm_alaw"},
    "raw.h264": {},
    "scaling-lists.ts": {"options": {"x264-params": "cqm=jvt:slices=2:open-gop=1:scenecut=0"}, "b_frames": 3},
    "raw-b-frames.h264": {"b_frames": 3},
    "raw-open-groups.hevc": {"codec": "libx265", "b_frames": 3},
    "raw-without-suffix": {"muxer": "h264"},
    "late-start.ts": {"b_frames": 2, "muxer_options": {"output_ts_offset": "5000"}},
    "wraps.ts": {"b_frames": 2, "muxer_options": {"output_ts_offset": str(2**33 / 90_000 - 1)}},
    "mpeg2.mpg": {"codec": "mpeg2video", "b_frames": 2},
    "h264.mpg": {"muxer": "vob"},
    "mpeg4.avi": {"codec": "mpeg4", "b_frames": 2},
    "h264.avi": {"b_frames": 2},
    "mjpeg.avi": {"codec": "mjpeg", "pix_fmt": "yuvj422p"},
    "plain.mkv": {"b_frames": 2},
    "late-start.mkv": {"muxer_options": {"output_ts_offset": "100"}},
    "no-duration.mkv": {"muxer_options": {"live": "1"}},
    "odd-size.webm": {"codec": "libvpx-vp9", "size": (97, 65), "options": {"deadline": "realtime"}},
    "windows.asf": {"codec": "wmv2"},
    "flash.flv": {"b_frames": 2},
    "12:30 гейт №1 %d.mp4": {},
}


@pytest.mark.parametrize("name", KINDS)
def test_every_kind_of_file_has_true_times_from_any_start(tmp_path, name):
    video = Video(make_clip(tmp_path / name, **KINDS[name]))
    assert (video.frame_count, video.rate, video.duration_s) == (50, 25, pytest.approx(2, abs=0.01))
    assert seen(video) == steady(range(50))
    for number in (1, 9, 10, 18, 19, 20, 33, 49, 50):
        assert seen(video, number / 25) == steady(range(number, 50))


@pytest.mark.parametrize("name", ["clip.mp4", "clip.mkv", "clip.ts"])
def test_variable_rate(tmp_path, name):
    times = [number * 0.04 for number in range(25)] + [1 + number * 0.2 for number in range(25)]
    video = Video(make_clip(tmp_path / name, times=times))
    truth = [(round(t, 3), number) for number, t in enumerate(times)]
    assert (video.frame_count, truth[25]) == (50, (1.0, 25))
    assert seen(video) == truth
    assert seen(video, 1.0) == truth[25:]


def test_the_rate_can_be_set_only_where_there_are_no_timestamps(tmp_path):
    raw = Video(make_clip(tmp_path / "clip.h264", b_frames=2), rate=10)
    assert (raw.duration_s, seen(raw, 2.5)) == (5, steady(range(25, 50), rate=10))
    assert Video(make_clip(tmp_path / "clip.mp4"), rate=10).duration_s == 2


def two_parts(folder, first_s, second_s, **second):
    parts = [
        make_clip(
            folder / f"{first}.ts", 20, first=first, muxer_options={"output_ts_offset": str(at)}, **more
        )
        for first, at, more in ((0, first_s, {}), (20, second_s, second))
    ]
    return Video(joined(folder / "both.ts", *parts))


def seen_without_the_seam(video):
    """FFmpeg marks the last packets before a break in a transport stream as damaged."""
    return [(t, number) for t, number in seen(video) if number not in (18, 19)]


@pytest.mark.parametrize(("first_s", "second_s"), [(10, 10), (5000, 1), (1, 50_000)])
def test_a_clock_that_is_reset_goes_on_without_a_break(tmp_path, first_s, second_s):
    video = two_parts(tmp_path, first_s, second_s)
    assert video.duration_s == pytest.approx(1.6)
    assert seen_without_the_seam(video) == steady([*range(18), *range(20, 40)])
    assert seen(video, 1.2) == steady(range(30, 40))


def test_a_pause_in_recording_stays_a_gap(tmp_path):
    video = two_parts(tmp_path, 10, 70)
    assert video.duration_s == pytest.approx(60.8)
    assert seen(video, 30) == [(round(60 + index / 25, 3), 20 + index) for index in range(20)]


def test_frames_keep_the_first_size_when_the_stream_changes_it(tmp_path):
    video = two_parts(tmp_path, 10, 10.8, size=(192, 128))
    assert {(frame.size, frame.bgr().shape) for frame in video.frames()} == {((96, 64), (64, 96, 3))}
    assert seen_without_the_seam(video) == steady([*range(18), *range(20, 40)])


def test_a_known_extent_is_not_measured_again(tmp_path):
    assert Video(make_clip(tmp_path / "clip.ts"), extent=Extent(9.0, 225)).frame_count == 225


@pytest.mark.parametrize(
    ("name", "size", "pixel_ratio", "duration_s", "first_t", "frames"),
    [
        ("BA_MW_D.264", (176, 144), 1, 4, 0, 100),
        ("clip.mp4", (320, 240), 1, 10, 0, 10),
        ("entry24-segment3.ts", (1280, 720), 1, 4, 0, 100),
        ("girlshy.h265", (316, 240), 1.004, 3, 0, 75),
        ("no-initial-keyframe.ts", (640, 352), 0.978, 2.635, 2.136, 15),
        ("sar_2x1.mp4", (640, 360), 2, 5, 0, 150),
        ("sideways movie.mov", (480, 640), 1, 1.017, 0, 25),
        ("video_0.mov", (568, 320), 1, 0.1, 0, 3),
        ("video_90.mov", (320, 568), 1, 0.1, 0, 3),
    ],
)
def test_real_files(shared_data, name, size, pixel_ratio, duration_s, first_t, frames):
    video = Video(shared_data / "containers" / name)
    times = [frame.t for frame in video.frames()]
    assert (video.size, len(times)) == (size, frames)
    found = (video.pixel_ratio, video.duration_s, times[0])
    assert found == pytest.approx((pixel_ratio, duration_s, first_t), abs=0.001)
    late = next(video.frames(times[-2]))
    assert (late.t, late.bgr().shape) == (times[-2], (*size[::-1], 3))


def test_frames_with_muddled_stamps_are_all_read(shared_data):
    times = [frame.t for frame in Video(shared_data / "ordinary_crowds" / "marathon.mp4").frames()]
    assert len(set(times)) == 144
    assert times == sorted(times)
