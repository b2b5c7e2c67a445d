from datetime import UTC, datetime, timedelta
from importlib import import_module
from itertools import groupby
from zoneinfo import ZoneInfo

import pytest
from django.apps import apps

from footage.cameras import save_site
from footage.recordings import set_start
from inference import tables
from inference.rollups.clock import hour_start
from inference.rollups.models import Hour
from inference.rollups.periods import periods
from tests.inference.footage import NOON, made_up


def hours():
    return [(f"{hour.starts_at:%H:%M}", hour.summary["seconds"][1]) for hour in Hour.objects.all()]


def rezone(camera, name):
    camera.site.time_zone = name
    save_site(camera.site, None)


def test_hours_follow_their_minutes_when_footage_moves_and_when_the_zone_changes(camera, run_jobs):
    analysis = made_up(camera, NOON - timedelta(minutes=1), 180)
    assert hours() == [("11:00", 60), ("12:00", 120)]
    set_start(analysis.recording, NOON + timedelta(hours=5, minutes=28), None)
    run_jobs()
    assert hours() == [("17:00", 180)]
    rezone(camera, "Asia/Kolkata")
    run_jobs()
    assert hours() == [("16:30", 120), ("17:30", 60)]


@pytest.mark.parametrize(
    ("zone", "change"),
    [
        ("Europe/London", datetime(2026, 10, 25, 1, tzinfo=UTC)),
        ("Asia/Kathmandu", NOON),
        ("Australia/Lord_Howe", datetime(2026, 4, 4, 15, tzinfo=UTC)),
        ("Australia/Lord_Howe", datetime(2026, 10, 3, 15, 30, tzinfo=UTC)),
    ],
)
def test_periods_equal_their_minutes_across_clock_changes_and_at_ragged_ends(camera, zone, change):
    rezone(camera, zone)
    for minutes in range(-100, 100, 13):
        made_up(camera, change + timedelta(minutes=minutes), 10, count=minutes + 100)
    since, until = change - timedelta(minutes=80), change + timedelta(minutes=75)
    minutes = camera.measurements.filter(starts_at__gte=since, starts_at__lt=until)
    groups = groupby(minutes, lambda minute: hour_start(minute.starts_at, ZoneInfo(zone)))
    expected = [(start, tables.merged(minute.summary for minute in group)) for start, group in groups]
    assert periods(camera, since, until, "hour") == expected
    assert sum(hour.summary["count"][0] for hour in Hour.objects.all()) == 160


def test_the_migration_fills_the_hours_of_earlier_results(camera):
    made_up(camera, NOON - timedelta(minutes=1), 180)
    stored = Hour.objects.values_list("camera", "starts_at", "cell", "minute_cells", "summary")
    before = list(stored.all())
    Hour.objects.all().delete()
    import_module("inference.rollups.migrations.0002_fill").fill(apps, None)
    assert (len(before), list(stored)) == (2, before)
