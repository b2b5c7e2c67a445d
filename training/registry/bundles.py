"""A model as one zip: a manifest, and files that hold data alone."""

import hashlib
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Annotated, Final, Literal

import orjson
from pydantic import BaseModel, Field, JsonValue, StringConstraints, ValidationError

from training.registry.files import files_in
from training.registry.lineage import ancestors_of
from training.registry.models import MARK_DIGITS, Model
from training.registry.names import MAX_NAME
from vision.errors import BadInput
from vision.formats.archive import Archive, open_archive
from vision.kinds.stored import SUFFIXES
from vision.kinds.table import TABLE

MANIFEST = "manifest.json"
FILES = "model/"
FORMAT: Final = "crowdlens-model"
FORMAT_VERSION = 1
MAX_BUNDLE_BYTES = 260 * 10**6  # in one request
MAX_UNPACKED_BYTES = 900 * 10**6
MAX_MANIFEST_BYTES = 20 * 10**6
MAX_FILES = 200
FILE_NAME = re.compile(r"(\w[\w.-]{0,39}/){0,3}\w[\w.-]{0,59}", re.ASCII)
ADVICE = "Download the model again from the CrowdLens that made it, and upload that zip unchanged."

Name = Annotated[str, StringConstraints(min_length=1, max_length=MAX_NAME)]


class Ancestor(BaseModel):
    name: Name
    kind: Name
    version: Name


class Manifest(BaseModel):
    """Keys that it does not know are passed over, so a later release may add some."""

    format: Literal["crowdlens-model"]
    format_version: int
    name: Name
    kind: Name
    description: str = Field("", max_length=2000)
    parameters: dict[Name, JsonValue] = Field({}, max_length=200)
    facts: dict[Name, JsonValue] = Field({}, max_length=200)
    per_camera: bool
    research_only: bool
    ancestors: list[Ancestor] = Field([], max_length=1000)
    files: dict[str, str] = Field(min_length=1, max_length=MAX_FILES)  # the SHA-256 of each
    learned: list[Annotated[str, StringConstraints(pattern=rf"^\S{{1,{MARK_DIGITS}}}$")]]


def write_bundle(model: Model, out: IO[bytes]) -> None:
    files = files_in(model.stored().folder)
    manifest = Manifest(
        format=FORMAT,
        format_version=FORMAT_VERSION,
        ancestors=[
            Ancestor(name=one.name, kind=one.kind, version=one.version) for one in ancestors_of(model)
        ],
        files={name: hashlib.sha256(path.read_bytes()).hexdigest() for name, path in files.items()},
        learned=sorted(model.marks()),
        **{
            name: getattr(model, name)
            for name in ("name", "kind", "description", "parameters", "facts", "per_camera", "research_only")
        },
    )
    with zipfile.ZipFile(out, "w") as bundle:
        bundle.writestr(MANIFEST, manifest.model_dump_json(indent=1), zipfile.ZIP_DEFLATED)
        for name, path in files.items():
            bundle.write(path, FILES + name)


def read_manifest(path: Path, title: str) -> Manifest:
    """Makes every check that is quick."""
    with _opened(path, title) as (_, manifest, _):
        return manifest


def unpack(path: Path, title: str, folder: Path) -> Manifest:
    with _opened(path, title) as (archive, manifest, root):
        for name, checksum in manifest.files.items():
            content = archive.read(root + FILES + name)
            if hashlib.sha256(content).hexdigest() != checksum:
                raise BadInput(f"{title} is damaged: {name} does not match its checksum.")
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        return manifest


@contextmanager
def _opened(path: Path, title: str) -> Iterator[tuple[Archive, Manifest, str]]:
    """Also gives the folder that holds the manifest, since users unzip a bundle and zip it again."""
    try:
        if not zipfile.is_zipfile(path):
            raise BadInput(f"{title} is not a whole zip: it is another kind of file, or was cut short.")
        with open_archive(path, title) as archive:
            root = _root_of(archive)
            manifest = _manifest_of(archive, root)
            _check_files(archive, manifest, root)
            yield archive, manifest, root
    except LaterRelease:
        raise
    except BadInput as error:
        raise BadInput(f"{str(error).rstrip('.')}. {ADVICE}") from None


class LaterRelease(BadInput):
    def __init__(self, title: str, cause: str) -> None:
        super().__init__(f"{title} {cause}. Upgrade this CrowdLens to the release that made it.")


def _root_of(archive: Archive) -> str:
    if archive.total_bytes > MAX_UNPACKED_BYTES:
        raise BadInput(f"{archive.title} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB.")
    manifests = [name for name in archive.names if name.rpartition("/")[2] == MANIFEST]
    if not manifests:
        raise BadInput(f"{archive.title} is not a model's bundle: it has no {MANIFEST}.")
    return min(manifests, key=len).removesuffix(MANIFEST)


def _manifest_of(archive: Archive, root: str) -> Manifest:
    title = archive.title
    if archive.size(root + MANIFEST) > MAX_MANIFEST_BYTES:
        raise BadInput(f"The manifest of {title} is over the limit of {MAX_MANIFEST_BYTES // 10**6} MB.")
    try:
        given = orjson.loads(archive.text(root + MANIFEST))
    except orjson.JSONDecodeError:
        raise BadInput(f"{title} is damaged: its manifest is not JSON.") from None
    if not isinstance(given, dict) or given.get("format") != FORMAT:
        raise BadInput(f"{title} is not a model's bundle: its manifest is that of another program.")
    if given.get("format_version") != FORMAT_VERSION:
        raise LaterRelease(title, "is in a format that this release cannot read")
    try:
        manifest = Manifest.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        raise BadInput(f"{title} is damaged: its manifest has a bad “{first['loc'][0]}”.") from None
    if manifest.kind not in TABLE:
        raise LaterRelease(title, f"holds a kind of model that this release lacks ({manifest.kind})")
    return manifest


def _check_files(archive: Archive, manifest: Manifest, root: str) -> None:
    title, listed = archive.title, {root + FILES + name for name in manifest.files}
    for name in manifest.files:
        if not (FILE_NAME.fullmatch(name) and name.endswith(SUFFIXES)):
            raise BadInput(f"{title} lists {name[:100]!r}, but a model has only {', '.join(SUFFIXES)} files.")
        if any(other.startswith(f"{name}/") for other in manifest.files):
            raise BadInput(f"{title} lists {name} as a file and as a folder.")
        if root + FILES + name not in archive:
            raise BadInput(f"{title} is damaged: {name} is missing.")
    for name in archive.names:
        if name not in listed and name != root + MANIFEST:
            raise BadInput(f"{title} holds a file that its manifest does not list: {name[:100]}")
