from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api import TaskView
from annotation.captions import editing
from annotation.captions.models import CaptionLabel
from annotation.models import Task
from annotation.roles import LABEL, OPEN_TASKS, REVIEW


class CaptionLabelSerializer(serializers.ModelSerializer):
    author = serializers.CharField(allow_null=True)
    origin = serializers.CharField(help_text="imported, written, corrected or model")
    own = serializers.BooleanField(help_text="Whether it is the one that the caller wrote.")
    accepted = serializers.BooleanField(
        source="vouched_for", allow_null=True, help_text="Null for annotators, who are not told."
    )

    class Meta:
        model = CaptionLabel
        fields = ["id", "text", "origin", "author", "own", "accepted"]


class OwnCaptionSerializer(serializers.Serializer):
    text = serializers.CharField(allow_blank=True, help_text="Empty to take it back.")


LISTED = {200: CaptionLabelSerializer(many=True)}


def _listed(task: Task) -> Response:
    return Response(CaptionLabelSerializer(editing.captions_in(task), many=True).data)


class TaskCaptions(TaskView):
    """The frame's captions. An annotator gets only their own."""

    roles = {"GET": OPEN_TASKS, "PUT": LABEL}
    serializer_class = OwnCaptionSerializer

    @extend_schema(responses=LISTED)
    def get(self, request: Request, pk: UUID) -> Response:
        return _listed(self.task())

    @extend_schema(responses=LISTED)
    def put(self, request: Request, pk: UUID) -> Response:
        """Write or change the caller's own caption of the frame."""
        editing.write_own(task := self.task(), self.given()["text"])
        return _listed(task)


class TaskCaption(TaskView):
    roles = REVIEW

    def judge(self, number: int, keep: bool) -> Response:
        task = self.review_task()
        editing.judge(task, generics.get_object_or_404(editing.captions_in(task), pk=number), keep)
        return _listed(task)

    @extend_schema(request=None, responses=LISTED)
    def post(self, request: Request, pk: UUID, number: int) -> Response:
        """Accept a caption for training."""
        return self.judge(number, keep=True)

    @extend_schema(responses=LISTED)
    def delete(self, request: Request, pk: UUID, number: int) -> Response:
        """Delete a caption."""
        return self.judge(number, keep=False)
