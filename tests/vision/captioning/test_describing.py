import numpy as np
import pytest

from vision.captioning import lexicon
from vision.captioning.describing import describe, sure_part
from vision.captioning.scene import Scene, contradiction
from vision.captioning.steering import Steering
from vision.captioning.words import sentence_of, words_of
from vision.kinds.roles import Role
from vision.starter.models import STARTERS
from vision.video import Video

GUESSES = lexicon.GUESSES.union(*lexicon.STAND_INS.values())


@pytest.fixture(scope="module")
def starter():
    return STARTERS[Role.CAPTIONER].load()


@pytest.mark.parametrize(
    ("caption", "scene", "fits"),
    [
        ("People wait on a platform", Scene(0.1), False),
        ("An empty platform", Scene(0.1), True),
        ("An empty platform", Scene(12), False),
        ("A man on a platform", Scene(40), False),
        ("A man on a platform", Scene(1.2), True),
        ("A man and a woman", Scene(2), True),
        ("Four people", Scene(9), False),
        ("Four people", Scene(4.3), True),
        ("A crowd of people", Scene(5), False),
        ("A group of people", Scene(1), False),
        ("A crowd is running", Scene(40, 0.5), False),
        ("A crowd is standing", Scene(40, 0.5), False),
        ("A crowd is walking", Scene(40, 0.5), True),
        ("A crowd is walking", Scene(40, 0.5, "dispersal"), False),
        ("People are standing", Scene(4, 0.1, "fight"), False),
        ("People are fighting", Scene(4, 0.1, "fight"), True),
    ],
)
def test_contradictions(caption, scene, fits):
    assert (contradiction(words_of(caption), scene) == "") == fits


@pytest.mark.parametrize(
    ("caption", "kept"),
    [
        ("people walk down a street", "people walk down a street"),
        ("people walk down a street in the ?snow", "people walk down a street"),
        ("people are standing in front of a ?white building", "people are standing"),
        ("a crowd of people run through a crowd", "a crowd of people run"),
        ("a ?dog runs on the grass", ""),
    ],
)
def test_a_caption_is_cut_before_the_phrase_of_its_first_unsure_word(caption, kept):
    words = caption.split()
    assert (
        sure_part([word.lstrip("?") for word in words], ["?" not in word for word in words]) == kept.split()
    )


def test_words_keep_their_script_and_lose_their_punctuation():
    words = words_of("A dog’s T-shirt , (red) -- भीड़!")  # noqa: RUF001
    assert words == ["a", "dog", "'s", "t-shirt", "red", "भीड़"]
    assert sentence_of(words[:4]) == "A dog's t-shirt."


def test_black_may_be_said_of_a_coat_but_not_of_a_person(starter):
    size = len(starter.vocabulary)
    steering = Steering(starter, np.ones(size), Scene(1), neutral=True)
    after_black, after_a = steering(np.ones((1, 2, size)), np.array([starter.numbers(["black", "a"])]))[0]
    assert (after_black[starter.numbers(["coat", "person", "man"])] > 0).tolist() == [True, False, False]
    assert after_a[starter.numbers(["person"])] > 10
    assert not after_a[starter.numbers(GUESSES)].any()


def test_the_starter_says_what_was_measured_and_only_what_it_sees(starter, shared_data):
    lawn, hall = (next(Video(shared_data / f"dispersal/umn_{n}.mp4").frames(4)).bgr() for n in (1, 5))
    assert {"walking", "grass"} <= set(words_of(describe(starter, lawn, Scene(10, 0.5)).text))
    assert describe(starter, hall, Scene(10, 2, "dispersal")).text.endswith(" running.")
    scramble = next(Video(shared_data / "dispersal/umn_1.mp4").frames(18)).bgr()
    assert "play" not in describe(starter, scramble, Scene(9, 2, "fight")).text
    assert describe(starter, lawn, Scene(0, 0)).text == ""
