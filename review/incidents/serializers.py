from datetime import date
from typing import Any

from django.urls import reverse
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.fields import CharField, ChoiceField, DateTimeField, IntegerField, SerializerMethodField

from accounts.models import User
from accounts.roles import Role
from footage.models import Camera
from footage.serializers import LocalDateTimeField, Visible
from footage.start_time import entered_instant
from inference.kinds import Kind, Severity
from inference.models import Incident
from inference.serializers import IncidentSerializer
from inference.series import signals_of
from review.incidents.evidence import clip_span, thumbnail_url
from review.incidents.inbox import STATES
from review.incidents.models import MAX_NOTE, Entry, Review, Verdict, review_of
from review.serializers import EARLIEST, LATEST, IdField, MomentField


class InboxFilterSerializer(serializers.Serializer):
    q = CharField(
        required=False,
        allow_blank=True,
        max_length=200,
        help_text="Each word must be in the sentence, a note or the caption.",
    )
    state = ChoiceField(list(STATES), default="waiting")
    site = IdField(required=False)
    camera = IdField(required=False)
    kind = ChoiceField(Kind.choices, required=False)
    severity = ChoiceField(Severity.choices, required=False)
    assignee = IdField(required=False)
    day = serializers.DateField(required=False, help_text="By the clock of each camera's site.")
    since = MomentField(required=False)
    until = MomentField(required=False)

    def validate_day(self, day: date) -> date:
        if not EARLIEST.date() <= day < LATEST.date():
            raise serializers.ValidationError(f"The year must be from {EARLIEST.year} to {LATEST.year - 1}.")
        return day


class InboxPageSerializer(InboxFilterSerializer):
    before = IdField(required=False)


class IncidentStandingSerializer(serializers.ModelSerializer):
    verdict = CharField(help_text="`confirmed`, `false_alarm`, or empty.")

    class Meta:
        model = Review
        fields = ["verdict", "judged_by", "judged_at", "assignee", "revision"]


class ClipSpanSerializer(serializers.Serializer):
    since = DateTimeField()
    until = DateTimeField()


class ReviewedSerializer(IncidentSerializer):
    review = SerializerMethodField()
    thumbnail = SerializerMethodField()
    page = SerializerMethodField()
    clip = SerializerMethodField(help_text="Ask /api/timeline/footage/ for this span to play it.")

    class Meta(IncidentSerializer.Meta):
        fields = [*IncidentSerializer.Meta.fields, "review", "thumbnail", "page", "clip"]

    @extend_schema_field(IncidentStandingSerializer)
    def get_review(self, incident: Incident) -> Any:
        return IncidentStandingSerializer(review_of(incident)).data

    def get_thumbnail(self, incident: Incident) -> str | None:
        return thumbnail_url(incident)

    def get_page(self, incident: Incident) -> str:
        return reverse("incidents:detail", args=[incident.pk])

    @extend_schema_field(ClipSpanSerializer)
    def get_clip(self, incident: Incident) -> Any:
        since, until = clip_span(incident)
        return ClipSpanSerializer({"since": since, "until": until}).data


class HistoryEntrySerializer(serializers.ModelSerializer):
    by_name = CharField(source="by")
    verdict = CharField()

    class Meta:
        model = Entry
        fields = ["id", "at", "by", "by_name", "action", "verdict", "assignee", "text", "undone_at"]


class SeriesSerializer(serializers.Serializer):
    name = CharField()
    title = CharField()
    unit = CharField()
    threshold = serializers.FloatField(allow_null=True)
    t = serializers.ListField(child=serializers.FloatField(), help_text="Seconds from the incident's start.")
    values = serializers.ListField(child=serializers.FloatField(allow_null=True))


class ReviewedInFullSerializer(ReviewedSerializer):
    history = SerializerMethodField()
    series = SerializerMethodField(help_text="The signals that raised it.")

    class Meta(ReviewedSerializer.Meta):
        fields = [*ReviewedSerializer.Meta.fields, "history", "series"]

    @extend_schema_field(HistoryEntrySerializer(many=True))
    def get_history(self, incident: Incident) -> Any:
        return HistoryEntrySerializer(incident.history.select_related("by"), many=True).data

    @extend_schema_field(SeriesSerializer(many=True))
    def get_series(self, incident: Incident) -> Any:
        return [series._asdict() for series in signals_of(incident)]


class DecisionSerializer(serializers.Serializer):
    verdict = ChoiceField(Verdict.choices, required=False, allow_blank=True, help_text="Empty reopens it.")
    assignee = IdField(required=False, allow_null=True, help_text="A manager.")
    revision = IntegerField(
        required=False, help_text="The review's, as you last saw it. Needed to overrule someone else."
    )

    def validate_assignee(self, pk: int | None) -> User | None:
        manager = User.objects.with_role(Role.MANAGER).filter(pk=pk or 0).first()
        if pk and not manager:
            raise serializers.ValidationError("An incident can be assigned only to an active manager.")
        return manager


class IncidentNoteSerializer(serializers.Serializer):
    text = CharField(max_length=MAX_NOTE)


class NewIncidentSerializer(serializers.Serializer):
    camera = Visible(queryset=Camera.objects.all(), pk_field=IdField())
    kind = ChoiceField(Kind.choices)
    severity = ChoiceField(Severity.choices, default=Severity.WARNING)
    starts_at = LocalDateTimeField(help_text="Without an offset it is the site's time.")
    ends_at = LocalDateTimeField()
    note = CharField(default="", allow_blank=True, help_text="What happened. It ends the sentence.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        zone = attrs["camera"].site.zone
        return attrs | {name: entered_instant(attrs[name], zone) for name in ("starts_at", "ends_at")}
