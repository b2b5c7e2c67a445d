import pytest

from tests.vision.video.clips import make_clip, number_in, wipe
from vision.frames.seeking import FrameIndex
from vision.video import Video
from vision.video.decode import Decoder


def found(index, numbers):
    return [(number, number_in(frame.grey())) for number, frame in index.frames(numbers)]


@pytest.mark.parametrize("b_frames", [0, 2])
@pytest.mark.parametrize("suffix", ["mp4", "mkv", "ts", "avi", "h264"])
def test_each_number_gives_its_own_picture(tmp_path, suffix, b_frames):
    index = FrameIndex(Video(make_clip(tmp_path / f"clip.{suffix}", 120, b_frames=b_frames)))
    for numbers in ([0, 1, 2, 37, 38, 70, 119], [60], [59, 100]):
        assert found(index, numbers) == [(number, number) for number in numbers]


def test_steps_and_moments_go_by_true_time(tmp_path):
    times = [n * 0.04 for n in range(25)] + [1 + n * 0.2 for n in range(25)]
    index = FrameIndex(Video(make_clip(tmp_path / "clip.mp4", times=times)))
    assert index.every(1) == [0, 25, 30, 35, 40, 45]
    assert [index.shown_at(t) for t in (0, 0.999, 1.0, 1.19, 1.2, 99)] == [0, 24, 25, 25, 26, 49]
    assert index.about_every(1) == [0, 25, 30, 35, 40, 45]
    assert index.about_every(2.1) == [0, 40, 41]


def test_frames_far_apart_are_reached_without_decoding_those_between(tmp_path, monkeypatch):
    index, decoded, decode = FrameIndex(Video(make_clip(tmp_path / "clip.mp4", 250))), [], Decoder._decode
    monkeypatch.setattr(Decoder, "_decode", lambda *given: decoded.append(1) or decode(*given))
    assert found(index, [3, 103, 200]) == [(3, 3), (103, 103), (200, 200)]
    assert len(decoded) < 25


def test_the_next_sound_frame_stands_in_once_for_damaged_ones(tmp_path):
    index = FrameIndex(Video(wipe(make_clip(tmp_path / "clip.mp4"), 12, 15)))
    assert found(index, [5, 14, 16, 30]) == [(5, 5), (20, 20), (30, 30)]


def test_numbers_agree_with_decoding_everything_in_real_files(shared_data):
    for path in (shared_data / "containers").iterdir():
        index = FrameIndex(Video(path))
        in_order = {index.shown_at(frame.t): frame.t for frame in index.video.frames()}
        wanted = sorted(in_order)[3 :: len(in_order) // 3]
        assert {n: frame.t for n, frame in index.frames(wanted)} == {n: in_order[n] for n in wanted}, (
            path.name
        )
