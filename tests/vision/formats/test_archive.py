import io
import tarfile
import zipfile

import pytest

from tests.annotation.datasets.pictures import zipped
from tests.vision.formats.sets import folder
from vision.errors import BadInput
from vision.formats import archive
from vision.formats.archive import open_archive

FILES = {"set/10.txt": b"ten", "set/2.txt": b"two", "set/gare du nord é.txt": b""}


def contents(path):
    with open_archive(path) as opened:
        return [(name, opened.read(name)) for name in opened.names]


def saved(tmp_path, content, name="set.zip"):
    return folder(tmp_path, {name: content}) / name


def test_a_folder_a_zip_and_a_tar_hold_the_same(tmp_path):
    root = folder(tmp_path / "files", FILES)
    with tarfile.open(tmp_path / "set.tar", "w") as tar:
        tar.add(root / "set", "./set")
    litter = {"__MACOSX/set/._2.txt": b"x", "set/Thumbs.db": b"x", "set/.DS_Store": b"x"}
    from_windows = {name.replace("/", "\\"): content for name, content in FILES.items()}
    expected = [(name, FILES[name]) for name in ("set/2.txt", "set/10.txt", "set/gare du nord é.txt")]
    for path in (root, tmp_path / "set.tar", saved(tmp_path, zipped(from_windows | litter))):
        assert contents(path) == expected


def test_a_folder_that_links_to_itself_is_read_once(tmp_path):
    (folder(tmp_path, FILES) / "set" / "again").symlink_to(tmp_path)
    assert len(contents(tmp_path)) == len(FILES)


@pytest.mark.parametrize("name", ["../a.txt", "set/../../a.txt", "/a.txt", "..\\a.txt", "C:\\a.txt"])
def test_a_path_outside_the_zip_is_refused(tmp_path, name):
    with pytest.raises(BadInput, match="holds a path outside itself"):
        contents(saved(tmp_path, zipped({"fine.txt": "", name: ""})))


def test_a_link_in_a_zip_is_refused(tmp_path):
    link = zipfile.ZipInfo("a.jpg")
    link.external_attr = 0o120777 << 16
    with pytest.raises(BadInput, match="holds a link"):
        contents(saved(tmp_path, zipped({link: "../elsewhere.jpg"})))


@pytest.mark.parametrize(
    ("limits", "cause"),
    [
        ({"MAX_FILES": 1}, "more than the limit of 1 files"),
        ({"MAX_TOTAL_BYTES": 10**6}, "unpacks to more than the limit of 0 GB"),
        ({"MAX_FILE_BYTES": 10**6}, "200 times its own size"),
        ({"MAX_FILE_BYTES": 10**5, "MAX_RATIO": 10**6}, "a.txt is over the limit"),
    ],
)
def test_a_zip_past_a_limit_is_refused(tmp_path, monkeypatch, limits, cause):
    for name, value in limits.items():
        monkeypatch.setattr(archive, name, value)
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("a.txt", bytes(10**6))
        packed.writestr("b.txt", bytes(10**6))
    with pytest.raises(BadInput, match=cause):
        contents(saved(tmp_path, file.getvalue()))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("set.zip", zipped(FILES)[:-30], "cut short"),
        ("set.zip", zipped(FILES).replace(b"ten", b"net"), "10.txt cannot be read: Bad CRC"),
        ("set.rar", b"Rar!", "use a zip"),
    ],
    ids=["cut short", "damaged", "rar"],
)
def test_what_cannot_be_unpacked_names_the_cause(tmp_path, name, content, cause):
    with pytest.raises(BadInput, match=cause):
        contents(saved(tmp_path, content, name))
