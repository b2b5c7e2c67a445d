from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotation.datasets.editing import SETTINGS, save_dataset
from annotation.datasets.images import image_url
from annotation.datasets.models import StillRemark, StillUpload
from annotation.datasets.sampling import MAX_RECORDINGS, MAX_USEFUL, MOMENTS, STEP_RANGE_S
from annotation.datasets.uploads import COUNTS, OPTIONS
from annotation.models import Dataset, Frame
from annotation.serializers import ChosenFramesSerializer, FiniteField, whole
from footage.models import Recording
from footage.serializers import ChangedByCaller, Visible
from jobs.serializers import JobSerializer


class DatasetSerializer(ChangedByCaller):
    url = serializers.CharField(source="get_absolute_url", read_only=True, help_text="Its page.")

    class Meta:
        model = Dataset
        fields = ["id", "holds", *SETTINGS, "created_at", "url"]
        read_only_fields = ["created_at"]

    def create(self, validated_data: dict[str, Any]) -> Dataset:
        return self.update(Dataset(holds=validated_data.get("holds", Dataset.Holds.FRAMES)), validated_data)

    def update(self, instance: Dataset, validated_data: dict[str, Any]) -> Dataset:
        instance.check_holds(validated_data.get("holds", instance.holds))
        vars(instance).update(validated_data)
        return save_dataset(instance, self.by)


class DatasetNameSerializer(serializers.ModelSerializer):
    class Meta:
        model = Dataset
        fields = ["id", "name"]


class FrameSerializer(serializers.ModelSerializer):
    url = serializers.CharField(source="get_absolute_url", read_only=True, help_text="Opens the editor.")
    image = serializers.SerializerMethodField()
    thumbnail = serializers.SerializerMethodField()
    camera_name = serializers.CharField(source="camera.name", read_only=True, allow_null=True)
    assigned_to = serializers.CharField(source="assigned_to.username", read_only=True, allow_null=True)

    class Meta:
        model = Frame
        fields = read_only_fields = [
            *("id", "dataset", "name", "url", "image", "thumbnail", "width", "height"),
            *("source_width", "source_height", "camera", "camera_name", "recording", "recording_name"),
            *("source_frame", "source_s", "taken_at", "split", "group", "duplicate_of", "added_at"),
            *("state", "assigned_to", "gold", "nobody"),
            *("people_count", "box_count", "small_count", "proposed_count"),
        ]

    def get_image(self, frame: Frame) -> str:
        return image_url(frame)

    def get_thumbnail(self, frame: Frame) -> str:
        return image_url(frame, "annotation:frame_thumbnail")


class SplitSerializer(ChosenFramesSerializer):
    split = serializers.ChoiceField(Frame.Split.choices, allow_blank=True)


class DeletedSerializer(serializers.Serializer):
    deleted = serializers.IntegerField()
    job = JobSerializer(allow_null=True, help_text="It removes them, if they are too many to go at once.")


class SamplingSerializer(serializers.Serializer):
    recordings = serializers.ListField(
        child=Visible(queryset=Recording.objects.all(), pk_field=whole()), max_length=MAX_RECORDINGS
    )
    every_s = FiniteField(required=False, min_value=STEP_RANGE_S[0], max_value=STEP_RANGE_S[1])
    most_useful = serializers.IntegerField(
        required=False, min_value=1, max_value=MAX_USEFUL, help_text="From all of the recordings together."
    )
    split = serializers.ChoiceField(Frame.Split.choices, allow_blank=True, required=False)


class SentMomentSerializer(serializers.Serializer):
    recording = Visible(queryset=Recording.objects.all(), pk_field=whole())
    t = FiniteField(min_value=0, help_text="Seconds from the recording's start.")
    dataset = serializers.PrimaryKeyRelatedField(
        queryset=Dataset.of_frames.all(),
        pk_field=whole(),
        required=False,
        help_text=f"By default, “{MOMENTS}”.",
    )


class StillUploadSerializer(serializers.ModelSerializer):
    url = serializers.CharField(source="get_absolute_url", read_only=True, help_text="Its report.")
    job = JobSerializer(read_only=True, allow_null=True)

    class Meta:
        model = StillUpload
        fields = ["id", "dataset", "created_at", "url", "job", *OPTIONS, *COUNTS]
        read_only_fields = ["dataset", "created_at", *COUNTS]


@extend_schema_field({"type": "string", "format": "binary"})
class SentFile(serializers.FileField):
    pass


class NewStillUploadSerializer(serializers.ModelSerializer):
    files = serializers.ListField(child=SentFile(allow_empty_file=True), required=False)

    class Meta:
        model = StillUpload
        fields = ["files", *OPTIONS]


class StagedFileSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=1000, help_text="With its folders, like gate/0001.jpg.")


class StagedChunkSerializer(StagedFileSerializer):
    size_bytes = whole(help_text="Of the whole file.")
    offset = whole(default=0)


class StillRemarkSerializer(serializers.ModelSerializer):
    class Meta:
        model = StillRemark
        fields = ["file", "skipped", "text"]
