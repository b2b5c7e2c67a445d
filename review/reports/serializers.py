from rest_framework import serializers

from accounts.authentication import caller
from footage.models import Camera, Site
from footage.serializers import Visible
from inference.models import Incident
from jobs.serializers import JobSerializer
from review.reports.exports import MARGIN_S, MAX_REASON
from review.reports.models import Export
from review.reports.periods import LENGTHS, Period, latest_day
from vision.errors import BadInput


class FileSerializer(serializers.Serializer):
    name = serializers.CharField()
    kind = serializers.CharField(help_text="zip, pdf, clip, still or data")
    camera = serializers.CharField(allow_blank=True)
    bytes = serializers.IntegerField()
    sha256 = serializers.CharField()
    url = serializers.CharField()


class IncidentExportSerializer(serializers.ModelSerializer):
    incident = Visible(queryset=Incident.objects.all())
    cameras = Visible(many=True, required=False, queryset=Camera.objects.all(), help_text="Beside its own.")
    format = serializers.ChoiceField(Export.Format.choices, default=Export.Format.ZIP)
    before_s = serializers.FloatField(default=MARGIN_S, help_text="How long before the incident clips start.")
    length_s = serializers.FloatField(
        required=False, min_value=1, help_text="By default, to a little after it."
    )
    blur = serializers.BooleanField(default=True, help_text="Only a manager may turn it off, with a reason.")
    reason = serializers.CharField(required=False, allow_blank=True, max_length=MAX_REASON)
    created_by = serializers.CharField(read_only=True)
    expires_at = serializers.DateTimeField(read_only=True)
    job = JobSerializer(read_only=True, allow_null=True)
    files = FileSerializer(
        source="listed_files", many=True, read_only=True, help_text="Empty until it is made."
    )

    class Meta:
        model = Export
        fields = [
            *("id", "incident", "cameras", "format", "before_s", "length_s", "blur", "reason"),
            *("created_by", "created_at", "made_at", "expires_at", "job", "files"),
        ]
        read_only_fields = ["created_at", "made_at"]


class PeriodChoiceSerializer(serializers.Serializer):
    site = Visible(
        queryset=Site.objects.all(), required=False, help_text="By default the camera's, or the first."
    )
    camera = Visible(many=True, required=False, queryset=Camera.objects.all(), help_text="By default, all.")
    day = serializers.DateField(
        required=False, help_text="By the site's clock. By default, the last with data."
    )
    length = serializers.ChoiceField(list(LENGTHS), default="day", help_text="A week starts on Monday.")

    def period(self) -> Period:
        given, user = self.validated_data, caller(self.context["request"])
        cameras = given.get("camera", [])
        site = given.get("site") or (cameras[0].site if cameras else Site.objects.visible_to(user).first())
        if site is None:
            raise BadInput("There is no site yet.")
        return Period(site, given.get("day") or latest_day(site, user), given["length"], user, cameras)


class IntervalChoiceSerializer(PeriodChoiceSerializer):
    interval = serializers.ChoiceField(["hour", "day"], default="hour")


class PeriodIntervalSerializer(serializers.Serializer):
    starts_at = serializers.DateTimeField()
    ends_at = serializers.DateTimeField()
    seconds_with_data = serializers.FloatField()
    parts = serializers.ListField(
        child=serializers.DictField(),
        help_text="The view, each line and each zone, with the CSV's column names. Empty for a gap.",
    )


class PeriodCameraSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    peak_at = serializers.DateTimeField(allow_null=True, help_text="The minute of its highest count.")
    whole = PeriodIntervalSerializer()
    intervals = PeriodIntervalSerializer(many=True)


class PeriodSerializer(serializers.Serializer):
    site = serializers.IntegerField()
    time_zone = serializers.CharField()
    starts_at = serializers.DateTimeField()
    ends_at = serializers.DateTimeField()
    cautions = serializers.ListField(child=serializers.CharField())
    incidents = serializers.DictField(
        child=serializers.IntegerField(), help_text="total, confirmed, false_alarm and unreviewed"
    )
    cameras = PeriodCameraSerializer(many=True)


class BulletinSerializer(serializers.Serializer):
    text = serializers.CharField()
