from rest_framework import serializers

from jobs.serializers import JobSerializer


class TallySerializer(serializers.Serializer):
    dataset = serializers.IntegerField(source="dataset.pk", allow_null=True)
    total = serializers.IntegerField()
    accepted = serializers.IntegerField()
    unreviewed = serializers.IntegerField()


class ImprovementSerializer(serializers.Serializer):
    step = serializers.CharField(help_text="What comes next: pick, label, train, activate or done.")
    busy_with = JobSerializer(allow_null=True)
    training = TallySerializer()
    held_out = TallySerializer()
    run = serializers.IntegerField(
        source="run.pk", allow_null=True, help_text="The latest. It has the scores."
    )


class MeasuringSerializer(serializers.Serializer):
    unreviewed = serializers.BooleanField(default=False, help_text="Also use labels that wait for review.")


class FineTuningSerializer(MeasuringSerializer):
    quick = serializers.BooleanField(default=False)


class CrowdLevelSerializer(serializers.Serializer):
    low = serializers.IntegerField()
    high = serializers.IntegerField(allow_null=True)
    frames = serializers.IntegerField()
    mae = serializers.FloatField()
    bias = serializers.FloatField(help_text="The count less the truth, on average.")


class AccuracySerializer(serializers.Serializer):
    """All but the model is null or empty until that model has been measured on this camera."""

    model = serializers.CharField(source="model.name")
    measured_at = serializers.DateTimeField(source="evaluation.created_at", allow_null=True)
    frames = serializers.IntegerField(source="evaluation.size", allow_null=True)
    mae = serializers.FloatField(source="evaluation.values.mae", allow_null=True)
    bias = serializers.FloatField(source="evaluation.values.bias", allow_null=True)
    densest = serializers.IntegerField(
        allow_null=True, help_text="It may undercount beyond this many people."
    )
    simulated_labels = serializers.BooleanField(source="improvement.simulated_labels", allow_null=True)
    levels = CrowdLevelSerializer(many=True)
