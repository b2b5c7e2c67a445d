from itertools import islice
from zoneinfo import ZoneInfo

from django.apps.registry import Apps
from django.db import migrations

from inference.rollups.hours import hours_of


def fill(apps: Apps, schema_editor: object) -> None:
    Hour, Measurement = apps.get_model("rollups", "Hour"), apps.get_model("inference", "Measurement")
    for camera, zone in apps.get_model("footage", "Camera").objects.values_list("pk", "site__time_zone"):
        minutes = Measurement.objects.filter(camera=camera).order_by("starts_at")
        hours = hours_of(minutes.values_list("starts_at", "summary").iterator(), ZoneInfo(zone))
        while batch := [Hour(camera_id=camera, **fields) for fields in islice(hours, 500)]:
            Hour.objects.bulk_create(batch)


class Migration(migrations.Migration):
    dependencies = [("rollups", "0001_initial")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
