"""Small datasets in which each frame has a picture and a checksum of its own."""

from io import BytesIO

import numpy as np
from PIL import Image

from annotation.creating import create_frames
from annotation.datasets.images import store_still
from annotation.models import Dataset, Frame
from footage.names import name_key


def picture(seed, size=(32, 24)):
    return Image.fromarray(
        np.random.default_rng(list(str(seed).encode())).integers(0, 255, size[::-1], np.uint8)
    )


def frame(name, image=None, **fields):
    file = BytesIO()
    (image or picture(name)).save(file, "PNG")
    return Frame(name=name, **{**store_still(file.getvalue(), keep_size=True).fields, **fields})


def series(stem, count, **fields):
    return [frame(f"{stem}-{number:02}.png", source_s=float(number), **fields) for number in range(count)]


def add(name, frames, people=3, model="", **settings):
    dataset = Dataset.objects.filter(key=name_key(name)).first() or Dataset.objects.create(
        name=name, **settings
    )
    labels = {"people": [{"id": n, "point": [1 + n, 5]} for n in range(people)], "nobody": not people}
    create_frames(dataset, frames, [labels] * len(frames), model=model)
    return dataset
