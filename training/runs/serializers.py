from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotation.models import Dataset
from footage.models import Camera
from jobs.serializers import JobSerializer
from training.runs.models import Run
from training.runs.orders import MAX_SEED
from training.runs.results import cross_validation, evaluations_of
from training.snapshots.models import Snapshot
from training.snapshots.selection import MAX_FOLDS, MAX_SHARE, HoldOut

MAX_ID = 2**63 - 1


class OrderSerializer(serializers.Serializer):
    """As multipart, `parameters` is JSON text, and each file is a part named after its parameter."""

    kind = serializers.CharField()
    datasets = serializers.PrimaryKeyRelatedField(
        queryset=Dataset.objects.all(),
        many=True,
        allow_empty=False,
        pk_field=serializers.IntegerField(min_value=0, max_value=MAX_ID),
    )
    preset = serializers.CharField(default="", allow_blank=True)
    parameters = serializers.JSONField(default=dict, help_text="Those that differ from the preset's.")
    name = serializers.CharField(default="", allow_blank=True, max_length=100, help_text="For the model.")
    seed = serializers.IntegerField(default=0, min_value=0, max_value=MAX_SEED)
    device = serializers.ChoiceField(Run.Device.choices, default=Run.Device.AUTO.value)
    test_share = serializers.FloatField(default=0.1, min_value=0, max_value=MAX_SHARE)
    validation_share = serializers.FloatField(default=0.1, min_value=0, max_value=MAX_SHARE)
    hold_out = serializers.ChoiceField(HoldOut.choices, default=HoldOut.AUTO.value)
    folds = serializers.IntegerField(default=0, min_value=0, max_value=MAX_FOLDS)
    unreviewed = serializers.BooleanField(default=False)
    model_labelled = serializers.BooleanField(default=False)
    compare = serializers.BooleanField(default=True, help_text="Score the model in use on the test part too.")
    camera = serializers.PrimaryKeyRelatedField(
        queryset=Camera.objects.all(),
        default=None,
        allow_null=True,
        pk_field=serializers.IntegerField(min_value=0, max_value=MAX_ID),
        help_text="Whose model is the one in use.",
    )

    def validate_parameters(self, parameters: Any) -> Any:
        if not isinstance(parameters, dict):
            raise serializers.ValidationError("Give an object of names and values.")
        return parameters


class CheckedRunSerializer(serializers.Serializer):
    parameters = serializers.JSONField()
    counts = serializers.JSONField(
        allow_null=True, help_text="Null if the datasets are too large to read now."
    )
    notes = serializers.ListField(child=serializers.CharField())


class SnapshotSerializer(serializers.ModelSerializer):
    class Meta:
        model = Snapshot
        fields = ["id", "material", "counts", "notes", "created_at"]


class RunScoresSerializer(serializers.Serializer):
    evaluation = serializers.IntegerField(source="pk")
    model = serializers.CharField(source="model.name")
    flagged = serializers.IntegerField()
    scores = serializers.DictField(source="values", child=serializers.FloatField())


class RunSerializer(serializers.ModelSerializer):
    url = serializers.CharField(source="get_absolute_url")
    job = JobSerializer()
    snapshot = SnapshotSerializer(allow_null=True)
    model_name = serializers.CharField(source="model.name", allow_null=True)
    failure = serializers.CharField()
    diverged = serializers.BooleanField()
    evaluations = serializers.SerializerMethodField(help_text="On its test part, its own model's first.")
    cross_validation = serializers.SerializerMethodField()

    class Meta:
        model = Run
        fields = [
            *("id", "url", "name", "kind", "preset", "parameters", "datasets", "selection", "seed"),
            *("device", "compare", "camera", "hardware", "code_version", "created_at", "job", "failure"),
            *("diverged", "snapshot", "model", "model_name", "evaluations", "cross_validation"),
        ]

    @extend_schema_field(RunScoresSerializer(many=True))
    def get_evaluations(self, run: Run) -> Any:
        own, others = evaluations_of(run)
        return RunScoresSerializer([own, *others] if own else others, many=True).data

    def get_cross_validation(self, run: Run) -> dict[str, dict[str, float]]:
        return cross_validation(run)


class RunCurveSerializer(serializers.Serializer):
    name = serializers.CharField()
    fold = serializers.IntegerField(allow_null=True)
    points = serializers.JSONField(help_text="[[step, value], ...]")


class KindSerializer(serializers.Serializer):
    name = serializers.CharField()
    title = serializers.CharField()
    description = serializers.CharField()
    material = serializers.CharField()
    roles = serializers.ListField(child=serializers.CharField())
    parameters = serializers.JSONField(help_text="Each one's name, type, default, bounds, choices and help.")
    presets = serializers.JSONField()
