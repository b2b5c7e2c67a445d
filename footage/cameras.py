"""Finding, making and changing sites and cameras, with what each change does to their recordings."""

import math
from functools import cache
from zoneinfo import available_timezones

from django.db import transaction
from tzlocal import get_localzone_name

from accounts import audit
from accounts.models import User
from footage import signals
from footage.models import Camera, Site
from footage.names import name_key, tidy
from footage.recordings import redecode, reread_starts
from vision.errors import BadInput

FIRST_SITE = "Main site"


@cache
def time_zones() -> dict[str, str]:
    """The known zones, by their names in lower case."""
    return {name.lower(): name for name in sorted(available_timezones() - {"localtime", "Factory"})}


def zone_named(name: str) -> str:
    if zone := time_zones().get(tidy(name).lower().replace(" ", "_")):
        return zone
    raise BadInput(f"“{name}” is not a time zone. Give one like Europe/London or Asia/Shanghai.")


@transaction.atomic
def default_site(time_zone: str = "", by: User | None = None) -> Site:
    """The oldest site. The first is made on demand, in the given zone or the server's."""
    oldest = Site.objects.order_by("pk").first()
    return oldest or save_site(
        Site(name=FIRST_SITE, time_zone=time_zone or get_localzone_name() or "UTC"), by
    )


@transaction.atomic
def camera_named(name: str, by: User | None = None, *, simulated: bool = False) -> Camera:
    """The camera called NAME or SITE/NAME, in any letter case. A new one is made if there is none."""
    site_name, _, camera_name = name.partition("/")
    site = Site.objects.filter(key=name_key(site_name)).first() if camera_name else None
    cameras = Camera.objects.select_related("site")
    found = list(cameras.filter(key=name_key(name)) or cameras.filter(site=site, key=name_key(camera_name)))
    if len(found) > 1:
        choices = " or ".join(f"“{camera.site}/{camera}”" for camera in found)
        raise BadInput(f"More than one site has a camera of that name. Say {choices}.")
    if found:
        return found[0]
    return save_camera(
        Camera(site=site or default_site(by=by), name=camera_name if site else name, simulated=simulated), by
    )


@transaction.atomic
def save_site(site: Site, by: User | None) -> Site:
    _check_name(site, "site")
    if Site.objects.filter(key=name_key(site.name)).exclude(pk=site.pk).exists():
        raise BadInput(f"There is already a site called “{site}”.")
    site.time_zone = zone_named(site.time_zone)
    before = Site.objects.select_for_update().filter(pk=site.pk).first()
    site.save()
    audit.record(by, "changed site" if before else "added site", site, time_zone=site.time_zone)
    if before and before.time_zone != site.time_zone:
        for camera in site.cameras.all():
            reread_starts(camera, by)
            signals.names_changed.send(Camera, camera=camera, by=by)
    return site


@transaction.atomic
def save_camera(camera: Camera, by: User | None) -> Camera:
    _check_name(camera, "camera")
    if not math.isfinite(camera.clock_correction_s):
        raise BadInput("The clock correction must be a number of seconds.")
    if camera.site.cameras.filter(key=name_key(camera.name)).exclude(pk=camera.pk).exists():
        raise BadInput(f"{camera.site} already has a camera called “{camera}”.")
    before = Camera.objects.select_for_update().filter(pk=camera.pk).first()
    camera.scene_revision, camera.ground = (before.scene_revision, before.ground) if before else (0, None)
    camera.save()
    settings = {"clock_correction_s": camera.clock_correction_s, "deinterlace": camera.deinterlace}
    audit.record(by, "changed camera" if before else "added camera", camera, **settings)
    if before and (before.site_id, before.clock_correction_s) != (camera.site_id, camera.clock_correction_s):
        reread_starts(camera, by)
    if before and (before.site_id, before.name) != (camera.site_id, camera.name):
        signals.names_changed.send(Camera, camera=camera, by=by)
    if before and before.deinterlace != camera.deinterlace:
        for recording in camera.recordings.reverse():
            redecode(recording, by)
    return camera


def _check_name(named: Site | Camera, kind: str) -> None:
    if not 0 < len(tidy(named.name)) <= 100:
        raise BadInput(f"A {kind}'s name must have from 1 to 100 characters.")
