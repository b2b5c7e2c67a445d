from datetime import datetime
from typing import Any

from django.db import transaction
from rest_framework import serializers

from accounts.authentication import caller
from accounts.models import User
from footage.cameras import default_site, save_camera, save_site
from footage.models import Camera, Recording, Site, Upload
from footage.recordings import set_rate, set_start
from footage.start_time import stated_start
from jobs.serializers import JobSerializer


class Visible(serializers.PrimaryKeyRelatedField):
    """The id of a row that the caller may see."""

    def get_queryset(self) -> Any:
        return super().get_queryset().visible_to(caller(self.context["request"]))  # type: ignore[union-attr]


class LocalDateTimeField(serializers.DateTimeField):
    """Leaves a time without an offset as it is, to be read in the site's zone."""

    def enforce_timezone(self, value: datetime) -> datetime:
        return value

    def to_internal_value(self, value: Any) -> datetime:
        if len(str(value).strip()) <= len("2026-03-29"):
            raise serializers.ValidationError("Give a date and a time, like 2026-03-29T14:30:00.")
        return super().to_internal_value(value)


class ChangedByCaller(serializers.ModelSerializer):
    @property
    def by(self) -> User:
        return caller(self.context["request"])


def _changed(row: Any, changes: dict[str, Any]) -> Any:
    for field, value in changes.items():
        setattr(row, field, value)
    return row


class SiteSerializer(ChangedByCaller):
    class Meta:
        model = Site
        fields = ["id", "name", "time_zone"]

    def create(self, validated_data: dict[str, Any]) -> Site:
        return self.update(Site(), validated_data)

    def update(self, instance: Site, validated_data: dict[str, Any]) -> Site:
        return save_site(_changed(instance, validated_data), self.by)


class CameraSerializer(ChangedByCaller):
    site = Visible(queryset=Site.objects.all(), required=False, help_text="By default, the oldest site.")
    first_time_zone = serializers.CharField(
        write_only=True, required=False, help_text="The zone of the site that is made if there is none yet."
    )
    url = serializers.CharField(source="get_absolute_url", read_only=True)

    class Meta:
        model = Camera
        fields = ["id", "name", "site", "place", "clock_correction_s", "deinterlace", "simulated"]
        fields += ["first_time_zone", "url"]

    @transaction.atomic
    def create(self, validated_data: dict[str, Any]) -> Camera:
        site = validated_data.get("site") or default_site(validated_data.get("first_time_zone", ""), self.by)
        return self.update(Camera(site=site), validated_data)

    def update(self, instance: Camera, validated_data: dict[str, Any]) -> Camera:
        validated_data.pop("first_time_zone", None)
        return save_camera(_changed(instance, validated_data), self.by)


def _points_field() -> serializers.ListField:
    return serializers.ListField(
        child=serializers.ListField(child=serializers.FloatField()),
        max_length=1000,
        help_text="[[x, y], ...] in shares of the frame, from its top left.",
    )


class ShapeSerializer(serializers.Serializer):
    id = serializers.IntegerField(required=False, allow_null=True, help_text="Leave it out for a new shape.")
    name = serializers.CharField(required=False, allow_blank=True, max_length=100)
    points = _points_field()


class ZoneSerializer(ShapeSerializer):
    limit = serializers.FloatField(
        required=False, allow_null=True, help_text="The most people that it should hold."
    )
    area_m2 = serializers.FloatField(required=False, allow_null=True, help_text="Its floor area, if known.")
    use = serializers.CharField(required=False, help_text="walkway, stairs or platform: Fruin's scale.")
    floor_m2 = serializers.FloatField(
        read_only=True, allow_null=True, help_text="`area_m2`, or else its area by the ground rectangle."
    )

    def validate_use(self, use: str) -> str:
        return use.lower()


class GroundSerializer(serializers.Serializer):
    points = _points_field()
    width_m = serializers.FloatField(
        default=None, allow_null=True, help_text="From the first point to the second."
    )
    length_m = serializers.FloatField(
        default=None, allow_null=True, help_text="From the second point to the third."
    )


class SceneSerializer(serializers.Serializer):
    revision = serializers.IntegerField(required=False, help_text="Send it back to be told of a conflict.")
    lines = serializers.ListField(child=ShapeSerializer(), required=False)
    zones = serializers.ListField(child=ZoneSerializer(), required=False)
    ignored_areas = serializers.ListField(child=ShapeSerializer(), required=False)
    ground = GroundSerializer(
        required=False, allow_null=True, help_text="A rectangle on the floor, with its corners in turn."
    )


class RecordingSerializer(ChangedByCaller):
    starts_at = LocalDateTimeField(
        required=False,
        allow_null=True,
        help_text="In the site's zone if it has no offset. Null goes back to the file's own time.",
    )
    ends_at = serializers.DateTimeField(read_only=True)
    local_start = serializers.CharField(read_only=True)
    time_note = serializers.SerializerMethodField()
    rate = serializers.FloatField(required=False, help_text="Can be set if the file has no timestamps.")
    url = serializers.CharField(source="get_absolute_url", read_only=True)
    review_url = serializers.CharField(read_only=True)
    picture_url = serializers.CharField(read_only=True)

    class Meta:
        model = Recording
        read_only_fields = [
            *("id", "camera", "name", "size_bytes", "checksum", "added_at", "time_source"),
            *("codec", "width", "height", "pixel_ratio", "duration_s", "frame_count", "has_timestamps"),
        ]
        fields = [
            *read_only_fields,
            *("rate", "starts_at", "ends_at", "local_start", "time_note", "url", "review_url", "picture_url"),
        ]

    def get_time_note(self, recording: Recording) -> str:
        return "" if recording.time_source == Recording.TimeSource.ENTERED else stated_start(recording).note

    @transaction.atomic
    def update(self, instance: Recording, validated_data: dict[str, Any]) -> Recording:
        if "starts_at" in validated_data:
            set_start(instance, validated_data["starts_at"], self.by)
        if "rate" in validated_data:
            set_rate(instance, validated_data["rate"], self.by)
        return instance


class NewRecordingSerializer(serializers.Serializer):
    file = serializers.FileField()
    camera = Visible(queryset=Camera.objects.all(), required=False)
    camera_name = serializers.CharField(required=False, help_text="In place of `camera`. It is made if new.")
    starts_at = LocalDateTimeField(required=False, help_text="In place of the time that the file states.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("camera" in attrs) == ("camera_name" in attrs):
            raise serializers.ValidationError("Give either camera or camera_name.")
        return attrs


class RecordingFilterSerializer(serializers.Serializer):
    camera = serializers.IntegerField(required=False)


class MomentSerializer(serializers.Serializer):
    t = serializers.FloatField(required=False, min_value=0, help_text="Seconds from the start.")


class PlaybackSerializer(serializers.Serializer):
    url = serializers.CharField(allow_null=True, help_text="Null while a copy for browsers is being made.")
    ready = serializers.BooleanField()
    final = serializers.BooleanField(help_text="Until it is, `url` may still change.")
    job = JobSerializer(allow_null=True)


class UploadSerializer(serializers.ModelSerializer):
    camera = Visible(queryset=Camera.objects.all())
    camera_name = serializers.CharField(source="camera.name", read_only=True)
    size_bytes = serializers.IntegerField(min_value=0)
    received_bytes = serializers.IntegerField(read_only=True, help_text="Where the next chunk starts.")
    recording = RecordingSerializer(read_only=True, allow_null=True)
    duplicate = serializers.SerializerMethodField(help_text="The camera had these bytes already.")

    class Meta:
        model = Upload
        fields = ["id", "camera", "camera_name", "name", "size_bytes", "fingerprint"]
        fields += ["received_bytes", "recording", "duplicate"]

    def get_duplicate(self, upload: Upload) -> bool:
        return upload.recording is not None and upload.recording.added_at < upload.created_at


class ChunkSerializer(serializers.Serializer):
    offset = serializers.IntegerField(min_value=0, help_text="The upload's `received_bytes`.")
