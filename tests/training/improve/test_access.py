from django.db import connection
from django.test.utils import CaptureQueriesContext

from footage.cameras import camera_named
from training.improve.models import Improvement

STEPS = ("pick", "fill", "measure", "train")
ONE_CAMERA = {
    "improve:camera": {"GET": "ml"},
    **{f"improve:{name}": {"POST": "ml"} for name in (*STEPS, "activate")},
    **{f"improve:api_{name}": {"POST": "ml"} for name in STEPS},
    "improve:api_improvement": {"GET": "ml"},
    "improve:api_accuracy": {"GET": "manager ml"},
}
TABLE = {"improve:cameras": {"GET": "ml"}, **ONE_CAMERA}


def test_access(check_access):
    camera = camera_named("Gate")
    check_access(TABLE, {name: {"pk": camera.pk} for name in ONE_CAMERA})


def test_more_cameras_take_no_more_queries(ml, django_assert_num_queries):
    Improvement.objects.create(camera=camera_named("Gate"))
    ml.get("/runs/cameras/")
    with CaptureQueriesContext(connection) as one:
        ml.get("/runs/cameras/")
    for name in ("Hall", "Lobby"):
        Improvement.objects.create(camera=camera_named(name))
    with django_assert_num_queries(len(one)):
        assert "Lobby" in ml.get("/runs/cameras/").text
