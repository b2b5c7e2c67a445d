import numpy as np
import pytest
from PIL import Image

from vision.errors import BadInput
from vision.images import read_image


def test_exif_orientation_is_applied_and_colours_are_bgr(tmp_path):
    picture, exif = Image.new("RGB", (80, 40)), Image.Exif()
    picture.paste((255, 0, 0), (0, 0, 20, 20))
    exif[0x0112] = 6
    picture.save(tmp_path / "turned.JPG", exif=exif)
    upright = read_image(tmp_path / "turned.JPG")
    assert upright.shape == (80, 40, 3)
    assert np.allclose(upright[5, 35], [0, 0, 255], atol=8)


@pytest.mark.parametrize(("mode", "value"), [("L", 128), ("RGBA", (128,) * 4), ("I;16", 128 * 256)])
def test_other_pixel_types_give_the_same_grey(tmp_path, mode, value):
    Image.new(mode, (32, 32), value).save(tmp_path / "grey.png")
    assert (read_image(tmp_path / "grey.png") == 128).all()


def cut_off(path):
    Image.effect_noise((200, 200), 50).save(path)
    path.write_bytes(path.read_bytes()[:3000])


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda path: path.write_text("hello"), "not an image"),
        (lambda path: None, "No such file"),
        (cut_off, "truncated"),
        (lambda path: Image.new("1", (9000, 8000)).save(path), "64 megapixels"),
        (lambda path: Image.new("1", (900, 3)).save(path), "16 pixels"),
    ],
)
def test_refusals_name_the_file_and_the_cause(tmp_path, write, cause):
    write(tmp_path / "bad.png")
    with pytest.raises(BadInput, match=f"bad.png.*{cause}"):
        read_image(tmp_path / "bad.png")
