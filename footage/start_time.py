"""When a recording starts: what its file says, and what stands in when that is not clear."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from footage.models import Recording, local_text
from footage.name_times import FIRST_YEAR, LAST_YEAR, times_in
from vision.errors import BadInput

Source = Recording.TimeSource
METADATA_KEYS = ("com.apple.quicktime.creationdate", "creation_time", "date")
UNSET_CLOCKS_UNTIL = datetime(2001, 1, 2, tzinfo=UTC)  # Formats count from 1904, 1970, 2000 or 2001.
SLACK = timedelta(minutes=2)


@dataclass(frozen=True)
class Stated:
    """The true start times that a file can mean. The start is known if there is exactly one."""

    source: Source
    choices: list[datetime]
    note: str = ""


def metadata_time(metadata: dict[str, str]) -> str:
    return next((metadata[key][:64] for key in METADATA_KEYS if _parsed(metadata.get(key, ""))), "")


def stated_start(recording: Recording) -> Stated:
    """The name goes before the metadata, in which recorders often put the time of the export."""
    zone = recording.camera.site.zone
    correction = timedelta(seconds=recording.camera.clock_correction_s)

    def true_times(readings: list[datetime]) -> list[datetime]:
        return sorted({moment + correction for reading in readings for moment in instants(reading, zone)})

    spelt, written = times_in(recording.name), _parsed(recording.metadata_time)
    named, stamped = true_times(spelt), true_times([written] if written else [])
    if not spelt:
        if len(stamped) == 1:
            return Stated(Source.METADATA, stamped)
        cause = "The clocks changed at the time in its metadata."
        return Stated(Source.UNKNOWN, stamped, cause if written else "The file does not say when it starts.")
    if not named:
        return Stated(
            Source.UNKNOWN, stamped, "The time in its name was skipped when the clocks went forward."
        )
    reach = timedelta(seconds=recording.duration_s) + SLACK
    confirmed = [start for start in named if any(-SLACK <= stamp - start <= reach for stamp in stamped)]
    possible = (
        confirmed or [start for start in named if start < recording.added_at + timedelta(days=1)] or named
    )
    if len(possible) > 1:
        cause = "Its name's date can be read in more than one way."
        twice = "The time in its name came twice, as the clocks went back."
        return Stated(Source.UNKNOWN, possible, cause if len(spelt) > 1 else twice)
    differs = stamped and not confirmed
    return Stated(
        Source.NAME, possible, f"Its metadata says {local_text(stamped[0], zone)}." if differs else ""
    )


def place_in_time(recording: Recording) -> None:
    """Sets `starts_at` and `time_source` from the file, without saving."""
    stated = stated_start(recording)
    if stated.source != Source.UNKNOWN:
        recording.starts_at = stated.choices[0]
    elif recording.pk is None:
        recording.starts_at = _free_start(recording)
    recording.time_source = stated.source


def instants(moment: datetime, zone: ZoneInfo) -> list[datetime]:
    """A time in UTC: two instants for a local time that came twice, none for one that was skipped."""
    if moment.tzinfo:
        return [moment.astimezone(UTC)]
    both = {moment.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1)}
    return sorted(instant for instant in both if instant.astimezone(zone).replace(tzinfo=None) == moment)


def entered_instant(moment: datetime, zone: ZoneInfo) -> datetime:
    """The one instant that a person means, or the reason why there is none."""
    if not FIRST_YEAR <= moment.year <= LAST_YEAR:
        raise BadInput(f"The year must be from {FIRST_YEAR} to {LAST_YEAR}.")
    match instants(moment, zone):
        case [instant]:
            return instant
        case []:
            raise BadInput(f"{moment:%H:%M} was skipped on that day in {zone}, when the clocks went forward.")
        case both:
            offsets = " or ".join(f"{instant.astimezone(zone):%z}" for instant in both)
            raise BadInput(f"{moment:%H:%M} came twice on that day in {zone}. Say which is meant: {offsets}.")


def _parsed(text: str) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        return None
    has_clock = ":" in text
    plausible = moment.year <= LAST_YEAR and moment.replace(tzinfo=UTC) > UNSET_CLOCKS_UNTIL
    return moment if has_clock and plausible else None


def _free_start(recording: Recording) -> datetime:
    """The latest time before its upload that is clear of the camera's other recordings.

    Results belong to a camera and a time, so a stand-in that overlapped real footage would mix with it.
    """
    needed = timedelta(seconds=recording.duration_s) + SLACK
    start = recording.added_at - needed
    others = recording.camera.recordings.values_list("starts_at", "duration_s")
    for other_start, other_s in others.filter(starts_at__lt=recording.added_at).iterator():
        if other_start + timedelta(seconds=other_s) + SLACK > start:
            start = min(start, other_start - needed)
        elif start - other_start > timedelta(days=2):
            break
    return start.replace(microsecond=0)
