from rest_framework import serializers

from footage.models import Camera
from footage.serializers import Visible
from inference.kinds import Kind
from review.alerts.addresses import MAX_LENGTH, PORTAL_URL
from review.alerts.models import Acknowledgement, Alert, Destination


class DestinationSerializer(serializers.ModelSerializer):
    address = serializers.CharField(write_only=True, max_length=MAX_LENGTH, help_text="Never returned.")
    portal_url = serializers.RegexField(
        PORTAL_URL, max_length=300, required=False, allow_blank=True, help_text="Where links in alerts lead."
    )
    cameras = Visible(many=True, required=False, queryset=Camera.objects.all(), help_text="Empty for all.")
    kinds = serializers.ListField(
        child=serializers.ChoiceField(Kind.choices), required=False, max_length=50, help_text="Empty for all."
    )
    # A form that leaves a flag out would otherwise turn it off.
    past_footage = serializers.BooleanField(default=True)
    enabled = serializers.BooleanField(default=True)
    error = serializers.CharField(source="trouble", read_only=True, help_text="Blank while it works.")
    waiting = serializers.IntegerField(read_only=True, default=0, help_text="Messages not yet delivered.")

    class Meta:
        model = Destination
        fields = [
            *(
                "id",
                "name",
                "channel",
                "address",
                "shown_as",
                "portal_url",
                "all_cameras",
                "cameras",
                "kinds",
            ),
            *("min_severity", "past_footage", "cool_down_min", "enabled"),
            *("error", "waiting", "retry_at", "sent_at"),
        ]
        read_only_fields = ["shown_as", "all_cameras", "retry_at", "sent_at"]


class DestinationWithSecretSerializer(DestinationSerializer):
    class Meta(DestinationSerializer.Meta):
        fields = [*DestinationSerializer.Meta.fields, "secret"]
        read_only_fields = [*DestinationSerializer.Meta.read_only_fields, "secret"]


class AlertSerializer(serializers.ModelSerializer):
    state = serializers.ChoiceField(Alert.State.choices, read_only=True)
    outcome = serializers.CharField(read_only=True, help_text="The state in words, with any error.")
    sent_at = serializers.DateTimeField(read_only=True, allow_null=True)

    class Meta:
        model = Alert
        fields = [
            *("id", "incident", "destination", "destination_name", "severity", "escalation", "created_at"),
            *("state", "outcome", "held_back", "delivery", "sent_at"),
        ]


class AlertFilterSerializer(serializers.Serializer):
    incident = serializers.IntegerField(required=False, min_value=1, max_value=2**63 - 1)
    destination = serializers.IntegerField(required=False, min_value=1, max_value=2**63 - 1)


class AcknowledgementSerializer(serializers.ModelSerializer):
    by = serializers.CharField(read_only=True)

    class Meta:
        model = Acknowledgement
        fields = ["incident", "severity", "by", "at"]
