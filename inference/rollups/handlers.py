from datetime import timedelta

from django.db.models import Max, Min

from inference.locks import lock_camera
from inference.models import Measurement
from inference.rollups.hours import REALIGN, rebuild_hours
from jobs.registry import Queue, Running, handler

DAY = timedelta(days=1)


@handler(REALIGN, queue=Queue.QUICK)
def realign(job: Running) -> None:
    camera_id = job.args["camera"]
    ends = Measurement.objects.filter(camera=camera_id).aggregate(
        first=Min("starts_at"), last=Max("starts_at")
    )
    if ends["first"] is None:
        return
    # An hour by the former clock may start before the first minute's hour by the present one.
    start = ends["first"] - DAY / 2
    days = (ends["last"] - start).days + 1
    for day in range(days):
        with job.commit():
            lock_camera(camera_id)
            rebuild_hours(camera_id, start + day * DAY, start + (day + 1) * DAY)
        job.progress((day + 1) / days)
