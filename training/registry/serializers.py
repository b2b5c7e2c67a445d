from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotation.models import Dataset
from footage.models import Camera
from training.registry.evaluating import MAX_MODELS
from training.registry.models import Activation, Evaluation, Model
from training.registry.names import MAX_NAME
from training.registry.roles import ROLE_TITLES

ROLES = list(ROLE_TITLES.items())


class Id(serializers.PrimaryKeyRelatedField):
    def __init__(self, **options: Any) -> None:
        super().__init__(pk_field=serializers.IntegerField(min_value=1, max_value=2**63 - 1), **options)


class UseSerializer(serializers.Serializer):
    role = serializers.CharField()
    camera = serializers.IntegerField(allow_null=True, help_text="Null stands for all cameras.")


class TrainedModelSerializer(serializers.ModelSerializer):
    created_by = serializers.CharField(source="created_by.username", allow_null=True, read_only=True)
    in_use = serializers.SerializerMethodField()
    run_url = serializers.CharField(source="url", read_only=True)

    class Meta:
        model = Model
        fields = [
            *("id", "name", "description", "kind", "origin", "version", "size_bytes", "roles", "parts"),
            *(
                "per_camera",
                "cameras",
                "parents",
                "foreign_ancestors",
                "research_only",
                "parameters",
                "facts",
            ),
            *("in_use", "run_url", "created_by", "created_at"),
        ]
        read_only_fields = [name for name in fields if name not in ("name", "description")]

    @extend_schema_field(UseSerializer(many=True))
    def get_in_use(self, model: Model) -> Any:
        return UseSerializer(self.context["view"].usage.of(model), many=True).data


class ModelFilterSerializer(serializers.Serializer):
    name = serializers.CharField(required=False)
    kind = serializers.CharField(required=False)
    role = serializers.ChoiceField(ROLES, required=False)


class BundleSerializer(serializers.Serializer):
    file = serializers.FileField()
    name = serializers.CharField(max_length=MAX_NAME, default="", allow_blank=True)


class ScopeSerializer(serializers.Serializer):
    camera = Id(
        queryset=Camera.objects.all(), default=None, allow_null=True, help_text="Null for all cameras."
    )


class ActivateSerializer(ScopeSerializer):
    roles = serializers.ListField(
        child=serializers.CharField(max_length=20),
        required=False,
        help_text="By default, all that it has learned.",
    )
    confirmed = serializers.BooleanField(
        default=False, help_text="Go ahead in spite of the reasons of a 409."
    )


class DoubtsSerializer(serializers.Serializer):
    detail = serializers.CharField()
    reasons = serializers.ListField(child=serializers.CharField())


class ReleaseSerializer(serializers.Serializer):
    camera = Id(queryset=Camera.objects.all())
    roles = serializers.ListField(child=serializers.CharField(max_length=20), required=False)


class ReanalyseSerializer(ScopeSerializer):
    since = serializers.DateTimeField(default=None, allow_null=True)
    until = serializers.DateTimeField(default=None, allow_null=True)


class ActiveModelSerializer(serializers.Serializer):
    role = serializers.CharField()
    id = serializers.IntegerField(source="model.pk")
    name = serializers.CharField(source="model.name")
    version = serializers.CharField(source="model.version")


class ActivationSerializer(serializers.ModelSerializer):
    state = serializers.CharField(help_text="current, replaced, undone or deleted")
    created_by = serializers.CharField(source="created_by.username", allow_null=True, read_only=True)
    undone_by = serializers.CharField(source="undone_by.username", allow_null=True, read_only=True)

    class Meta:
        model = Activation
        fields = [
            *("id", "role", "camera", "model", "model_name", "state", "despite"),
            *("created_by", "created_at", "undone_by", "undone_at"),
        ]


class EvaluationSerializer(serializers.ModelSerializer):
    model = serializers.CharField(source="model.name")
    model_id = serializers.IntegerField()
    kind = serializers.CharField(source="model.kind")
    items = serializers.IntegerField(source="size")
    scores = serializers.DictField(source="values", child=serializers.FloatField())
    url = serializers.CharField(source="get_absolute_url")

    class Meta:
        model = Evaluation
        fields = [
            *("id", "model", "model_id", "kind", "version", "test_set", "test_key"),
            *("items", "flagged", "scores", "url", "created_at"),
        ]


class EvaluationReportSerializer(EvaluationSerializer):
    definitions = serializers.JSONField(source="scores", help_text="Each score's title, unit and direction.")
    tables = serializers.JSONField(source="details.tables")
    curves = serializers.JSONField(source="details.curves")
    facts = serializers.JSONField(source="details.facts")
    worst = serializers.SerializerMethodField()

    class Meta(EvaluationSerializer.Meta):
        fields = [
            *EvaluationSerializer.Meta.fields,
            *("flagged_items", "definitions", "tables", "curves", "facts", "worst"),
        ]

    def get_worst(self, evaluation: Evaluation) -> list[dict[str, Any]]:
        return [{"id": case["item"], "text": case["text"]} for case in evaluation.details["cases"]]


class EvaluationFilterSerializer(serializers.Serializer):
    model = Id(queryset=Model.objects.all(), required=False)
    test_key = serializers.CharField(required=False, help_text="Those on one test set, to compare.")
    job = serializers.IntegerField(required=False, min_value=1, help_text="Those that this job made.")


class NewEvaluationSerializer(serializers.Serializer):
    models = serializers.ListField(
        child=Id(queryset=Model.objects.all()), min_length=1, max_length=MAX_MODELS
    )
    datasets = serializers.ListField(child=Id(queryset=Dataset.objects.all()), default=list, max_length=50)
    like = Id(
        queryset=Evaluation.objects.all(), default=None, help_text="An evaluation whose test set to use."
    )
    whole = serializers.BooleanField(default=False, help_text="All of the datasets, whatever their splits.")
    unseen = serializers.BooleanField(default=False, help_text="Leave out what any of the models trained on.")

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        datasets, like = list(dict.fromkeys(given.pop("datasets"))), given.pop("like")
        if bool(datasets) == bool(like):
            raise serializers.ValidationError("Give either `datasets` or `like`.")
        return {**given, "on": like or datasets}
