"""Runs inside the portal, once, and makes a dataset and signed-in people for each test."""

import json
import secrets

import cv2
from django.contrib.auth.hashers import make_password
from django.test import Client

from accounts.models import User
from annotation.creating import create_frames
from annotation.datasets.images import store_still
from annotation.models import Dataset, Frame
from tests.product import PASSWORD
from vision.simulation.demo import demo_truth

TIMES_S = (3.0, 3.2, 3.4)


def seed(count):
    crowd, password = demo_truth(short=True).crowd, make_password(PASSWORD)
    images = [store_still(cv2.imencode(".jpg", crowd.render(t))[1].tobytes(), False) for t in TIMES_S]

    def person(role):
        user = User.objects.create(username=f"{role}-{secrets.token_hex(3)}", roles=[role], password=password)
        client = Client()
        client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
        return {"name": user.username, "session": client.session.session_key}

    def world():
        dataset = Dataset.objects.create(
            name=f"Hall {secrets.token_hex(3)}", gold_percent=0, double_percent=0
        )
        frames = create_frames(
            dataset, [Frame(name=f"{n}.jpg", **one.fields) for n, one in enumerate(images)]
        )
        people = {"annotator": person("annotator"), "colleague": person("annotator"), "lead": person("lead")}
        return {"dataset": dataset.pk, "frames": [frame.pk for frame in frames], **people}

    print(json.dumps([world() for _ in range(count)]))
