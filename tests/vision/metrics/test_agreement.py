import pytest

from vision.labels import clean, to_people
from vision.metrics.agreement import agreement

LEFT = {"body": [100, 100, 160, 300], "head": [115, 100, 145, 132]}
RIGHT = {"body": [400, 100, 460, 300], "head": [415, 100, 445, 132]}
LEFT_BODY = {"body": LEFT["body"]}
HALF_BODY = {**LEFT, "body": [100, 100, 160, 190]}


def people(*found, ignored=()):
    return to_people(clean({"people": list(found), "ignored": list(ignored)}, (704, 576)), 30)


@pytest.mark.parametrize(
    ("first", "second", "between_equals", "against_answer"),
    [
        (people(), people(), 1, 1),
        (people(LEFT, RIGHT), people(RIGHT, LEFT), 1, 1),
        (people(LEFT), people(), 0, 0),
        (people(), people(LEFT), 0, 0),
        (people(LEFT), people(RIGHT), 0, 0),
        (people(LEFT, RIGHT), people(LEFT), 6 / 9, 6 / 9),
        (people(LEFT), people(LEFT, LEFT), 6 / 9, 6 / 9),
        (people(LEFT), people(HALF_BODY), 4 / 6, 4 / 6),
        (people(LEFT), people(LEFT_BODY), 4 / 5, 4 / 5),
        (people(LEFT_BODY), people(LEFT), 4 / 5, 1),
        (people(LEFT, ignored=[[300, 0, 704, 576]]), people(LEFT, RIGHT), 6 / 9, 1),
        (people(LEFT, RIGHT), people(LEFT, ignored=[[300, 0, 704, 576]]), 6 / 9, 6 / 9),
        (people({"point": [50, 50]}), people({"point": [53, 52]}), 1, 1),
    ],
)
def test_agreement(first, second, between_equals, against_answer):
    assert agreement(first, second) == agreement(second, first) == pytest.approx(between_equals)
    assert agreement(first, second, first_is_answer=True) == pytest.approx(against_answer)
