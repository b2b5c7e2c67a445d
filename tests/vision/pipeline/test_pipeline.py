"""The starter model and both stages, on a simulated clip whose truth is known."""

import io
import json
import math
from dataclasses import astuple, replace

import numpy as np
import pytest

from vision.boxes import BODY, feet
from vision.counting.fusion import NO_BODY
from vision.pipeline.interpret import Interpreter
from vision.pipeline.models import Models
from vision.pipeline.perceive import perceive
from vision.pipeline.percepts import pack, unpack
from vision.pipeline.scene import Scene
from vision.simulation.demo import write_demo
from vision.starter.models import STARTERS
from vision.video import Video

LEFT, RIGHT = [(0, 0), (0.5, 0), (0.5, 1), (0, 1)], [(0.5, 0), (1, 0), (1, 1), (0.5, 1)]
WHOLE = [(0, 0), (1, 0), (1, 1), (0, 1)]


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    path = tmp_path_factory.mktemp("pipeline") / "demo.mp4"
    return write_demo(path, short=True, seed=1234), Video(path)


@pytest.fixture(scope="module")
def percepts(clip):
    return list(perceive(clip[1], Models(STARTERS)))


def read(percepts, scene=None):
    return list(map(Interpreter(scene or Scene()).step, percepts))


def assert_same(left, right):
    np.testing.assert_equal([astuple(each) for each in left], [astuple(each) for each in right])


def test_counts_zones_crossings_and_the_dispersal_match_the_truth(clip, percepts):
    truth = clip[0]
    readings = read(percepts, Scene(lines={3: truth.line}, zones={1: RIGHT, 2: WHOLE}))
    on_right = [(feet(truth.crowd.truth(r.t)[1].parts_xyxy[:, BODY])[:, 0] > 352).sum() for r in readings]
    assert np.mean([abs(r.count - truth.count_at(r.t)) for r in readings]) < 1
    assert np.abs(np.subtract([r.zone_counts[1] for r in readings], on_right)).mean() < 0.7
    assert [r.zone_counts[2] for r in readings] == pytest.approx([r.count for r in readings], abs=1e-4)
    assert readings[-1].count < 0.5
    ways = [crossing.direction for r in readings for crossing in r.crossings]
    assert (ways.count("in"), ways.count("out")) == truth.crossings
    (raised,) = {one.raised for r in readings for one in r.incidents if one.level == "normal"}
    assert 0 < raised - truth.dispersal_s < 1.5


def test_people_with_no_box_are_still_counted_across_a_line(clip, percepts):
    def unboxed(percept):
        people = replace(percept.people, bodies=np.full_like(percept.people.bodies, NO_BODY))
        return replace(
            percept, boxes=percept.boxes[:0], box_velocities=percept.box_velocities[:0], people=people
        )

    ways = [
        found.direction
        for r in read(map(unboxed, percepts), Scene({3: clip[0].line}))
        for found in r.crossings
    ]
    assert ways
    assert (ways.count("in"), ways.count("out")) == pytest.approx(clip[0].crossings, abs=1)


def test_an_ignored_area_hides_its_people_from_everything(percepts):
    both, left = read(percepts)[20], read(percepts, Scene(ignored=[RIGHT, RIGHT]))[20]
    right = read(percepts, Scene(ignored=[LEFT]))[20]
    assert min(left.count, right.count) > 2
    assert left.count + right.count == pytest.approx(both.count)
    assert max(track.xyxy[0] for track in left.tracks) < 352
    assert not left.heat[:, left.heat.shape[1] // 2 + 1 :].any()
    assert not any(r.incidents or r.count for r in read(percepts, Scene(ignored=[WHOLE])))


def test_stored_percepts_come_back_unchanged(percepts):
    assert_same(unpack(pack(percepts)), percepts)
    assert unpack(pack([])) == []


def test_percepts_of_the_first_format_are_read_and_interpreted(percepts):
    arrays = dict(np.load(io.BytesIO(pack(percepts))))
    first = {name: arrays[name] for name in arrays.keys() - {"more_lengths", "picture", "sketch", "fight"}}
    np.savez(file := io.BytesIO(), **first | {"format": 1})
    readings = read(unpack(file.getvalue()))
    assert [r.count for r in readings] == [r.count for r in read(percepts)]
    assert {one.sign.kind for r in readings for one in r.incidents} == {"dispersal"}


def test_a_recording_cut_in_two_gives_the_readings_of_the_whole(clip, percepts):
    scene = Scene(lines={3: clip[0].line})
    interpreter, whole = Interpreter(scene), read(percepts, scene)
    parts = [interpreter.step(percept) for percept in percepts[:45]]
    interpreter.go_on(9)
    parts += [interpreter.step(replace(percept, t=percept.t - 9)) for percept in percepts[45:]]
    assert [r.count for r in parts] == pytest.approx([r.count for r in whole])
    assert [len(r.crossings) for r in parts] == [len(r.crossings) for r in whole]
    in_parts, in_whole = ([one for r in both for one in r.incidents][-1] for both in (parts, whole))
    assert (in_parts.start, in_parts.end) == pytest.approx((in_whole.start - 9, in_whole.end - 9))
    assert in_parts.start < 0 < in_parts.end


def test_classified_flow_counts_someone_in_view_at_the_seam_once(percepts):
    class AllIn:
        def direction(self, trajectory):
            return "in"

    def flow(*recordings):
        interpreter, tracks = Interpreter(Scene(), classifier=AllIn()), []
        for recording in recordings:
            tracks += [passed.track for percept in recording for passed in interpreter.step(percept).flow]
            tracks += [passed.track for passed in interpreter.finish()]
        return sorted(tracks)

    assert len(flow(percepts)) > 7
    assert flow(percepts[:10], percepts[10:20], percepts[20:]) == flow(percepts)


def test_a_fight_is_raised_where_it_is_seen_unless_that_is_ignored(percepts):
    where = [0.6, 0.2, 0.9, 0.7]
    fighting = [replace(p, fight=(0.99 if 2 <= p.t < 5 else 0.01, *where)) for p in percepts[:35]]
    *_, last = (one for r in read(fighting) for one in r.incidents if one.level == "normal")
    assert (last.sign.kind, last.sign.where, last.confidence) == ("fight", where, 0.99)
    assert (last.start, last.end) == pytest.approx((1.8, 4.8))
    assert not any(r.incidents or r.series["fight"] for r in read(fighting, Scene(ignored=[RIGHT])))


def test_a_crowd_in_flight_starts_no_fight_and_ends_none(percepts):
    def incidents(from_s):
        scored = [replace(p, fight=(0.9 * (p.t > from_s), 0, 0, 1, 1)) for p in percepts]
        return [one for r in read(scored) for one in r.incidents if one.level == "normal"]

    *_, flight = incidents(math.inf)
    for from_s, kinds in ((flight.raised, {"dispersal"}), (0, {"dispersal", "fight"})):
        assert {one.sign.kind for one in incidents(from_s) if flight.raised < one.end <= flight.end} == kinds


def test_perceiving_from_a_whole_second_gives_the_same_percepts(clip, percepts):
    assert_same(list(perceive(clip[1], Models(STARTERS), start_s=9)), [p for p in percepts if p.t >= 9])


def test_saving_the_state_after_every_sample_changes_nothing(clip, percepts):
    scene, state, readings = Scene(lines={3: clip[0].line}), None, []
    for percept in percepts:
        interpreter = Interpreter(scene, state)
        readings.append(interpreter.step(percept))
        state = json.loads(json.dumps(interpreter.state(), allow_nan=False))
    assert_same(readings, read(percepts, scene))


def test_a_gap_is_marked_and_no_track_crosses_it(percepts):
    readings = read(percepts[:10] + percepts[17:30])
    assert [r.t for r in readings if r.after_gap] == [percepts[17].t]
    assert readings[-1].tracks
    assert not {track.id for track in readings[9].tracks} & {track.id for track in readings[-1].tracks}


def test_the_state_stays_bounded(percepts):
    interpreter, lengths = Interpreter(Scene()), []
    for turn in range(12):
        for percept in percepts[:35]:
            interpreter.step(replace(percept, t=percept.t + 7 * turn))
        lengths.append(len(json.dumps(interpreter.state())))
    assert lengths[-1] < 1.2 * lengths[5]
