"""Hours and days by a site's clock. Times go in and come out as instants, so clock changes are safe."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

QUARTER = timedelta(minutes=15)


def hour_start(moment: datetime, zone: ZoneInfo) -> datetime:
    return moment.astimezone(zone).replace(minute=0, second=0, microsecond=0).astimezone(UTC)


def next_hour(moment: datetime, zone: ZoneInfo) -> datetime:
    """The first start of an hour at or after `moment`. Some clocks move by half an hour."""
    later = moment = moment.astimezone(UTC)
    while (start := hour_start(later, zone)) < moment:
        later += QUARTER
    return start


def midnight(day: date, zone: ZoneInfo) -> datetime:
    return datetime.combine(day, time(), zone).astimezone(UTC)


def day_start(moment: datetime, zone: ZoneInfo) -> datetime:
    return midnight(moment.astimezone(zone).date(), zone)
