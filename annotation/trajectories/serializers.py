from rest_framework import serializers

from annotation.models import Frame
from annotation.serializers import whole
from annotation.trajectories.collecting import MAX_COUNT, USUAL_COUNT
from annotation.trajectories.models import Trajectory
from footage.models import Camera, Line
from footage.serializers import Visible


class TrajectorySerializer(serializers.ModelSerializer):
    name = serializers.CharField(read_only=True)

    class Meta:
        model = Trajectory
        fields = ["id", "name", "camera", "recording", "starts_s", "points", "aspect", "direction", "split"]


class TrajectorySourceSerializer(serializers.Serializer):
    camera = Visible(queryset=Camera.objects.all())
    most = serializers.IntegerField(min_value=1, max_value=MAX_COUNT, default=USUAL_COUNT)


class TrajectoryMarksSerializer(serializers.Serializer):
    trajectories = serializers.ListField(child=whole(), min_length=1, max_length=MAX_COUNT)
    direction = serializers.ChoiceField(Trajectory.Direction.choices, allow_blank=True, required=False)
    split = serializers.ChoiceField(Frame.Split.choices, allow_blank=True, required=False)


class TrajectoryLineSerializer(serializers.Serializer):
    line = Visible(queryset=Line.objects.all())
