"""The endpoint from which the editor learns what the active model sees in a frame."""

from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api import TaskView
from annotation.models import Detections, Task
from annotation.roles import LABEL
from annotation.serializers import LabelsField
from inference.handlers import LOOK_AHEAD
from jobs.submit import enqueue
from training.registry.active import models_for, people_version
from vision.labels import PARTS, clean


class DetectionsSerializer(serializers.Serializer):
    model = serializers.CharField()
    labels = LabelsField(source="people", help_text="Its boxes joined into people, whatever their size.")
    boxes = serializers.JSONField(help_text="For each part, its boxes as x1, y1, x2, y2, the surest first.")


class DetectionsReplySerializer(serializers.Serializer):
    detections = DetectionsSerializer(allow_null=True)
    job = serializers.IntegerField(allow_null=True)


class TaskDetections(TaskView):
    roles = LABEL
    serializer_class = DetectionsReplySerializer

    def get(self, request: Request, pk: UUID) -> Response:
        """What the active model sees in the frame, or null if it has not looked. Nothing is proposed."""
        return self.reply(_current(self.task()))

    @extend_schema(request=None)
    def post(self, request: Request, pk: UUID) -> Response:
        """The same, but starts a job if the model has not looked."""
        task = self.task()
        if seen := _current(task):
            return self.reply(seen)
        args, key = {"frame": task.frame_id}, f"look-{task.pk}"
        return self.reply(
            None, enqueue(LOOK_AHEAD, args, title="Pre-label a frame", by=task.user, key=key).pk
        )

    def reply(self, seen: Any, job: int | None = None) -> Response:
        return Response(DetectionsReplySerializer({"detections": seen, "job": job}).data)


def _current(task: Task) -> Detections | None:
    if task.frame.dataset.held_out:  # It measures models, so its labels must owe nothing to one.
        return Detections(people=clean({}, task.frame.size), boxes={part: [] for part in PARTS})
    version = people_version(models_for(task.frame.camera_id))
    return Detections.objects.filter(frame=task.frame_id, version=version).first()
