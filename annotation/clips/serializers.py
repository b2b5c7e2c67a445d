from typing import Any

from rest_framework import serializers

from annotation.clips.classes import TARGETS
from annotation.clips.labelling import ACTIONS, MAX_SPANS, change_clip
from annotation.clips.listing import LABELS
from annotation.clips.models import Clip, ClipImport
from annotation.datasets.serializers import SentFile
from annotation.models import Dataset, Frame
from annotation.serializers import MAX_CHOSEN, FiniteField, whole
from footage.models import Recording
from footage.serializers import ChangedByCaller, Visible
from jobs.serializers import JobSerializer


class ClipSerializer(ChangedByCaller):
    url = serializers.CharField(source="get_absolute_url", read_only=True, help_text="Its page.")
    video_url = serializers.CharField(read_only=True, allow_null=True, help_text="Null until it is ready.")
    picture_url = serializers.CharField(read_only=True, allow_null=True)
    labelled_by = serializers.CharField(source="labelled_by.username", read_only=True, allow_null=True)
    spans = serializers.ListField(
        child=serializers.ListField(child=FiniteField(), min_length=2, max_length=2),
        max_length=MAX_SPANS,
        required=False,
        help_text="[start, end] of each fight, in seconds. With none, `fight` holds for the whole clip.",
    )

    class Meta:
        model = Clip
        read_only_fields = [
            "id",
            "dataset",
            "name",
            "origin",
            "duration_s",
            "added_at",
            "camera",
            "recording",
        ]
        read_only_fields += ["start_s", "incident", "where", "accepted", "labelled_at"]
        fields = [*read_only_fields, "url", "video_url", "picture_url", "labelled_by"]
        fields += ["fight", "spans", "group", "split"]

    def update(self, instance: Clip, validated_data: dict[str, Any]) -> Clip:
        return change_clip(instance, self.by, **validated_data)


class ClipFilterSerializer(serializers.Serializer):
    name = serializers.CharField(
        required=False, max_length=255, help_text="Any part of it, or of its source."
    )
    label = serializers.ChoiceField(list(LABELS), required=False)  # type: ignore[assignment]
    split = serializers.ChoiceField([*Frame.Split.values, "none"], required=False)


class ChosenClipsSerializer(serializers.Serializer):
    clips = serializers.ListField(child=whole(), min_length=1, max_length=MAX_CHOSEN)
    action = serializers.ChoiceField(list(ACTIONS))


class StretchSerializer(serializers.Serializer):
    recording = Visible(queryset=Recording.objects.all(), pk_field=whole())
    start_s = FiniteField(min_value=0, default=0)
    end_s = FiniteField(min_value=0, required=False, help_text="By default, the recording's end.")
    fight = serializers.BooleanField(allow_null=True, default=None, help_text="Null leaves it to annotators.")


class NextClipSerializer(serializers.Serializer):
    dataset = serializers.PrimaryKeyRelatedField(
        queryset=Dataset.objects.all(), pk_field=whole(), required=False
    )
    after = whole(required=False, help_text="A clip to pass over.")


class ClipImportSerializer(serializers.ModelSerializer):
    url = serializers.CharField(source="get_absolute_url", read_only=True, help_text="Its report.")
    job = JobSerializer(read_only=True, allow_null=True)

    class Meta:
        model = ClipImport
        fields = read_only_fields = ["id", "dataset", "created_at", "url", "job", "map", "unknown", "report"]


class NewClipImportSerializer(serializers.Serializer):
    files = serializers.ListField(child=SentFile(allow_empty_file=True), required=False)


class ClassesSerializer(serializers.Serializer):
    map = serializers.DictField(
        child=serializers.CharField(),
        required=False,
        help_text=f"By class name, one of {', '.join(TARGETS)}.",
    )
