"""Describes, for the OpenAPI page, the JSON that the API shares with the commands."""

from rest_framework.fields import (
    BooleanField,
    CharField,
    ChoiceField,
    DateTimeField,
    DictField,
    FloatField,
    IntegerField,
    ListField,
)
from rest_framework.serializers import Serializer

from inference.kinds import Kind, Severity, Variant
from inference.serializers import FlowSerializer, LevelSerializer


class SampleSerializer(Serializer):
    t = FloatField(help_text="Seconds from the recording's start.")
    count = FloatField()
    speed = FloatField(help_text="The people's mean, in body heights a second.")
    kinetic_energy = FloatField()
    density = FloatField()
    entropy = FloatField()
    dispersal = FloatField(required=False, help_text="From 0 to 1.")
    fight = FloatField(required=False, help_text="The fight model's confidence, from 0 to 1.")
    packing = FloatField(required=False, help_text="Estimated people a square metre where they are thickest.")
    load = FloatField(required=False, help_text="The crowd, as a share of its limit or of an unusual one.")
    zones = ListField(child=FloatField(), help_text="Counts, in the order of the result's `zones`.")


class LineTotalSerializer(FlowSerializer):
    name = CharField()


class ZoneTotalSerializer(LevelSerializer):
    name = CharField()


class GapSerializer(Serializer):
    start = FloatField()
    end = FloatField()


class FindingSerializer(GapSerializer):
    id = IntegerField(allow_null=True, help_text="Of the lasting incident.")
    kind = ChoiceField(Kind.choices)
    variant = ChoiceField(Variant.choices, allow_blank=True)
    severity = ChoiceField(Severity.choices)
    raised = FloatField()
    confidence = FloatField()
    text = CharField()
    where = ListField(child=FloatField(), allow_null=True, help_text="xyxy, in shares of the frame.")
    facts = DictField()


class CaptionSerializer(Serializer):
    t = FloatField()
    text = CharField()
    incident = IntegerField(allow_null=True)
    confidence = FloatField(allow_null=True)
    by = CharField(help_text="Who wrote or accepted it.")


class ResultSerializer(Serializer):
    analysis = IntegerField()
    recording = IntegerField(allow_null=True)
    name = CharField()
    camera = CharField()
    simulated = BooleanField()
    url = CharField(allow_null=True, help_text="The review page.")
    starts_at = DateTimeField(allow_null=True, help_text="Null if the recording's time is not known.")
    duration = FloatField(help_text="Seconds.")
    frames = IntegerField()
    width = IntegerField(help_text="Of the upright stored frame.")
    height = IntegerField()
    model = CharField()
    model_version = CharField()
    model_versions = DictField(help_text="The name and version of each role's model.")
    settings = DictField()
    sensitivity = DictField(child=CharField())
    count = LevelSerializer()
    lines = LineTotalSerializer(many=True, help_text="Those given, in order, or else the camera's.")
    flow = FlowSerializer(allow_null=True, help_text="By the flow classifier, if the camera has one.")
    zones = ZoneTotalSerializer(many=True)
    incidents = FindingSerializer(many=True)
    gaps = GapSerializer(many=True, help_text="Where nothing could be decoded, or the camera was blind.")
    captions = CaptionSerializer(many=True)
    samples = SampleSerializer(many=True, help_text="Every analysed frame.")


class BoxSerializer(Serializer):
    part = CharField(help_text="body, head_shoulder or head.")
    xyxy = ListField(child=FloatField(), help_text="Pixels of the upright image.")
    score = FloatField()


class CountSerializer(Serializer):
    path = CharField(help_text="The name that the file came with.")
    count = FloatField()
    heads = ListField(child=ListField(child=FloatField()), help_text="[x, y] in pixels.")
    boxes = BoxSerializer(many=True, help_text="Down to a score of 0.05.")
