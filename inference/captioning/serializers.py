from rest_framework import serializers

from footage.models import Camera, Recording
from footage.serializers import Visible
from inference.captioning.models import Caption
from inference.models import Incident


class StoredCaptionSerializer(serializers.ModelSerializer):
    subject = serializers.CharField(help_text="recording, incident or moment")
    state = serializers.CharField(help_text="waiting, withheld, written, accepted, edited or rejected")
    credit = serializers.CharField(help_text="Who stands behind the text. Show it with the text.")
    url = serializers.CharField(allow_null=True, help_text="The moment in the player, while footage is kept.")

    class Meta:
        model = Caption
        fields = ["id", "camera", "recording", "incident", "subject", "t", "at", "state", "text", "credit"]
        fields += ["why", "confidence", "model", "model_version", "model_text", "judged_at", "job", "url"]


class CaptionFilterSerializer(serializers.Serializer):
    q = serializers.CharField(required=False, allow_blank=True, help_text="Words that it must all have.")
    camera = Visible(queryset=Camera.objects.all(), required=False)
    recording = Visible(queryset=Recording.objects.all(), required=False)
    incident = Visible(queryset=Incident.objects.all(), required=False)


class CaptionMomentSerializer(serializers.Serializer):
    t = serializers.FloatField(min_value=0, help_text="Seconds from the recording's start.")


class CaptionTextSerializer(serializers.Serializer):
    text = serializers.CharField(help_text="The model's own words accept its caption. Others edit it.")
