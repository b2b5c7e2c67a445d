import pytest

from annotation.clips.classes import Classes, checked_map
from annotation.clips.layout import place
from vision.errors import BadInput


def placed(*paths, title="set", table=None, given=()):
    found, _ = place(title, paths, {"list.csv": table} if table else {}, Classes(checked_map(given)))
    return [(one.target, one.group, one.split) for one in found.values()]


@pytest.mark.parametrize(
    ("fight", "calm"),
    [
        ("fight", "noFight"),
        ("movies/Violence", "movies/NonViolence"),
        ("FIGHTS", "Not a fight"),
        ("Fights/1_violent clips", "Fights/0_non-violent clips"),
        ("Fights/yes", "Fights/no"),
        ("1", "0"),
        ("surveillance_fights/Fighting", "surveillance_fights/Normal_Videos"),
    ],
)
def test_classes_as_people_spell_them(fight, calm):
    assert placed(f"{fight}/a.mp4", f"{calm}/a.mp4") == [("fight", "", ""), ("calm", "", "")]


def test_other_folders_give_splits_and_sources():
    paths = (
        "Train/fight/Gate 2/a.mp4",
        "Train/calm/gate 2/b.mp4",
        "valid/Hall/calm/c.mp4",
        "test/fight/0/d.mp4",
    )
    assert placed(*paths) == [
        ("fight", "Gate 2", "train"),
        ("calm", "Gate 2", "train"),
        ("calm", "Hall", "val"),
        ("fight", "0", "test"),
    ]


def test_numbered_sources_are_not_classes():
    paths = "fight/0/a.mp4", "fight/1/a.mp4", "calm/0/a.mp4", "calm/1/a.mp4"
    assert [one[:2] for one in placed(*paths)] == [
        ("fight", "0"),
        ("fight", "1"),
        ("calm", "0"),
        ("calm", "1"),
    ]


def test_loose_clips_take_their_own_folders_class_or_none():
    assert placed("a.mp4", title="ordinary_crowds") == [("calm", "", "")]
    assert placed("a.mp4", title="Monday") == [("unlabelled", "", "")]
    assert placed("a.mp4", "calm/b.mp4", title="Fights")[0] == ("unlabelled", "", "")


def test_an_unknown_class_is_named_and_can_be_mapped():
    with pytest.raises(BadInput, match="“Rangelei”"):
        placed("Rangelei/a.mp4", "calm/b.mp4")
    assert placed("Rangelei/a.mp4", "calm/b.mp4", given=[("rangelei", "Fight")])[0][0] == "fight"
    with pytest.raises(BadInput, match="one of: fight, calm"):
        checked_map([("Rangelei", "body")])


def test_a_table_gives_class_source_and_split():
    table = (
        "Clips\n\nFile Name;Violent;Source URL;Split\nA.MP4;TRUE;https://x/A;Testing\nb;0.0;https://x/a;\n"
    )
    assert placed("x/a.mp4", "x/b.mp4", table=table) == [
        ("fight", "https://x/A", "test"),
        ("calm", "https://x/a", ""),
    ]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("path,fight\nfight/a.mp4,0", "row 2 calls fight/a.mp4 “0”, but it lies in the folder “fight”"),
        ("path,source\na.mp4,x\na.mp4,y", "row 3 gives fight/a.mp4 another source than list.csv, row 2"),
        ("path,source\nz.mp4,x", "No row of list.csv names one"),
        ("path,fight\na.mp4,perhaps", "“perhaps”"),
        ("path,size\na.mp4,3", "no header row"),
    ],
)
def test_a_table_that_cannot_be_followed_says_why(table, cause):
    with pytest.raises(BadInput, match=cause):
        placed("fight/a.mp4", table=table)
