"""Datasets to test on, and the editor's calls."""

from io import BytesIO

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from PIL import Image

from annotation.creating import create_frames
from annotation.models import Dataset, Frame, Task
from annotation.transfer.attaching import apply, change_for
from annotation.usable import labelled_frames
from vision.labels import clean, to_people

SIZE = (704, 576)


def person(number, origin="drawn", **marks):
    x = 10 + 60 * (number % 11)
    y = 10 + 130 * (number // 11 % 4)
    return {"id": number, **(marks or {"body": [x, y, x + 50, y + 120]}), "origins": origins(origin)}


def origins(origin):
    return dict.fromkeys(["body", "head_shoulder", "head", "point"], origin)


def labels(*people, origin="drawn", **rest):
    """People are given as numbers or in full."""
    full = [person(one, origin) if isinstance(one, int) else one for one in people]
    return clean({"people": full, **rest}, SIZE)


def make_dataset(count=3, name="Platform", given=None, model="", **settings):
    dataset = Dataset.objects.create(name=name, **{"gold_percent": 0, "double_percent": 0, **settings})
    add_frames(dataset, [f"frame-{number}.png" for number in range(count)], given, model)
    return dataset


def add_frames(dataset, names, given=None, model="", **fields):
    file = BytesIO()
    Image.new("L", SIZE, 90).save(file, "PNG")
    image = default_storage.save("frames/grey.png", ContentFile(file.getvalue()))
    frames = [Frame(name=name, image=image, width=SIZE[0], height=SIZE[1], **fields) for name in names]
    return create_frames(dataset, frames, given, model=model)


def import_labels(frame, labels, by=None):
    apply([change_for(frame, labels, frame.dataset.min_box_px, "")], by, "")
    frame.refresh_from_db()


class Tab:
    """One open task, which remembers its revision as the editor does."""

    def __init__(self, client, task):
        self.client, self.task, self.id, self.base = client, task, task["id"], task["revision"]

    @classmethod
    def next(cls, client, queue="next", **body):
        reply = client.post(f"/api/queue/{queue}/", body, format="json")
        assert reply.status_code in (200, 204), reply.text
        return cls(client, reply.json()) if reply.status_code == 200 else None

    @classmethod
    def visit(cls, client, frame):
        return cls(client, client.post(f"/api/frames/{frame.pk}/task/").json())

    @property
    def row(self):
        return Task.objects.get(pk=self.id)

    @property
    def frame(self):
        return self.row.frame

    def get(self, path=""):
        return self.client.get(f"/api/tasks/{self.id}/{path}")

    def reloaded(self):
        return Tab(self.client, self.get().json())

    def post(self, action, **body):
        return self.client.post(f"/api/tasks/{self.id}/{action}/", {"base": self.base, **body}, format="json")

    def save(self, labels, **body):
        body = {"base": self.base, "labels": labels, **body}
        reply = self.client.put(f"/api/tasks/{self.id}/labels/", body, format="json")
        if reply.status_code == 200:
            self.base = reply.json()["revision"]
        return reply

    def finish(self, labels, **body):
        assert self.save(labels, **body).status_code == 200
        assert self.post("submit").status_code == 200
        return self


def training_frames(dataset, with_model=False):
    for frame, found in labelled_frames(dataset, with_model):
        yield frame, to_people(found, dataset.min_box_px, with_model)
