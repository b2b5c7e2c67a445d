"""The job that makes an export's files."""

import hashlib
import tempfile
import zipfile
from collections.abc import Callable
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

from django.utils import timezone

from accounts import audit
from footage import files
from jobs.running import Running
from review.reports.dossier import Dossier, as_json, camera_dossier, dossier_of
from review.reports.exports import sources_of
from review.reports.measured import Measured
from review.reports.models import Export
from review.reports.pdf.incident import incident_pdf
from review.reports.pictures import Reel
from vision.errors import BadInput

BYTES_A_FRAME = 40_000  # A generous guess, for the clip and its copy in the zip.


class Bundle:
    """Files in a folder, each with its checksum."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.listed: list[dict[str, Any]] = []

    def add(
        self, name: str, kind: str, data: bytes | None = None, title: str = "", camera: str = ""
    ) -> Dossier:
        """Lists a file, after writing it if its data is given."""
        path = self.folder / name
        if data is not None:
            path.write_bytes(data)
        with path.open("rb") as file:
            sha256 = hashlib.file_digest(file, "sha256").hexdigest()
        size = path.stat().st_size
        self.listed.append(
            {"name": name, "kind": kind, "title": title, "camera": camera, "bytes": size, "sha256": sha256}
        )
        return {"file": name, "sha256": sha256}

    def add_zip(self, name: str) -> None:
        sums = "".join(f"{file['sha256']}  {file['name']}\n" for file in self.listed)
        with zipfile.ZipFile(self.folder / name, "w") as archive:
            for file in self.listed:
                method = zipfile.ZIP_DEFLATED if file["kind"] == "data" else zipfile.ZIP_STORED
                archive.write(self.folder / file["name"], file["name"], method)
            archive.writestr("SHA256SUMS", sums)
        self.add(name, "zip")


def build(job: Running) -> None:
    this = Export.objects.filter(pk=job.args["export"])
    export = this.select_related("incident__camera__site", "incident__analysis", "created_by").first()
    if export is None:
        raise BadInput("The export has been deleted.")
    if export.made_at:
        return
    made_at = timezone.now()
    stored: list[dict[str, Any]] = []
    try:
        with tempfile.TemporaryDirectory(dir=files.incoming()) as folder:
            bundle = Bundle(Path(folder))
            _fill(bundle, export, made_at, job.progress)
            for file in bundle.listed:
                name = files.store(bundle.folder / file["name"], f"{export.folder}/{file['name']}")
                stored.append(file | {"stored": name})
        with job.commit():
            if not this.update(files=stored, made_at=made_at):
                raise BadInput("The export has been deleted.")
            sums = [
                f"{file['name']} {file['sha256']}" for file in stored if file["kind"] in Export.Format.values
            ]
            audit.record(export.created_by, "finished export", export, sha256=sums)
    except BaseException:
        files.remove_on_commit(*(file["stored"] for file in stored))
        raise


def _fill(bundle: Bundle, export: Export, made_at: datetime, progress: Callable[[float], None]) -> None:
    sources = sources_of(export, export.cameras.select_related("site"))
    is_zip, stem = export.format == Export.Format.ZIP, f"incident-{export.incident_id}"
    stem += "" if export.blur else "-unblurred"
    frames = sum(source.frame_count for source in sources) if is_zip else 0
    files.check_room(frames * BYTES_A_FRAME)
    done = count(1)
    cameras, measures = [], list(map(Measured, sources))
    for source, measured in zip(sources, measures, strict=True):
        reel, camera, name = Reel(source, export.blur), camera_dossier(measured), source.camera.name
        camera["heads_found_by"] = [{"name": one.name, "version": one.version} for one in reel.finders]
        camera["stills"] = [
            {"title": title, "at": source.moment(at)}
            | bundle.add(
                f"{source.stem}-still-{number}.jpg", "still", jpeg, f"{title}: {source.moment(at)}", name
            )
            for number, (title, at, jpeg) in enumerate(reel.stills(), 1)
        ]
        camera["clip"] = camera["measurements"] = None
        if is_zip:
            clip = f"{source.stem}-clip.mp4"
            if span := reel.write_clip(bundle.folder / clip, lambda: progress(next(done) / (frames + 1))):
                first, last = map(source.moment, span)
                camera["clip"] = {"from": first, "to": last} | bundle.add(
                    clip, "clip", None, f"From {first}", name
                )
            table = measured.csv().encode()
            camera["measurements"] = bundle.add(f"{source.stem}-measurements.csv", "data", table, camera=name)
        cameras.append(camera)
    dossier = dossier_of(export, sources[0], made_at, cameras)
    bundle.add(f"{stem}.pdf", "pdf", incident_pdf(dossier, measures, bundle.folder))
    if is_zip:
        bundle.add("report.json", "data", as_json(dossier).encode())
        bundle.add_zip(f"{stem}.zip")
