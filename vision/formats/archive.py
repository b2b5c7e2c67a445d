"""The files of a folder, a zip or a tar, read in place. Nothing is ever unpacked to disk."""

import lzma
import os
import re
import stat
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bs4.dammit import UnicodeDammit

from vision.errors import BadInput

MAX_FILES = 500_000
MAX_TOTAL_BYTES = 100 * 10**9
MAX_FILE_BYTES = 500 * 10**6
MAX_RATIO = 200  # of the unpacked size to the zip's own, once past a single file's limit
IMAGE_SUFFIXES = (".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".bmp", ".tif", ".tiff", ".webp", ".gif")
LITTER = re.compile(
    r"(^|/)(__MACOSX/|\.(git|ipynb_checkpoints)/|\._|\.DS_Store$|Thumbs\.db$|desktop\.ini$)", re.I
)
OTHER_ARCHIVES = (".rar", ".7z", ".gz", ".tgz", ".bz2", ".xz", ".zst")
DAMAGE = (OSError, EOFError, NotImplementedError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)


@dataclass(frozen=True, slots=True)
class Member:
    name: str
    size_bytes: int
    read: Callable[[], bytes]


class Archive:
    """Files by their relative name, with forward slashes. It may be read from several threads."""

    def __init__(self, title: str, members: Iterable[Member], only: str | None = None) -> None:
        self.title = title
        self.only = only and _clean(only)  # the one file that was asked for; the others lie beside it
        self._members: dict[str, Member] = {}
        for member in members:
            name = _clean(member.name)
            if LITTER.search(name):
                continue
            if name in self._members:
                raise BadInput(f"{title} holds two files named {name}.")
            self._members[name] = member
            if len(self._members) > MAX_FILES:
                raise BadInput(f"{title} holds more than the limit of {MAX_FILES:,} files.")
        self.names = sorted(self._members, key=natural_order)
        self.total_bytes = sum(member.size_bytes for member in self._members.values())

    def __contains__(self, name: str) -> bool:
        return name in self._members

    def size(self, name: str) -> int:
        return self._members[name].size_bytes

    def read(self, name: str) -> bytes:
        if self.size(name) > MAX_FILE_BYTES:
            raise BadInput(f"{name} is over the limit of {MAX_FILE_BYTES // 10**6} MB for one file.")
        try:
            return self._members[name].read()
        except DAMAGE as error:
            raise BadInput(f"{name} cannot be read: {_cause(error)}.") from None

    def text(self, name: str) -> str:
        content = self.read(name)
        encodings = ["utf-8", "windows-1252", "latin-1"]
        return UnicodeDammit(content, user_encodings=encodings).unicode_markup or "" if content else ""


@contextmanager
def open_archive(path: Path, title: str | None = None) -> Iterator[Archive]:
    """Any other file comes with the files beside it. `title` is its name where it is stored under another."""
    title = _clean(title or path.resolve().name)
    with ExitStack() as stack:
        try:
            archive = _open(path, title, stack)
        except (*DAMAGE, tarfile.TarError, UnicodeDecodeError) as error:
            raise BadInput(f"{title} cannot be read: {_cause(error)}.") from None
        yield archive


def is_image(name: str) -> bool:
    return name.lower().endswith(IMAGE_SUFFIXES)


def natural_order(name: str) -> list[str | tuple[int, str]]:
    """A key that puts 2.jpg before 10.jpg."""
    pieces = re.split(r"0*([0-9]+)", name.casefold())
    return [(len(piece), piece) if index % 2 else piece for index, piece in enumerate(pieces)]


def _open(path: Path, title: str, stack: ExitStack) -> Archive:
    if path.is_dir():
        return Archive(title, _folder(path))
    if not stat.S_ISREG(path.stat().st_mode):
        raise BadInput(f"{title} is neither a file nor a folder.")
    file = stack.enter_context(path.open("rb"))
    start = file.read(262)
    if title.lower().endswith(OTHER_ARCHIVES):
        raise BadInput(f"{title} is packed in a way that is not read. Unpack it, or use a zip.")
    if start.startswith(b"PK\3\4") or title.lower().endswith(".zip"):
        if not zipfile.is_zipfile(file):
            raise BadInput(f"{title} is not a whole zip: it is damaged, or was cut short.")
        archive = Archive(title, _zip(stack.enter_context(zipfile.ZipFile(file)), title))
    elif start[257:] == b"ustar":
        archive = Archive(title, _tar(stack.enter_context(tarfile.TarFile(path)), file.fileno(), title))
    elif title == _clean(path.name):
        beside = [other.name for other in path.parent.iterdir()]
        return Archive(title, _files(path.parent, "", beside), only=title)
    else:
        return Archive(title, [Member(title, path.stat().st_size, path.read_bytes)], only=title)
    if archive.total_bytes > MAX_TOTAL_BYTES:
        raise BadInput(f"{title} unpacks to more than the limit of {MAX_TOTAL_BYTES // 10**9} GB.")
    if archive.total_bytes > max(MAX_RATIO * path.stat().st_size, MAX_FILE_BYTES):
        raise BadInput(f"{title} unpacks to more than the limit of {MAX_RATIO} times its own size.")
    return archive


def _folder(root: Path) -> Iterator[Member]:
    """Links are followed: whoever names a folder on this machine may read what they lead to."""

    def fail(error: OSError) -> None:
        raise error

    seen = set()
    for folder, folders, files in os.walk(root, onerror=fail, followlinks=True):
        if (real := os.path.realpath(folder)) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders.sort()
        yield from _files(Path(folder), Path(folder).relative_to(root).as_posix(), files)


def _files(folder: Path, prefix: str, names: list[str]) -> Iterator[Member]:
    for name in names:
        path = folder / name
        if path.is_file():
            yield Member(f"{prefix}/{name}", path.stat().st_size, path.read_bytes)


def _zip(file: zipfile.ZipFile, title: str) -> Iterator[Member]:
    def read(info: zipfile.ZipInfo) -> bytes:
        with file.open(info) as member:
            return member.read(info.file_size + 1)  # Without a bound, a false size would fill the memory.

    for info in file.infolist():
        name = info.filename
        if not info.flag_bits & 0x800:
            with suppress(UnicodeError):  # macOS and Linux write UTF-8 names without saying so.
                name = name.encode("cp437").decode()
        _check_inside(name, title, is_link=stat.S_ISLNK(info.external_attr >> 16))
        if info.flag_bits & 1:
            raise BadInput(f"{title} is protected by a password. Pack it again without one.")
        if not name.endswith(("/", "\\")):
            yield Member(name, info.file_size, partial(read, info))


def _tar(file: tarfile.TarFile, descriptor: int, title: str) -> Iterator[Member]:
    for info in file:
        _check_inside(info.name, title, is_link=info.issym() or info.islnk())
        if info.isfile():
            yield Member(info.name, info.size, partial(os.pread, descriptor, info.size, info.offset_data))


def _check_inside(name: str, title: str, is_link: bool) -> None:
    if is_link:
        raise BadInput(f"{title} holds a link, which could lead outside it: {_clean(name)}")
    if re.match(r"[/\\]|[A-Za-z]:[/\\]", name) or ".." in re.split(r"[/\\]", name):
        raise BadInput(f"{title} holds a path outside itself: {name!r}")


def _clean(name: str) -> str:
    name = re.sub(r"[\x00-\x1f\ud800-\udfff]", "_", unicodedata.normalize("NFC", name))
    return "/".join(part for part in re.split(r"[/\\]", name) if part not in ("", "."))


def _cause(error: BaseException) -> str:
    return str(getattr(error, "strerror", None) or error).rstrip(".")
