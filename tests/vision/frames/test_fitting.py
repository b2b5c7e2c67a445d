import io

import cv2
import numpy as np
import pytest
from PIL import Image

from vision.errors import BadInput
from vision.frames.fitting import cut_size, exif_time, fit_still
from vision.images import read_image


def marked(size, kind="JPEG", mode="RGB", orientation=None):
    """Grey, with a red top left quarter."""
    picture, exif, file = Image.new("RGB", size, (90, 90, 90)), Image.Exif(), io.BytesIO()
    picture.paste((255, 0, 0), (0, 0, size[0] // 2, size[1] // 2))
    if orientation:
        exif[0x0112] = orientation
    picture.convert(mode).save(file, kind, exif=exif)
    return file.getvalue()


def as_stored(fitted):
    flags = cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION
    return cv2.imdecode(np.frombuffer(fitted.content, np.uint8), flags)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_readers_that_know_of_exif_and_readers_that_do_not_see_the_same(kind, orientation):
    content = marked((80, 48), kind, orientation=orientation)
    fitted, upright = fit_still(content, "a", keep_size=False), read_image(io.BytesIO(content))
    assert fitted.size == fitted.source_size == ((48, 80) if orientation > 4 else (80, 48))
    for seen in (as_stored(fitted), read_image(io.BytesIO(fitted.content))):
        assert np.abs(seen.astype(int) - upright).mean() < 5


@pytest.mark.parametrize(
    ("size", "orientation", "keep_size", "stored"),
    [
        ((1920, 1080), 1, False, (704, 396)),
        ((1920, 1080), 6, False, (324, 576)),
        ((3001, 2999), 1, False, (576, 576)),
        ((1920, 1080), 6, True, (1080, 1920)),
        ((320, 240), 1, False, (320, 240)),
        ((10, 5), 1, False, (10, 5)),
    ],
)
def test_stills_are_shrunk_without_distortion_and_never_enlarged(size, orientation, keep_size, stored):
    fitted = fit_still(marked(size, orientation=orientation), "a", keep_size)
    assert fitted.size == stored == as_stored(fitted).shape[1::-1]
    assert fitted.source_size == (size[::-1] if orientation == 6 else size)


@pytest.mark.parametrize(
    ("kind", "mode", "copied"),
    [
        ("JPEG", "RGB", True),
        ("JPEG", "L", True),
        ("PNG", "RGB", True),
        ("JPEG", "CMYK", False),
        ("PNG", "RGBA", False),
        ("PNG", "I;16", False),
        ("GIF", "P", False),
        ("BMP", "RGB", False),
    ],
)
def test_only_a_file_that_every_reader_shows_alike_is_copied(kind, mode, copied):
    content = marked((64, 48), kind, mode)
    fitted = fit_still(content, "a", keep_size=False)
    assert (fitted.content == content) == copied
    assert np.abs(as_stored(fitted).astype(int) - read_image(io.BytesIO(content))).mean() < 8


@pytest.mark.parametrize("keep_size", [True, False])
def test_refusals_name_the_file_and_the_cause(keep_size):
    huge = io.BytesIO()
    Image.new("1", (9000, 8000)).save(huge, "PNG")
    causes = {
        b"hello": "not an image",
        marked((900, 700))[:-2000]: "truncated",
        huge.getvalue(): "megapixels",
    }
    for content, cause in causes.items():
        with pytest.raises(BadInput, match=f"gate.jpg.*{cause}"):
            fit_still(content, "gate.jpg", keep_size)


@pytest.mark.parametrize(
    ("size", "ratio", "fitted", "kept"),
    [
        ((704, 576), 12 / 11, (704, 576), (704, 576)),
        ((704, 288), 6 / 11, (704, 528), (704, 528)),
        ((720, 576), 64 / 45, (704, 396), (1024, 576)),
        ((1080, 1920), 1, (324, 576), (1080, 1920)),
        ((320, 240), 1, (704, 528), (320, 240)),
    ],
)
def test_video_is_cut_with_square_pixels_unless_it_is_4cif(size, ratio, fitted, kept):
    assert (cut_size(size, ratio, False), cut_size(size, ratio, True)) == (fitted, kept)


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ({0x9003: "2026:03:01 10:00:00"}, "2026-03-01 10:00:00"),
        ({0x9003: "2026:03:01 10:00:00", 0x9011: "+02:00"}, "2026-03-01 10:00:00+02:00"),
        ({0x9003: "0000:00:00 00:00:00"}, "None"),
        ({}, "None"),
    ],
)
def test_the_time_that_a_photo_states(tags, expected):
    exif, file = Image.Exif(), io.BytesIO()
    exif.get_ifd(0x8769).update(tags)
    Image.new("RGB", (32, 32)).save(file, "JPEG", exif=exif)
    assert str(exif_time(file.getvalue())) == expected
