from datetime import datetime, timedelta
from typing import Any

from rest_framework import serializers
from rest_framework.fields import CharField, DictField, FloatField, IntegerField, ListField

from inference import tables
from inference.kinds import DETECTED, Kind, Level
from inference.models import Analysis, Candidate, Incident, Measurement
from inference.sensitivity import LISTED, PREVIEW_DAYS
from jobs.serializers import JobSerializer

MAX_IMAGES = 32
MAX_ROLLED_UP = timedelta(days=93)


class AnalysisSerializer(serializers.ModelSerializer):
    state = serializers.ChoiceField(
        Analysis.State.choices, help_text="`updating` while changed lines or zones are being applied."
    )
    url = CharField(allow_null=True, help_text="The review page. Null once the recording is deleted.")
    result = serializers.HyperlinkedIdentityField("inference:api_result", help_text="Ready when it is done.")
    peak_count = FloatField(allow_null=True)
    job = JobSerializer(allow_null=True)

    class Meta:
        model = Analysis
        fields = [
            *("id", "state", "result", "url", "current", "camera", "recording", "name"),
            *("starts_at", "ends_at", "duration_s", "analysed_s", "peak_count"),
            *("model", "model_version", "model_versions", "settings", "sensitivity"),
            *("created_at", "finished_at", "job"),
        ]


class VideoSerializer(serializers.Serializer):
    video = serializers.FileField()
    camera = CharField(
        required=False, help_text="NAME or SITE/NAME; made if new. Without it the file gets its own."
    )
    line = ListField(
        child=CharField(),
        required=False,
        help_text="X1,Y1,X2,Y2 in pixels, for this recording alone. Top to bottom, in is left to right.",
    )


class IncidentSerializer(serializers.ModelSerializer):
    recording = IntegerField(source="analysis.recording_id", allow_null=True)
    withdrawn = serializers.BooleanField(help_text="No current analysis finds it any more.")
    url = CharField(allow_null=True, help_text="The review page at its start, while the footage is kept.")

    class Meta:
        model = Incident
        fields = [
            *("id", "camera", "kind", "starts_at", "raised_at", "ends_at", "confidence", "text"),
            *("variant", "severity", "where", "zone", "facts", "signals", "added_by", "recomputed_at"),
            *("withdrawn", "analysis", "recording", "url"),
        ]


class LevelSerializer(serializers.Serializer):
    mean = FloatField(allow_null=True)
    peak = FloatField(allow_null=True)


class ZoneLevelSerializer(LevelSerializer):
    id = IntegerField()
    over_s = FloatField(required=False, help_text="Seconds over its limit, if it has one.")
    per_m2 = LevelSerializer(required=False, help_text="People a square metre, if it has a floor area.")
    fruin_s = DictField(child=FloatField(), required=False, help_text="Seconds at each of Fruin's levels.")


class FlowSerializer(serializers.Serializer):
    vars()["in"] = IntegerField()  # A keyword cannot be an attribute's name.
    out = IntegerField()


class CrossingsSerializer(FlowSerializer):
    id = IntegerField()


class MeasurementSerializer(serializers.Serializer):
    starts_at = serializers.DateTimeField()
    seconds = FloatField(help_text="How much of the interval has data.")
    count = LevelSerializer()
    zones = ZoneLevelSerializer(many=True)
    lines = CrossingsSerializer(many=True)
    speed = FloatField(help_text="The mean, in body heights a second.")
    kinetic_energy = FloatField()
    density = FloatField()
    entropy = FloatField()
    dispersal = LevelSerializer(help_text="Scores from 0 to 1.")
    fight = LevelSerializer()
    load = LevelSerializer(help_text="The crowd, as a share of its limit or of an unusual one.")
    levels = DictField(child=FloatField(allow_null=True), help_text="Seconds quiet, busy and crowded.")
    flow = FlowSerializer(allow_null=True, help_text="By the flow classifier, if the camera has one.")

    def to_representation(self, instance: Measurement) -> dict[str, Any]:
        summary = instance.summary

        def level(column: str) -> dict[str, float | None]:
            return {"mean": tables.mean(summary, column), "peak": tables.peak(summary, column)}

        def zone(pk: int) -> dict[str, Any]:
            figures: dict[str, Any] = {"id": pk, **level(f"zone:{pk}")}
            if f"over_s:{pk}" in summary:
                figures["over_s"] = tables.total(summary, f"over_s:{pk}")
            if f"per_m2:{pk}" in summary:
                seconds = {
                    to: tables.total(summary, f"{name}:{pk}") for name, to in tables.FRUIN_LEVELS.items()
                }
                figures |= {"per_m2": level(f"per_m2:{pk}"), "fruin_s": seconds}
            return figures

        return {
            "starts_at": self.fields["starts_at"].to_representation(instance.starts_at),
            "seconds": tables.total(summary, "seconds"),
            "count": level("count"),
            "zones": list(map(zone, tables.ids_in(summary, "zone"))),
            "lines": [
                {"id": line, **{way: tables.total(summary, f"{way}:{line}") for way in ("in", "out")}}
                for line in tables.ids_in(summary, "in")
            ],
            **{name: tables.mean(summary, name) for name in tables.SIGNALS},
            **{name: level(name) for name in ("dispersal", "fight", "load")},
            "levels": {name.removesuffix("_s"): tables.total(summary, name) for name in tables.CROWD_LEVELS},
            "flow": tables.flow(summary),
        }


def _id_field(**options: Any) -> IntegerField:
    return IntegerField(min_value=1, max_value=2**63 - 1, **options)


class SpanFilterSerializer(serializers.Serializer):
    camera = _id_field(required=False)
    since = serializers.DateTimeField(required=False, help_text="ISO 8601. Without an offset it is UTC.")
    until = serializers.DateTimeField(required=False, help_text="Not included.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "since" in attrs and "until" in attrs and attrs["since"] > attrs["until"]:
            raise serializers.ValidationError({"until": "This is before `since`."})
        return attrs


class AnalysisFilterSerializer(SpanFilterSerializer):
    recording = _id_field(required=False)


class IncidentFilterSerializer(SpanFilterSerializer):
    kind = serializers.ChoiceField(Kind.choices, required=False)
    withdrawn = serializers.BooleanField(default=False, help_text="List the withdrawn ones instead.")


class MeasurementFilterSerializer(SpanFilterSerializer):
    camera = _id_field()
    interval = serializers.ChoiceField(
        ["minute", "hour", "day"],
        default="minute",
        help_text=f"Hours and days are the site's, and need a span of up to {MAX_ROLLED_UP.days} days.",
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        bounded = "since" in attrs and "until" in attrs and attrs["until"] - attrs["since"] <= MAX_ROLLED_UP
        if attrs["interval"] != "minute" and not bounded:
            advice = f"Hours and days need `since` and `until`, at most {MAX_ROLLED_UP.days} days apart."
            raise serializers.ValidationError({"interval": advice})
        return super().validate(attrs)


class SensitivitySerializer(serializers.Serializer):
    def get_fields(self) -> dict[str, Any]:
        return {kind.value: serializers.ChoiceField(Level.choices, required=False) for kind in DETECTED}

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if unknown := sorted(set(self.initial_data) - set(self.fields)):
            raise serializers.ValidationError({unknown[0]: f"The kinds are {', '.join(self.fields)}."})
        return attrs


class CandidateSerializer(serializers.ModelSerializer):
    starts_at = serializers.SerializerMethodField()
    text = CharField()
    url = CharField(allow_null=True, help_text="The review page at its start, while the footage is kept.")

    class Meta:
        model = Candidate
        fields = ["starts_at", "variant", "severity", "confidence", "text", "url"]

    def get_starts_at(self, candidate: Candidate) -> datetime:
        return candidate.span[0]


class PreviewLevelSerializer(serializers.Serializer):
    kind = serializers.ChoiceField(Kind.choices)
    level = serializers.ChoiceField(Level.choices)
    count = IntegerField()
    latest = CandidateSerializer(many=True, help_text=f"Up to {LISTED}.")


class PreviewSerializer(serializers.Serializer):
    since = serializers.DateTimeField(allow_null=True)
    hours = FloatField(help_text="Of footage behind these figures.")
    levels = PreviewLevelSerializer(many=True)


class PreviewFilterSerializer(serializers.Serializer):
    days = IntegerField(min_value=1, max_value=MAX_ROLLED_UP.days, default=PREVIEW_DAYS)


class ImagesSerializer(serializers.Serializer):
    image = ListField(child=serializers.FileField(), min_length=1, max_length=MAX_IMAGES)
    model = CharField(
        default="", allow_blank=True, help_text="Its name. By default, the one in use for all cameras."
    )
