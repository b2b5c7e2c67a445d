"""Asking for an export, within its limits, and clearing old ones away."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone

from accounts import audit
from accounts.models import User
from footage.files import remove_folder
from footage.models import Camera
from footage.names import tidy
from inference.models import Incident
from jobs.claims import cancel
from jobs.submit import enqueue
from review.reports.models import BUILD, BUILD_SHORT, KEPT_FOR, Export
from review.reports.roles import SHOW_FACES
from review.reports.sources import Source
from vision.errors import BadInput

MARGIN_S, MAX_BEFORE_S = 10, 300
USUAL_LENGTH_S, MAX_LENGTH_S = 120, 600
MAX_CAMERAS, MAX_FRAMES, MAX_REASON = 8, 45_000, 500
SHORT_UP_TO_FRAMES = 1000  # Some seconds of work, which need not wait behind an analysis.


def usual_length_s(incident: Incident, before_s: float = MARGIN_S) -> int:
    """From before the incident to after it, or its first minutes if it is long."""
    after_s = (incident.ends_at - incident.starts_at).total_seconds() + MARGIN_S
    return round(max(min(before_s + after_s, max(before_s, 0) + USUAL_LENGTH_S), MARGIN_S))


def sources_of(export: Export, others: Iterable[Camera]) -> list[Source]:
    cameras = [export.incident.camera, *others]
    return [Source(camera, export.incident, export.before_s, export.length_s) for camera in cameras]


def start_export(
    incident: Incident,
    by: User,
    format: str = Export.Format.ZIP,
    cameras: Sequence[Camera] = (),
    before_s: float = MARGIN_S,
    length_s: float | None = None,
    blur: bool = True,
    reason: str = "",
) -> Export:
    if not blur and not by.has_role(*SHOW_FACES):
        raise PermissionDenied("Only a manager may export without blurring.")
    export = Export(incident=incident, format=format, before_s=before_s, blur=blur, created_by=by)
    export.length_s = length_s or usual_length_s(incident, before_s)
    export.reason = "" if blur else tidy(reason)
    others = list(dict.fromkeys(camera for camera in cameras if camera != incident.camera))
    is_short = _checked_frames(export, others) <= SHORT_UP_TO_FRAMES
    with transaction.atomic():
        export.job = enqueue(
            BUILD_SHORT if is_short else BUILD,
            {"export": str(export.pk)},
            title=f"Export incident {incident.pk}: {export.get_format_display()}",
            url=export.get_absolute_url(),
            by=by,
        )
        export.save()
        export.cameras.set(others)
        action = "exported incident" if blur else "exported incident without blurring"
        details = {"format": format, "cameras": list(map(str, [incident.camera, *others]))}
        audit.record(by, action, incident, **details, **({} if blur else {"reason": export.reason}))
    return export


def _checked_frames(export: Export, others: Sequence[Camera]) -> int:
    """How many frames its clips will have."""
    incident = export.incident
    if not export.blur and not export.reason:
        raise BadInput("Say why heads must be shown. The reason goes into the audit log and the report.")
    if len(others) >= MAX_CAMERAS:
        raise BadInput(f"An export has up to {MAX_CAMERAS} cameras, and these are {len(others) + 1}.")
    if not -(incident.ends_at - incident.starts_at).total_seconds() <= export.before_s <= MAX_BEFORE_S:
        raise BadInput(f"A clip starts between {MAX_BEFORE_S} s before the incident and its end.")
    if not 1 <= export.length_s <= MAX_LENGTH_S:
        raise BadInput(f"A clip lasts from 1 to {MAX_LENGTH_S} s.")
    sources = sources_of(export, others)
    if others and (undated := sources[0].undated):
        raise BadInput(f"Other cameras cannot be lined up until “{undated}” is given its start time.")
    frames = sum(source.frame_count for source in sources) if export.format == Export.Format.ZIP else 0
    if frames > MAX_FRAMES:
        raise BadInput(
            f"These clips have {frames:,} frames, and the limit is {MAX_FRAMES:,}."
            " Make them shorter, or choose fewer cameras."
        )
    return frames


@transaction.atomic
def delete_export(export: Export, by: User) -> None:
    audit.record(by, "deleted export", export)
    export.delete()


def expire() -> None:
    old = Export.objects.filter(created_at__lt=timezone.now() - KEPT_FOR)
    if old.exists():
        old.delete()


def clear_away(export: Export) -> None:
    folder = export.folder  # Django clears the key, which is in the name, before the commit.

    def remove() -> None:
        with suppress(FileNotFoundError):
            remove_folder(folder)

    if export.job:
        cancel(export.job, "The export was deleted.")
    transaction.on_commit(remove, robust=True)
