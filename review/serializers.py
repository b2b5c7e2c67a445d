from datetime import UTC, datetime, timedelta
from typing import Any

from rest_framework import serializers
from rest_framework.fields import BooleanField, CharField, ChoiceField, FloatField, IntegerField, ListField

from footage.models import Recording
from footage.playback import playback_of
from inference.kinds import Kind, Severity
from review.timeline import MAX_CAMERAS, MAX_SPAN_S

EARLIEST, LATEST = datetime(1900, 1, 1, tzinfo=UTC), datetime(2200, 1, 1, tzinfo=UTC)
EPOCH = "In seconds since 1970."


class IdField(IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=2**63 - 1, **options)


class MomentField(serializers.DateTimeField):
    def to_internal_value(self, value: Any) -> datetime:
        moment = super().to_internal_value(value)
        if not EARLIEST <= moment < LATEST:
            raise serializers.ValidationError(f"The year must be from {EARLIEST.year} to {LATEST.year - 1}.")
        return moment


class SpanSerializer(serializers.Serializer):
    longest = timedelta(seconds=MAX_SPAN_S)
    since = MomentField(help_text="ISO 8601. Without an offset it is UTC.")
    until = MomentField(help_text="Not included.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if not timedelta() < attrs["until"] - attrs["since"] <= self.longest:
            advice = f"This must be after `since`, by at most {self.longest / timedelta(hours=1):g} hours."
            raise serializers.ValidationError({"until": advice})
        return attrs


class TimelineFilterSerializer(SpanSerializer):
    camera = ListField(
        child=IdField(),
        required=False,
        max_length=MAX_CAMERAS,
        help_text="Repeat it for each. Without it, all.",
    )


class FootageFilterSerializer(SpanSerializer):
    longest = timedelta(days=1)
    camera = IdField()


class CellsSerializer(serializers.Serializer):
    """Columns, with a row for each cell that has data."""

    start = ListField(child=FloatField(), help_text=EPOCH)
    end = ListField(child=FloatField(), help_text=EPOCH)
    seconds = ListField(child=FloatField(), help_text="How much of the cell has data.")
    mean = ListField(child=FloatField(), help_text="People in view.")
    peak = ListField(child=FloatField())
    load = ListField(child=FloatField(allow_null=True), help_text="The highest crowd level. 1 is the limit.")


class MarkSerializer(serializers.Serializer):
    id = IntegerField()
    kind = ChoiceField(Kind.choices)
    variant = CharField()
    severity = ChoiceField(Severity.choices)
    verdict = CharField()
    start = FloatField(help_text=EPOCH)
    end = FloatField(help_text=EPOCH)


class TimelineRowSerializer(serializers.Serializer):
    id = IntegerField()
    cells = CellsSerializer()
    incidents = MarkSerializer(many=True)


class TimelineSerializer(serializers.Serializer):
    step_s = IntegerField(help_text="The longest that a cell is. It follows from the length of the span.")
    all_incidents = BooleanField(help_text="False if there were too many to give.")
    cameras = TimelineRowSerializer(many=True)


class PlayableSerializer(serializers.ModelSerializer):
    video = serializers.SerializerMethodField(help_text="Null while a copy for browsers is being made.")
    url = CharField(source="review_url")

    class Meta:
        model = Recording
        fields = ["id", "starts_at", "duration_s", "video", "url"]

    def get_video(self, recording: Recording) -> str | None:
        return playback_of(recording).url


class FootageSerializer(serializers.Serializer):
    recordings = PlayableSerializer(many=True)
    resumes_at = serializers.DateTimeField(
        allow_null=True, help_text="The start of the first one after the span."
    )


class CameraDaySerializer(serializers.Serializer):
    id = IntegerField(source="camera.pk")
    missing_s = FloatField(help_text="How much of the day has no data.")
    peak = FloatField(allow_null=True)
    peak_at = serializers.DateTimeField(allow_null=True, help_text="The start of that minute.")
    incidents = IntegerField(help_text="Without faults and false alarms.")
    faults = IntegerField()


class DaySummarySerializer(serializers.Serializer):
    since = serializers.DateTimeField()
    until = serializers.DateTimeField()
    recent = BooleanField(help_text="False if the last 24 hours have no results, and this is an earlier day.")
    waiting = IntegerField(help_text="Incidents of any date that have no verdict.")
    waiting_critical = IntegerField()
    assigned = IntegerField(help_text="Those of them that are assigned to you.")
    cameras = CameraDaySerializer(many=True)
