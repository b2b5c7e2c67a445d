"""Where and when a still was taken: from a CSV, or else from its folders and name, or else from the file."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import PurePosixPath
from zoneinfo import ZoneInfo

from tzlocal import get_localzone_name

from annotation.datasets import dates
from annotation.datasets.models import StillUpload
from annotation.datasets.table import SPLITS, Row
from footage.cameras import camera_named, zone_named
from footage.models import Camera, Site
from footage.names import name_key
from footage.start_time import entered_instant
from vision.errors import BadInput

PLAIN_FOLDERS = {"images", "img", "imgs", "frames", "stills", "photos", "pictures", "jpegimages", *SPLITS}
SAY_ORDER = "Choose the order of dates for this upload, or write the year first."


@dataclass
class Details:
    camera: Camera | None = None
    taken_at: datetime | None = None
    split: str = ""
    remark: str = ""


class Cameras:
    """Knows a camera by its name in any letter case, whatever stands between its words."""

    def __init__(self, upload: StillUpload) -> None:
        self.upload = upload
        self.made: list[Camera] = []
        self._known: dict[tuple[str, ...], list[Camera]] = defaultdict(list)
        self._named: dict[str, Camera] = {}
        for camera in Camera.objects.select_related("site"):
            self._known[_words(camera.name)].append(camera)
        self._longest = max(map(len, self._known), default=0)
        site = Site.objects.order_by("pk").first()
        self.usual_zone = site.zone if site else ZoneInfo(get_localzone_name() or "UTC")

    def named(self, name: str) -> Camera:
        """A name that is new makes a camera."""
        if name not in self._named:
            same = self._known[_words(name)]
            camera = same[0] if len(same) == 1 else camera_named(name, self.upload.created_by)
            if camera not in self._known[_words(camera.name)]:
                self._known[_words(camera.name)].append(camera)
                self._longest = max(self._longest, len(_words(camera.name)))
                self.made.append(camera)
            self._named[name] = camera
        return self._named[name]

    def learn(self, rows: Iterable[Row]) -> None:
        """A camera that a CSV names is then known in folder and file names too."""
        for row in filter(lambda row: row.camera, rows):
            with _blamed(row):
                self.named(row.camera)

    def of(self, path: str) -> Camera | None:
        """The nearest folder that is a camera's name, or else the longest such name in the file's own."""
        folders, words = PurePosixPath(path).parts[-2::-1], _words(PurePosixPath(path).stem)
        runs = [words[at : at + n] for n in range(self._longest, 0, -1) for at in range(len(words) - n + 1)]
        places = [_words(folder) for folder in folders]
        for name in [*places, *(run for run in runs if not "".join(run).isdigit())]:
            found = self._known.get(name, []) if name else []
            if len(found) > 1:
                found = [camera for camera in found if _words(camera.site.name) in places]
            if len(found) == 1:
                return found[0]
        if self.upload.folders_are_cameras:
            for folder in folders:
                if re.search(r"[^\W\d_]", folder) and name_key(folder) not in PLAIN_FOLDERS:
                    return self.named(folder[:100])
        return self.named(self.upload.camera_name) if self.upload.camera_name else None

    def zone_of(self, camera: Camera | None) -> ZoneInfo:
        return camera.site.zone if camera else self.usual_zone


def from_rows(rows: Iterable[tuple[Row, Camera | None]], cameras: Cameras) -> list[Details]:
    """Takes each row with the camera to use if it names none. A CSV's times get no clock correction."""
    found = []
    stated = cameras.upload.date_order
    orders: dict[str, set[str]] = defaultdict(lambda: {stated} if stated else set(dates.ORDERS))
    for row, otherwise in rows:
        details, readings = Details(split=row.split), {}
        with _blamed(row):
            details.camera = cameras.named(row.camera) if row.camera else otherwise
            try:
                readings = dates.in_cell(row.time, cameras.zone_of(details.camera)) if row.time else {}
            except dates.DateOnly:
                details.remark = f"{row} has no time of day, so its date is not used."
            orders[row.table] &= dates.common_orders([readings])
            if not orders[row.table]:
                raise BadInput(f"its date is not in the order {'chosen' if stated else 'of the others'}.")
        found.append((row, details, readings))
    for row, details, readings in found:
        possible = orders[row.table]
        # Spreadsheets that shorten the year put it last: 13/07/26 is of 2026, and so may 26/07/13 be.
        recent = dates.past(readings)
        if "ymd" not in recent or recent["ymd"] < max(recent.values()):
            possible = possible - {"ymd"} or possible
        if readings:
            with _blamed(row):
                zone = ZoneInfo(zone_named(row.zone)) if row.zone else cameras.zone_of(details.camera)
                details.taken_at = entered_instant(_one(readings, possible, row.time), zone)
    return [details for _, details, _ in found]


class NameTimes:
    """The times in the paths of an upload. The files of one folder are taken to spell their dates alike."""

    def __init__(self, paths: Iterable[str], cameras: Cameras) -> None:
        self.cameras = cameras
        self._readings = {path: _in_path(path) for path in paths}
        folders = defaultdict(list)
        for path, readings in self._readings.items():
            folders[path.rpartition("/")[0]].append(readings)
        stated = {cameras.upload.date_order} - {""}
        self._orders = {folder: stated or dates.common_orders(many) for folder, many in folders.items()}

    def fill_in(self, details: Details, path: str, exif_time: datetime | None) -> None:
        """These times are by the camera's own clock, so they get its correction, as its recordings' do."""
        readings = self._readings[path] or ({dates.PLAIN: exif_time} if exif_time else {})
        if details.taken_at or not readings:
            return
        try:
            moment = _one(readings, self._orders[path.rpartition("/")[0]], "The date in its name")
            details.taken_at = entered_instant(moment, self.cameras.zone_of(details.camera))
        except BadInput as problem:
            details.remark = f"Added without a time. {problem}"
        else:
            details.taken_at += timedelta(seconds=details.camera.clock_correction_s if details.camera else 0)


def split_of(path: str) -> str:
    folders = map(name_key, PurePosixPath(path).parts[-2::-1])
    return next((SPLITS[folder] for folder in folders if folder in SPLITS), "")


def _in_path(path: str) -> dates.Readings:
    return dates.past(dates.in_name(PurePosixPath(path).stem) or dates.in_name(path.replace("/", " ")))


@contextmanager
def _blamed(row: Row) -> Iterator[None]:
    try:
        yield
    except BadInput as problem:
        raise BadInput(f"{row}: {problem}") from None


def _one(readings: dates.Readings, orders: set[str], text: str) -> datetime:
    first, *others = dates.meant(readings, orders)
    if others:
        either = " or ".join(f"{at.day} {at:%B %Y}" for at in (first, *others))
        raise BadInput(f"{text} could be {either}. {SAY_ORDER}")
    return first


def _words(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\d+|[^\d\s_.,()\[\]-]+", name_key(unicodedata.normalize("NFKC", name))))
