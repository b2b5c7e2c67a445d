"""Models that always give one count, and datasets with a known crowd."""

import hashlib
import tempfile
from io import BytesIO
from pathlib import Path

import numpy as np
import onnx
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from onnx import helper, numpy_helper
from PIL import Image

from annotation.creating import create_frames
from annotation.models import Dataset, Frame
from training.registry import registering
from training.registry.evaluating import request_evaluation
from vision.crowdnet.layout import CHANNELS, DENSITY, GRAPH_FILE
from vision.kinds.facts import write_facts
from vision.labels import PARTS

CROWD = 30
SIZE = (160, 120)


def graph_counting(count):
    maps = np.full((1, CHANNELS, 4, 4), -20, np.float32)
    maps[0, DENSITY] = np.log(np.expm1(count / 16))
    graph = helper.make_graph(
        [helper.make_node("Identity", ["constant"], ["maps"])],
        "steady",
        [helper.make_tensor_value_info("pixels", onnx.TensorProto.UINT8, [1, None, None, 4])],
        [helper.make_tensor_value_info("maps", onnx.TensorProto.FLOAT, maps.shape)],
        [numpy_helper.from_array(maps, "constant")],
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)


def write_model(folder, count=CROWD, parts=PARTS):
    (folder / GRAPH_FILE).write_bytes(graph_counting(count).SerializeToString())
    write_facts(folder, size="fast", parts=list(parts))


def make_model(name, count=CROWD, parts=PARTS, trained_on=(), **options):
    with tempfile.TemporaryDirectory() as folder:
        write_model(Path(folder), count, parts)
        with registering.kept(Path(folder), "crowdnet") as files:
            return registering.register(files, name=name, checksums=map(checksum, trained_on), **options)


def checksum(number):
    return hashlib.sha256(str(number).encode()).hexdigest()


def make_dataset(name="Platform", numbers=range(3), tests=(), crowd=CROWD, **fields):
    """Frames of one number have the same content, in any dataset."""
    file = BytesIO()
    Image.new("L", SIZE, 90).save(file, "PNG")
    image = default_storage.save("frames/grey.png", ContentFile(file.getvalue()))
    frames = [
        Frame(
            name=f"{number}.png",
            checksum=checksum(number),
            split="test" if number in tests else "",
            **{"image": image, "width": SIZE[0], "height": SIZE[1], **fields},
        )
        for number in numbers
    ]
    people = [
        {"id": 1, "body": [5, 5, 35, 85]},
        *({"id": n, "point": [4 * n, 100]} for n in range(2, crowd + 1)),
    ]
    dataset = Dataset.objects.create(name=name)
    create_frames(dataset, frames, [{"people": people}] * len(frames))
    return dataset


def evaluate(run_jobs, models, dataset, **options):
    request_evaluation(models, [dataset], None, **options)
    job = run_jobs()[-1]
    assert job.state == "done", job.message
    return [
        model.evaluations.get(pk=pk) for model, pk in zip(models, job.checkpoint["evaluations"], strict=True)
    ]
