import json
from typing import Any

from rest_framework import serializers

from annotation.models import Dataset
from annotation.transfer.models import Export, Import
from footage.serializers import Visible
from jobs.serializers import JobSerializer
from vision.formats.classes import TARGETS, parse_map


class MapField(serializers.DictField):
    """An object in JSON. In a form, that object as text, or the field repeated with NAME=PART in each."""

    child = serializers.CharField()

    def get_value(self, dictionary: Any) -> Any:
        if not hasattr(dictionary, "getlist"):
            return super().get_value(dictionary)
        texts = dictionary.getlist(self.field_name)
        if not texts:
            return serializers.empty
        try:
            return json.loads(texts[0])
        except (ValueError, RecursionError):
            return parse_map(texts)


class ChoicesSerializer(serializers.Serializer):
    format = serializers.CharField(required=False, allow_blank=True, help_text="If it holds several.")
    map = MapField(required=False, help_text=f"By class name, one of {', '.join(TARGETS)}.")
    model = serializers.CharField(
        required=False, allow_blank=True, max_length=100, help_text="Names a model, to import as proposals."
    )
    fit = serializers.BooleanField(required=False, help_text="A new dataset fits frames inside 704x576.")


class NewImportSerializer(ChoicesSerializer):
    dataset = Visible(queryset=Dataset.of_frames.all(), required=False)
    dataset_name = serializers.CharField(
        required=False, help_text="In place of `dataset`. It is made if new."
    )
    file = serializers.FileField(required=False, help_text="A zip or a label file of up to 256 MB.")
    name = serializers.CharField(required=False, help_text="In place of `file`, for one sent in chunks.")
    size_bytes = serializers.IntegerField(required=False, min_value=1)
    start = serializers.BooleanField(
        default=False, help_text="Import as soon as it is here, with no preview."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("dataset" in attrs) == ("dataset_name" in attrs):
            raise serializers.ValidationError("Give either dataset or dataset_name.")
        if attrs.keys() & {"file", "name", "size_bytes"} not in ({"file"}, {"name", "size_bytes"}):
            raise serializers.ValidationError("Give either a file, or its name and size_bytes.")
        return attrs


class ImportSerializer(serializers.ModelSerializer):
    state = serializers.CharField(help_text="uploading, reading, previewed, importing, done or failed")
    received_bytes = serializers.IntegerField(help_text="Where the next chunk starts.")
    job = JobSerializer(allow_null=True)
    url = serializers.CharField(source="get_absolute_url")

    class Meta:
        model = Import
        fields = ["id", "name", "dataset", "dataset_name", "size_bytes", "received_bytes", "created_at"]
        fields += ["format", "map", "model", "fit", "state", "job", "url", "preview", "report"]


class NoteSerializer(serializers.Serializer):
    action = serializers.CharField(help_text="skipped, repaired, small or noted")
    file = serializers.CharField()
    image = serializers.CharField()
    rows = serializers.CharField()
    why = serializers.CharField()
    labels = serializers.IntegerField()
    frames = serializers.IntegerField()


class ExportSerializer(serializers.ModelSerializer):
    dataset = Visible(queryset=Dataset.of_frames.all())
    job = JobSerializer(read_only=True, allow_null=True)
    file_url = serializers.CharField(read_only=True, allow_null=True, help_text="Null until it is ready.")

    class Meta:
        model = Export
        fields = ["id", "dataset", "format", "created_at", "job", "report", "file_url"]
        read_only_fields = ["created_at", "report"]


class FormatSerializer(serializers.Serializer):
    name = serializers.CharField()
    title = serializers.CharField()
    exports = serializers.BooleanField(source="write")
    hint = serializers.CharField()
