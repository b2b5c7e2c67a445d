import io
import zipfile

import numpy as np
from PIL import Image


def picture(seed, size=(64, 48), **options):
    """A JPEG of large random blocks, which looks the same at any size."""
    blocks, file = np.random.default_rng(seed).integers(0, 256, (6, 8, 3), np.uint8), io.BytesIO()
    Image.fromarray(blocks).resize(size, Image.Resampling.NEAREST).save(file, "JPEG", **options)
    return file.getvalue()


def pictures(*names):
    return {name: picture(seed) for seed, name in enumerate(names)}


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def details(dataset):
    """Each frame's camera and UTC time, by its name."""
    return {
        frame.name: (frame.camera and frame.camera.name, frame.taken_at and f"{frame.taken_at:%F %T}")
        for frame in dataset.frames.all()
    }
