from datetime import datetime

from footage.models import Camera
from inference.models import Measurement


def busiest_minutes(camera: Camera, count: int) -> list[datetime]:
    """Among those whose footage may still be there, since measurements outlive it."""
    oldest = camera.recordings.values_list("starts_at", flat=True).last()
    if oldest is None:
        return []
    minutes = Measurement.objects.filter(
        camera=camera, starts_at__gte=oldest.replace(second=0, microsecond=0)
    )
    return list(minutes.order_by("-count_peak").values_list("starts_at", flat=True)[:count])
