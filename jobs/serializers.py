from rest_framework import serializers

from jobs.models import Job, LogLine, Queue


class JobSerializer(serializers.ModelSerializer):
    created_by = serializers.CharField(source="created_by.username", allow_null=True, read_only=True)
    seconds_left = serializers.FloatField(allow_null=True, read_only=True)

    class Meta:
        model = Job
        fields = [
            *("id", "title", "name", "queue", "url", "created_by"),
            *("state", "progress", "seconds_left", "message", "attempt"),
            *("created_at", "started_at", "finished_at"),
        ]
        read_only_fields = fields


class JobFilterSerializer(serializers.Serializer):
    state = serializers.ChoiceField(Job.State.choices, required=False)
    queue = serializers.ChoiceField(Queue.choices, required=False)


class LogLineSerializer(serializers.ModelSerializer):
    class Meta:
        model = LogLine
        fields = ["id", "at", "text"]
