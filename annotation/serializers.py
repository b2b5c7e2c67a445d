import math
from typing import Any

from django.db.models import Q
from django.urls import reverse
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from accounts.models import User
from annotation import tasks
from annotation.claims import Conflict
from annotation.models import CLAIM_LASTS, Comment, Dataset, Frame, Revision, Task
from annotation.roles import REVIEW
from vision.labels import MARKS, MAX_WHOLE, ORIGINS, PARTS, Labels

MAX_CHOSEN = 10_000


def _numbers(count: int, **more: Any) -> dict[str, Any]:
    return {"type": "array", "items": {"type": "number"}, "minItems": count, "maxItems": count, **more}


PERSON_SCHEMA = {
    "type": "object",
    "properties": {
        "id": {"oneOf": [{"type": "integer"}, {"type": "string"}]},
        **{
            str(part): _numbers(4, nullable=True, description="x1, y1, x2, y2 in frame pixels")
            for part in PARTS
        },
        "point": _numbers(2, nullable=True, description="The head of someone too small to box"),
        "occluded": {"type": "boolean"},
        "track": {"type": "integer", "nullable": True},
        "origins": {
            "type": "object",
            "properties": {mark: {"type": "string", "description": " | ".join(ORIGINS)} for mark in MARKS},
        },
    },
}


@extend_schema_field(
    {
        "type": "object",
        "properties": {
            "people": {"type": "array", "items": PERSON_SCHEMA},
            "ignored": {"type": "array", "items": _numbers(4)},
            "nobody": {"type": "boolean"},
        },
    }
)
class LabelsField(serializers.Field):
    """Passes labels through: `vision.labels.clean` is what checks them."""

    def to_internal_value(self, data: Any) -> Any:
        return data

    def to_representation(self, value: Labels) -> Labels:
        return value


class FiniteField(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        if not math.isfinite(number := super().to_internal_value(data)):
            self.fail("invalid")
        return number


def whole(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=MAX_WHOLE, **options)


class TimeSpentSerializer(serializers.Serializer):
    seconds = FiniteField(min_value=0, default=0, help_text="Time at work on the task since the last call.")


class BaseRevisionSerializer(TimeSpentSerializer):
    base = whole(help_text="The revision that the caller last saw.")


class SaveSerializer(BaseRevisionSerializer):
    labels = LabelsField()
    save_id = serializers.CharField(
        max_length=64, default="", allow_blank=True, help_text="New for each save, and the same on a retry."
    )


class NewCommentSerializer(serializers.Serializer):
    text = serializers.CharField(max_length=2000)
    x = FiniteField(default=None, allow_null=True, help_text="Where it is pinned, in frame pixels.")
    y = FiniteField(default=None, allow_null=True)


class ReturnSerializer(BaseRevisionSerializer, NewCommentSerializer):
    text = serializers.CharField(max_length=2000, default="", allow_blank=True)


class GoldSerializer(serializers.Serializer):
    gold = serializers.BooleanField()


class NextSerializer(serializers.Serializer):
    dataset = whole(default=None, allow_null=True)
    after = serializers.UUIDField(
        default=None, allow_null=True, help_text="The task in hand, to get the one that will follow it."
    )


class ChosenFramesSerializer(serializers.Serializer):
    frames = serializers.ListField(child=whole(), max_length=MAX_CHOSEN, help_text="Frame ids.")


class AssignSerializer(ChosenFramesSerializer):
    to = serializers.CharField(allow_null=True, help_text="A sign-in name, or null for anyone.")

    def validate_to(self, name: str | None) -> User | None:
        try:
            return None if name is None else User.objects.get_by_natural_key(name)
        except User.DoesNotExist:
            raise serializers.ValidationError("Nobody has this sign-in name.") from None


class ChosenGoldSerializer(ChosenFramesSerializer, GoldSerializer):
    pass


class ChangedSerializer(serializers.Serializer):
    changed = serializers.IntegerField()


class CommentSerializer(serializers.ModelSerializer):
    author = serializers.CharField(read_only=True)

    class Meta:
        model = Comment
        fields = ["id", "author", "text", "x", "y", "resolved", "written_at"]
        read_only_fields = ["text", "x", "y", "written_at"]


class RevisionSerializer(serializers.ModelSerializer):
    author = serializers.CharField(allow_null=True)
    kind = serializers.CharField(help_text=" | ".join(Revision.Kind.values))

    class Meta:
        model = Revision
        fields = ["number", "kind", "author", "saved_at", "people_count"]


class RevisionLabelsSerializer(RevisionSerializer):
    labels = LabelsField()

    class Meta(RevisionSerializer.Meta):
        fields = [*RevisionSerializer.Meta.fields, "labels"]


class StandingSerializer(serializers.Serializer):
    revision = serializers.IntegerField()
    state = serializers.CharField(
        help_text="open, returned, submitted or lapsed. Of a frame that a lead opened: the frame's state."
    )


class ConflictSerializer(serializers.Serializer):
    code = serializers.CharField(help_text="conflict: someone saved first. taken: it is someone else's now.")
    detail = serializers.CharField()
    revision = serializers.IntegerField()
    labels = LabelsField()
    author = serializers.CharField(allow_null=True)
    kept = serializers.IntegerField(allow_null=True, help_text="The revision that holds the caller's work.")


class TaskDatasetSerializer(serializers.ModelSerializer):
    class Meta:
        model = Dataset
        fields = ["id", "name", "held_out"]


class TaskFrameSerializer(serializers.ModelSerializer):
    author = serializers.CharField(allow_null=True)
    previous = serializers.SerializerMethodField()
    next = serializers.SerializerMethodField()

    class Meta:
        model = Frame
        fields = ["id", "name", "author", "gold", "previous", "next"]

    def get_previous(self, frame: Frame) -> int | None:
        earlier = Frame.objects.filter(dataset=frame.dataset_id, place__lte=frame.place)
        earlier = earlier.exclude(Q(place=frame.place, pk__gte=frame.pk))
        return earlier.order_by("place", "pk").values_list("pk", flat=True).last()

    def get_next(self, frame: Frame) -> int | None:
        later = Frame.objects.filter(dataset=frame.dataset_id, place__gte=frame.place)
        later = later.exclude(Q(place=frame.place, pk__lte=frame.pk))
        return later.order_by("place", "pk").values_list("pk", flat=True).first()


class TaskSerializer(StandingSerializer):
    id = serializers.UUIDField()
    url = serializers.CharField(help_text="Its page in the editor.")
    image = serializers.CharField()
    width = serializers.IntegerField()
    height = serializers.IntegerField()
    dataset = TaskDatasetSerializer()
    min_box_px = serializers.IntegerField()
    size_rule = serializers.CharField()
    labels = LabelsField(help_text="Until the first save, the proposals.")
    proposals = LabelsField(allow_null=True)
    queue = serializers.CharField(allow_null=True, help_text="label or review: the queue that it came from.")
    can_edit = serializers.BooleanField()
    can_review = serializers.BooleanField()
    claim_s = serializers.IntegerField(help_text="How long a claim lasts unless it is renewed.")
    previous = serializers.UUIDField(allow_null=True, help_text="The caller's own task before this one.")
    next = serializers.UUIDField(allow_null=True)
    comments = CommentSerializer(many=True)
    frame = TaskFrameSerializer(allow_null=True, help_text="Null for annotators.")

    def to_representation(self, task: Task) -> dict[str, Any]:
        frame, dataset = task.frame, task.frame.dataset
        previous, following = tasks.neighbour(task, later=False), tasks.neighbour(task, later=True)
        return super().to_representation(
            {
                **standing(task),
                "id": task.pk,
                "url": task.get_absolute_url(),
                "image": reverse("annotation:api_task_image", args=[task.pk]),
                "width": frame.width,
                "height": frame.height,
                "dataset": dataset,
                "min_box_px": dataset.min_box_px,
                "size_rule": (
                    f"A box must be at least {dataset.min_box_px} px on its longer side, or a detector cannot"
                    " learn from it. Someone smaller gets a head point."
                ),
                "labels": tasks.labels_of(task),
                "proposals": tasks.proposals_of(task),
                "queue": tasks.queue_of(task),
                "can_edit": tasks.can_edit(task),
                "can_review": task.kind == Task.Kind.VISIT and task.user.has_role(*REVIEW),
                "claim_s": CLAIM_LASTS.total_seconds(),
                "previous": previous and previous.pk,
                "next": following and following.pk,
                "comments": tasks.comments_in(task),
                "frame": frame if tasks.sees_frame(task) else None,
            }
        )


class WorkSerializer(serializers.Serializer):
    name = serializers.CharField()
    frames = serializers.IntegerField()
    people = serializers.IntegerField()
    returned = serializers.IntegerField()
    seconds_a_frame = serializers.FloatField(allow_null=True)
    seconds_a_person = serializers.FloatField(allow_null=True)
    agreement = serializers.FloatField(allow_null=True)
    gold_frames = serializers.IntegerField()
    gold_agreement = serializers.FloatField(allow_null=True)
    double_frames = serializers.IntegerField()
    double_agreement = serializers.FloatField(allow_null=True)


class LabellingProgressSerializer(serializers.Serializer):
    frames = serializers.IntegerField()
    waiting = serializers.IntegerField()
    submitted = serializers.IntegerField()
    returned = serializers.IntegerField()
    accepted = serializers.IntegerField()
    people = serializers.IntegerField()
    boxes = serializers.IntegerField()
    small = serializers.IntegerField()
    annotators = WorkSerializer(many=True)


def standing(task: Task) -> dict[str, Any]:
    return {"revision": tasks.shown_revision(task), "state": tasks.state_of(task)}


def describe_conflict(conflict: Conflict) -> dict[str, Any]:
    task = conflict.task
    number = tasks.shown_revision(task)
    revision = tasks.revisions_in(task).filter(number=number).defer("data").first()
    return {
        "code": conflict.code,
        "detail": str(conflict),
        "revision": number,
        "labels": tasks.labels_of(task),
        "author": str(revision.author) if revision and revision.author else None,
        "kept": conflict.kept,
    }
