import pytest

LINE = [[0.5, 0], [0.5, 1]]
SQUARE = [[0.1, 0.1], [0.4, 0.1], [0.4, 0.4], [0.1, 0.4]]


@pytest.fixture
def save(manager, camera):
    return lambda **scene: manager.patch(f"/api/cameras/{camera.pk}/scene/", scene, format="json")


def test_shapes_keep_their_ids_and_only_moving_them_is_announced(save, camera, sent):
    scene = save(
        lines=[{"points": LINE}, {"name": " line  1 ", "points": LINE}], zones=[{"points": SQUARE}]
    ).json()
    assert [line["name"] for line in scene["lines"]] == ["Line 2", "line 1"]
    line = scene["lines"][0] | {"name": "Gate"}
    assert save(lines=[line, scene["lines"][1]]).json()["zones"] == scene["zones"]
    assert sent == ["scene_changed"]
    save(lines=[line | {"points": LINE[::-1]}])
    kept = camera.lines.get()
    assert (kept.pk, kept.name, kept.xyxy, len(sent)) == (line["id"], "Gate", (0.5, 1, 0.5, 0), 2)


@pytest.mark.parametrize(
    "points",
    [
        [*SQUARE, SQUARE[0]],
        [SQUARE[0], *SQUARE],
        [[0, 0], [0.5, 0], [1, 0], [1, 1], [0.5, 0.2], [0, 1]],
    ],
)
def test_closed_rings_double_clicks_and_concave_areas_are_fine(save, points):
    assert len(save(zones=[{"points": points}]).json()["zones"][0]["points"]) == len({*map(tuple, points)})


@pytest.mark.parametrize(
    ("kind", "shapes", "said"),
    [
        ("lines", [{"points": [[0.5, 0.5], [0.5, 0.501]]}], "The line “Line 1” is too short."),
        ("lines", [{"points": [[0.5, 0], [560, 576]]}], "outside the picture"),
        ("lines", [{"points": [[0.5, 0], ["nan", 1]]}], ""),
        ("lines", [{"points": SQUARE}], "exactly two points"),
        ("lines", [{"points": [[0.5], [0.5, 1, 1]]}], "not an x and a y"),
        ("lines", [{"points": LINE}] * 33, "up to 32 lines"),
        (
            "lines",
            [{"name": "Tor Süd", "points": LINE}, {"name": "TOR SÜD", "points": LINE}],
            "Two lines are",
        ),
        ("lines", [{"id": 999, "points": LINE}], "not this camera's"),
        ("zones", [{"name": "Bow", "points": [[0, 0], [1, 1], [1, 0], [0, 1]]}], "“Bow” crosses itself"),
        ("zones", [{"points": [[0, 0], [0.5, 0.5], [1, 1]]}], "too thin"),
        ("zones", [{"points": []}], "from 3 to 64"),
        ("ignored_areas", [{"points": [[n / 70, (n / 70) ** 2] for n in range(65)]}], "from 3 to 64"),
    ],
)
def test_a_bad_shape_is_named_and_nothing_is_saved(save, kind, shapes, said):
    before = save(lines=[{"points": LINE}]).json()
    reply = save(**{"lines": [], kind: shapes})
    assert reply.status_code == 400
    assert said in str(reply.json())
    assert save().json() == before


def test_the_second_of_two_editors_is_told(save, camera):
    assert save(revision=0, lines=[{"points": LINE}]).status_code == 200
    assert save(revision=0, lines=[]).status_code == 409
    assert camera.lines.count() == 1


GROUND = {"points": [[0.4, 0.4], [0.6, 0.4], [0.9, 0.9], [0.1, 0.9]], "width_m": 4, "length_m": 10}


def test_a_ground_rectangle_gives_areas_in_perspective_unless_one_is_typed(save, sent):
    # A rectangle's middle is where its diagonals meet, here a fifth of the way down.
    far_half = [[0.4, 0.4], [0.6, 0.4], [0.66, 0.5], [0.34, 0.5]]
    zones = [{"points": GROUND["points"]}, {"points": far_half}, {"points": SQUARE, "area_m2": 7}]
    zones = save(zones=zones, ground=GROUND).json()["zones"]
    assert [zone["floor_m2"] for zone in zones] == [40, 20, 7]
    assert [zone["floor_m2"] for zone in save(ground=None).json()["zones"]] == [None, None, 7]
    assert sent == ["scene_changed"] * 2


def test_a_zone_keeps_the_settings_that_are_left_out(save):
    [zone] = save(zones=[{"points": SQUARE, "limit": 20, "use": "Stairs"}]).json()["zones"]
    [moved] = save(zones=[{"id": zone["id"], "points": SQUARE[:3]}]).json()["zones"]
    assert (moved["limit"], moved["use"]) == (20, "stairs")


@pytest.mark.parametrize(
    ("ground", "zone", "said"),
    [
        ({"points": SQUARE[:3]}, {}, "The ground rectangle needs exactly four points."),
        ({"points": [[0, 0], [1, 1], [1, 0], [0, 1]]}, {}, "The ground rectangle crosses itself."),
        ({"points": [[0, 0], [0.5, 0.001], [1, 0], [0.5, 1]]}, {}, "three points almost in a line"),
        ({"points": [[0, 0], [0.5, 0.4], [1, 0], [0.5, 1]]}, {}, "points inwards"),
        ({"width_m": None}, {}, "needs its width and length"),
        ({"length_m": -3}, {}, "needs its width and length"),
        ({}, {"points": SQUARE}, "The zone “Queue” reaches the horizon"),
        ({}, {"limit": 0}, "The zone “Queue” needs a limit"),
        ({}, {"limit": 2.5}, "The zone “Queue” needs a limit"),
        ({}, {"area_m2": 0}, "The zone “Queue” needs an area"),
        ({}, {"use": "lift"}, "The zone “Queue” must be used as"),
    ],
)
def test_a_bad_calibration_or_limit_is_named_and_nothing_is_saved(save, ground, zone, said):
    before = save().json()
    reply = save(ground=GROUND | ground, zones=[{"name": "Queue", "points": GROUND["points"]} | zone])
    assert (reply.status_code, save().json()) == (400, before)
    assert said in str(reply.json())
