from collections import Counter

import numpy as np
import pytest
from PIL import Image

from annotation.models import Dataset, Frame
from annotation.rows import Row
from footage.cameras import camera_named
from footage.models import Camera, Site
from tests.training.snapshots.making import add, frame, picture, series
from training.snapshots import planning
from training.snapshots.members import Member
from training.snapshots.selection import Selection
from training.snapshots.splitting import assign_folds, set_aside
from vision.errors import BadInput
from vision.kinds.roles import Material

pytestmark = pytest.mark.django_db


def plan(*datasets, **selection):
    return planning.plan(datasets, Material.PEOPLE, Selection(**selection))


def names(made, part):
    return [member.row.name.removesuffix(".png") for member in made.of(part)]


def members(*sources):
    """Each source is a string of its rows' classes."""
    return [
        Member(Row(0, "", "", "", None, group=f"video {number}", stratum=stratum), "Clips")
        for number, source in enumerate(sources)
        for stratum in source
    ]


@pytest.mark.parametrize("group", ["", "one recording"])
def test_twenty_frames_of_one_source_are_split_into_blocks_of_time(group):
    made = plan(add("Gate", series("a", 20, group=group)))
    assert (names(made, "val"), names(made, "test")) == (["a-16", "a-17"], ["a-18", "a-19"])
    assert made.counts["train"] == 16


def test_many_recordings_are_held_out_whole_and_alike_beside_another_dataset():
    gate = add("Gate", [one for number in range(10) for one in series(f"r{number}", 3, group=f"r{number}")])
    made = plan(gate)
    parts = {(member.row.group, member.part) for member in made.members}
    assert Counter(part for _, part in parts) == {"train": 8, "val": 1, "test": 1}
    together = plan(add("Hall", series("h", 10)), gate)
    assert names(together, "test") == ["h-09", *names(made, "test")]


@pytest.mark.parametrize(("count", "sizes"), [(1, (1, 0, 0)), (2, (2, 0, 0)), (3, (2, 0, 1)), (5, (3, 1, 1))])
def test_a_tiny_dataset_still_trains(count, sizes):
    assert tuple(plan(add("Gate", series("a", count))).counts.values()) == sizes


@pytest.mark.parametrize("by", ["camera", "site"])
def test_a_whole_camera_or_site_is_held_out_across_datasets(by):
    sites = [Site.objects.create(name=name, time_zone="UTC") for name in "NS"]
    cameras = [Camera.objects.create(name="Gate", site=site) for site in sites]
    datasets = [
        add(day, [one for at in cameras for one in series(f"{day}{at.pk}", 4, camera=at)]) for day in "AB"
    ]
    made = plan(*datasets, hold_out=by)
    tested = {member.row.site for member in made.of("test")}
    assert (len(tested), made.counts["test"]) == (1, 8)
    assert not tested & {member.row.site for member in made.of("train", "val")}


def test_holding_out_by_camera_says_what_it_lacks():
    with pytest.raises(BadInput, match="4 of 4 have none, such as “a-00"):
        plan(add("Unknown", series("a", 4)), hold_out="camera")
    with pytest.raises(BadInput, match="needs 2 cameras or more, and these labels come from 1"):
        plan(add("One", series("b", 4, camera=camera_named("Gate"))), hold_out="camera")


def test_marks_are_honoured_and_validation_comes_from_the_training_part():
    made = plan(add("Mall", series("a", 10, split="train") + series("b", 5, split="test")))
    assert (names(made, "val"), made.counts["test"]) == (["a-09"], 5)
    made = plan(add("Mall", series("c", 2, split="val")))
    assert (names(made, "val"), made.counts["train"]) == (["c-00", "c-01"], 10)


def test_a_set_marked_all_for_training_gives_up_a_test_part_only_if_there_is_no_other():
    marked = add("Marked", series("a", 10, split="train"))
    assert names(plan(marked), "test") == ["a-09"]
    assert names(plan(marked, add("Tests", series("b", 1, split="test"))), "test") == ["b-00"]
    assert plan(marked, test_share=0, validation_share=0).counts == {"train": 10, "val": 0, "test": 0}


def test_only_accepted_labels_are_used_unless_asked_and_a_models_never_score():
    dataset = add("Gate", series("a", 3, split="train") + series("t", 1, split="test"))
    add("Gate", series("empty", 1), people=0)
    add("Gate", series("m", 2) + series("mt", 1, split="test"), model="a detector")
    for name, state in (("a-01.png", "submitted"), ("a-02.png", "returned")):
        dataset.frames.filter(name=name).update(state=state)
    options = {"validation_share": 0}
    made = plan(dataset, **options)
    assert names(made, "train") == ["a-00", "empty-00"]
    assert "1 frame waiting for review" in " ".join(made.notes)
    assert "a-01" in names(plan(dataset, unreviewed=True, **options), "train")
    made = plan(dataset, model_labelled=True, **options)
    assert (names(made, "train"), names(made, "test")) == (["a-00", "empty-00", "m-00", "m-01"], ["t-00"])


def test_a_dataset_with_nothing_to_use_says_what_to_do():
    with pytest.raises(BadInput, match=r"“Empty” has no accepted labels to use\. Label some"):
        plan(Dataset.objects.create(name="Empty"))
    waiting = add("Waiting", series("a", 2))
    waiting.frames.update(state=Frame.State.SUBMITTED)
    with pytest.raises(BadInput, match=r"only 2 frames waiting for review \(have them accepted"):
        plan(waiting)
    with pytest.raises(BadInput, match="clips"):
        plan(Dataset.objects.create(name="Fights", holds="clips"))


def test_a_frame_too_small_to_read_is_left_out():
    made = plan(add("Gate", [*series("a", 2), frame("sliver.png", width=32, height=15)]))
    assert names(made, "train") == ["a-00", "a-01"]
    assert "1 frame that cannot be used, as a side is under 16 pixels" in made.notes[0]


def test_copies_of_a_test_still_are_left_out_of_training():
    scene = picture("scene").resize((320, 240), Image.Resampling.BICUBIC)
    again = scene.resize((200, 150)).point(lambda grey: grey * 0.8 + 20)
    tests = [frame("exact.png", picture("x"), split="test"), frame("scene.png", scene, split="test")]
    others = [frame("twin.png", picture("x")), frame("again.png", again), frame("other.png")]
    made = plan(add("Web", tests + others), validation_share=0)
    assert names(made, "train") == ["other"]
    assert all(pair in made.notes[-1] for pair in ("twin.png = exact.png", "again.png = scene.png"))


def test_frames_of_a_fixed_camera_are_no_copies_of_each_other():
    def view(number):
        pixels = np.array(picture("hall"))
        pixels[5:7, number] = 0
        return Image.fromarray(pixels)

    frames = [frame(f"{n:02}.png", view(n), split="test" if n > 7 else "train") for n in range(12)]
    assert len(plan(add("Mall", frames)).members) == 12


def test_another_dataset_gives_nothing_from_within_a_held_out_block():
    dense = [frame(f"b-{t}.png", group="clip", source_s=t, split="train") for t in (3.5, 18.5)]
    made = plan(add("A", series("a", 20, group="clip")), add("B", dense), validation_share=0)
    assert [name for name in names(made, "train") if name.startswith("b")] == ["b-3.5"]


def test_what_measures_a_camera_is_never_trained_on_whatever_its_marks_or_dataset():
    held_out = add("Held out", series("a", 3, split="train"), held_out=True)
    assert plan(held_out).counts == {"train": 0, "val": 0, "test": 3}
    made = plan(add("Other", series("a", 5)), test_share=0)
    assert names(made, "train") == ["a-03", "a-04"]


def test_each_class_gets_its_share_in_whole_sources():
    rows = members(*["ff"] * 10, *["cc"] * 30)
    chosen, _ = set_aside(rows, 0.1)
    assert Counter(member.row.stratum for member in chosen) == {"f": 2, "c": 6}
    assert len({member.source for member in chosen}) == 4


def test_folds_keep_sources_whole_and_classes_even():
    rows = members("ffff", "cccc", *["ff", "cc", "fc"] * 4, *"fcfcfcfc")
    assign_folds(rows, 5, "auto")
    assert len({(member.source, member.fold) for member in rows}) == 22
    assert set(Counter((member.fold, member.row.stratum) for member in rows).values()) <= {3, 4, 5}


def test_folds_of_one_source_are_blocks_of_time():
    rows = members("f" * 9)
    assign_folds(rows, 3, "auto")
    assert [len({member.fold for member in rows[at : at + 3]}) for at in (0, 3, 6)] == [1, 1, 1]
    with pytest.raises(BadInput, match="too few for 3 folds"):
        assign_folds(members("ff"), 3, "auto")
