import av
import numpy as np
import pytest

from tests.vision.video.clips import cut_off, make_clip, number_in, numbered, packet_spans, seen, steady, wipe
from vision.errors import BadInput
from vision.video import Video

INDEX_FIRST = {"muxer_options": {"movflags": "faststart"}}


def error_of(frame):
    return np.abs(frame.bgr((96, 64)).astype(int) - numbered(round(frame.t * 25))).mean()


@pytest.mark.parametrize(
    ("name", "how"),
    [
        ("clip.mp4", {}),
        ("b-frames.mp4", {"b_frames": 2}),
        ("h265.mp4", {"codec": "libx265", "b_frames": 2}),
        ("clip.ts", {}),
        ("h265.ts", {"codec": "libx265"}),
        ("clip.mkv", {"muxer_options": {"cluster_time_limit": "390"}}),
        ("clip.avi", {"codec": "mpeg4", "options": {"sc_threshold": "1000000000"}}),
        ("h264.avi", {"b_frames": 2}),
        ("threaded.mp4", {"size": (1312, 736), "options": {"preset": "ultrafast"}}),
    ],
)
def test_a_damaged_stretch_is_absent_and_later_times_stay_true(tmp_path, name, how):
    video = Video(wipe(make_clip(tmp_path / name, **how), 14, 25))
    frames = list(video.frames())
    numbers = [number_in(frame.grey((96, 64))) for frame in frames]
    assert [(round(frame.t, 3), number) for frame, number in zip(frames, numbers, strict=True)] == steady(
        numbers
    )
    assert {*range(11), *range(30, 50)} <= set(numbers)
    assert not set(range(17, 27)) & set(numbers)
    assert sum(error_of(frame) > 15 for frame in frames) <= 1
    assert video.duration_s == pytest.approx(2, abs=0.01)
    assert [frame.t for frame in video.frames(0.8)] == [frame.t for frame in frames if frame.t >= 0.8]


@pytest.mark.parametrize(
    ("name", "how", "duration_s"),
    [
        ("clip.mp4", INDEX_FIRST, 2),
        ("clip.mkv", {}, 2),
        ("clip.avi", {}, 2),
        ("clip.ts", {}, 1),
        ("clip.h264", {}, 1),
    ],
)
def test_a_cut_off_file_is_read_to_the_cut_and_keeps_any_length_it_declares(tmp_path, name, how, duration_s):
    video = Video(cut_off(make_clip(tmp_path / name, **how), 25))
    assert seen(video)[:24] == steady(range(24))
    assert len(seen(video)) <= 26
    assert video.duration_s == pytest.approx(duration_s, abs=0.05)
    assert seen(video, 1.5) == []


def test_a_damaged_start_is_a_gap(tmp_path):
    assert seen(Video(wipe(make_clip(tmp_path / "clip.mp4"), 0, 3))) == steady(range(10, 50))


def test_a_stream_that_starts_between_keyframes_gives_no_grey_pictures(tmp_path):
    path = make_clip(tmp_path / "clip.ts", codec="mpeg2video", options={"sc_threshold": "1000000000"})
    spans, data = packet_spans(path), path.read_bytes()
    path.write_bytes(data[: spans[0][0]] + data[spans[4][0] :])
    assert seen(Video(path)) == [(round((number - 4) / 25, 3), number) for number in range(10, 50)]


def test_one_wild_timestamp_moves_nothing(tmp_path):
    path = make_clip(tmp_path / "clip.ts")
    data = bytearray(path.read_bytes())
    data[data.index(b"\0\0\1\xe0", packet_spans(path)[15][0]) + 10] ^= 0x08  # A high bit of its PTS.
    path.write_bytes(data)
    video = Video(path)
    assert (video.duration_s, seen(video)) == (pytest.approx(2, abs=0.01), steady(range(50)))


@pytest.mark.parametrize("name", ["clip.mp4", "clip.mkv", "clip.avi", "clip.ts", "clip.h264", "clip.flv"])
def test_random_damage_gives_ordered_frames_or_a_refusal(tmp_path, name):
    path = make_clip(tmp_path / name, b_frames=2)
    whole, random, opened = np.fromfile(path, np.uint8), np.random.default_rng(1), 0
    for _ in range(15):
        data = whole.copy()
        data[random.integers(len(data), size=12)] = random.integers(256, size=12)
        data.tofile(path)
        try:
            video = Video(path)
        except BadInput:
            continue
        opened += 1
        for start_s in (0, 1):
            times = [t for t, _ in seen(video, start_s)]
            assert times == sorted(times)
            assert all(start_s <= t <= video.duration_s for t in times)
    assert opened >= 5


@pytest.mark.parametrize("name", ["clip.ts", "clip.mkv"])
@pytest.mark.parametrize(
    "options", [{}, {"x264-params": "scenecut=0:cqm4=" + ",".join(map(str, range(6, 22)))}]
)
def test_frames_predicted_from_a_missing_one_are_absent(tmp_path, name, options):
    whole = make_clip(tmp_path / f"whole-{name}", options=options)
    with av.open(str(whole)) as source, av.open(str(tmp_path / name), "w") as output:
        stream = output.add_stream_from_template(source.streams.video[0])
        for number, packet in enumerate(source.demux()):
            if packet.size and number != 14:
                packet.stream = stream
                output.mux(packet)
    assert seen(Video(tmp_path / name)) == steady([*range(14), *range(20, 50)])
