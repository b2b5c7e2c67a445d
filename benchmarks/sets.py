"""Imports the public sets as datasets: python -m benchmarks.sets SETS HOME NAME...

Each function gives its dataset's name, and skips the work if the home has it already.
"""

import argparse
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image as Pillow

from benchmarks import pets
from benchmarks.product import DATA, Product
from vision.arrays import Floats, Image
from vision.boxes import BODY, areas
from vision.formats import coco, public_sets
from vision.formats.writing import Item
from vision.labels import MIN_BOX_PX, PARTS, Labels, clean
from vision.people import People, with_bodies
from vision.video import Video

SURE = 0.9  # a model-labelled body below this score is unknown
LABELLING_MODEL = "facebook/detr-resnet-50"
# In the other clips the labelling model missed many small people, who would be taken for background.
FULLY_LABELLED_CLIPS = ("pavement_1.mp4", "pavement_2.mp4", "hall.mp4")
PETS_FIRST_HALF = 397
MALL_VALIDATION_FROM = 721


class Still(NamedTuple):
    name: str
    picture: Path | Image
    people: People
    split: str


def labels_of(people: People, size: tuple[int, int]) -> Labels:
    parts, ignored = (
        np.clip(xyxy, 0, size * 2).round(1) for xyxy in (people.parts_xyxy, people.ignored_xyxy)
    )
    points = np.clip(people.heads_xy, 0, size).tolist()
    rows: list[dict[str, list[float]]] = [
        {part: box.tolist() for part, box in zip(PARTS, boxes, strict=True) if areas(box) > 0}
        for boxes in parts
    ]
    rows = [row if "head" in row else row | {"point": point} for row, point in zip(rows, points, strict=True)]
    return clean({"people": rows, "ignored": ignored[areas(ignored) > 0].tolist(), "nobody": not rows}, size)


def _import_path(crowdlens: Product, name: str, path: Callable[[Path], Path], *options: str) -> str:
    """`path` is given an empty folder, and answers with what to import."""
    done = crowdlens.home / "imported" / name
    if not done.exists():
        with tempfile.TemporaryDirectory() as folder:
            crowdlens.run("import_labels", path(Path(folder)), "--dataset", name, *options)
        done.parent.mkdir(exist_ok=True)
        done.touch()
    return name


def import_stills(
    crowdlens: Product, name: str, stills: Iterable[Still], min_box_px: int = MIN_BOX_PX, model: str = ""
) -> str:
    def as_coco(folder: Path) -> Path:
        settings = {"min_box_px": min_box_px, "keep_size": True}
        crowdlens.run("shell", "-c", f"Dataset.objects.get_or_create(name={name!r}, defaults={settings})")
        items = []
        for still in stills:
            image = folder / "images" / still.split / still.name
            image.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(still.picture, Path):
                shutil.copyfile(still.picture, image)
            else:
                cv2.imwrite(str(image), still.picture)
            with Pillow.open(image) as opened:
                items.append(
                    Item(still.name, "", opened.size, labels_of(still.people, opened.size), still.split)
                )
        (folder / "annotations").mkdir()
        for file, content in coco.write(items):
            if isinstance(content, str):
                (folder / file).write_text(content)
        return folder

    return _import_path(crowdlens, name, as_coco, *(["--model-labelled", model] if model else []))


def mall(crowdlens: Product, sets: Path) -> str:
    """Head points. Frames 1 to 800 train, and the rest test."""
    return _import_path(crowdlens, "mall", lambda _: sets / "mall")


def shanghaitech(crowdlens: Product, sets: Path, part: str) -> str:
    """Head points, in the official splits."""
    return _import_path(
        crowdlens, f"shanghaitech-{part.lower()}", lambda _: sets / f"shanghaitech/part_{part}"
    )


def scut_head(crowdlens: Product, sets: Path) -> str:
    """Head boxes of any size. The last tenth of each part tests, and the 75 images before it validate."""

    def stills() -> Iterator[Still]:
        train = list(public_sets.scut_head(sets / "scut_head", "train"))
        for part in ("PartA", "PartB"):
            rows = [row for row in train if row[0].name.startswith(part)]
            for left, (path, people) in enumerate(rows, -len(rows)):
                yield Still(path.name, path, people, "val" if left >= -75 else "train")
        for path, people in public_sets.scut_head(sets / "scut_head", "test"):
            yield Still(path.name, path, people, "test")

    return import_stills(crowdlens, "scut-head", stills(), min_box_px=1)


def _pets_stills(split_of: Callable[[int], str]) -> Iterator[Still]:
    for number, (frame, truth) in enumerate(zip(Video(pets.CLIP).frames(), pets.truths(), strict=True)):
        people = People.from_boxes(BODY, np.vstack(truth))
        people.parts_xyxy[len(truth.scored_xyxy) :] = np.nan
        yield Still(f"pets_{number:03}.jpg", frame.bgr(), people, split_of(number))


def pets_whole(crowdlens: Product, sets: Path | None = None) -> str:
    """Body boxes, all for test. A box that the set does not score is a head point."""
    return import_stills(crowdlens, "pets", _pets_stills(lambda _: "test"))


def pets_halves(crowdlens: Product, sets: Path | None = None) -> str:
    """The first half trains, with its last 40 frames as validation, and the second half tests."""

    def split_of(number: int) -> str:
        return "test" if number >= PETS_FIRST_HALF else "val" if number >= PETS_FIRST_HALF - 40 else "train"

    return import_stills(crowdlens, "pets-halves", _pets_stills(split_of))


def pets_twenty(crowdlens: Product, sets: Path | None = None) -> str:
    """Twenty frames spread over the first half train, and the whole second half tests."""
    chosen = np.linspace(0, PETS_FIRST_HALF - 1, 20).round().tolist()
    stills = _pets_stills(
        lambda number: "test" if number >= PETS_FIRST_HALF else "train" if number in chosen else ""
    )
    return import_stills(crowdlens, "pets-twenty", (still for still in stills if still.split))


def model_labelled(name: str) -> dict[tuple[str, int | None], Floats]:
    bodies = public_sets.model_labelled_bodies(DATA / "model_labelled" / "bodies.jsonl.gz")
    return {(path, frame): boxes for (of, path, frame), boxes in bodies.items() if of == name}


def _bodied_stills(root: Path, rows: Iterable[tuple[Path, People]], validation_from: int) -> Iterator[Still]:
    bodies = model_labelled(root.name)
    for number, (path, people) in enumerate(rows, 1):
        if (boxes := bodies.get((path.relative_to(root).as_posix(), None))) is not None:
            sure = boxes[:, 4] >= SURE
            people = with_bodies(replace(people, unboxed_xyxy=boxes[~sure, :4]), boxes[sure, :4])
            people = replace(people, ignored_xyxy=people.unboxed_xyxy)
            yield Still(path.name, path, people, "val" if number >= validation_from else "train")


def mall_bodies(crowdlens: Product, sets: Path) -> str:
    """Every other training frame of Mall, with its head points and model-labelled bodies. No test frame."""
    stills = _bodied_stills(sets / "mall", public_sets.mall(sets / "mall", "train"), MALL_VALIDATION_FROM)
    return import_stills(crowdlens, "mall-bodies", stills, model=LABELLING_MODEL)


def shanghaitech_bodies(crowdlens: Product, sets: Path) -> str:
    """Part B's training images, with their head points and model-labelled bodies."""
    root = sets / "shanghaitech"
    stills = _bodied_stills(root, public_sets.shanghaitech(root, "B", "train"), validation_from=361)
    return import_stills(crowdlens, "shanghaitech-bodies", stills, model=LABELLING_MODEL)


def clip_stills(folder: Path, wanted: Callable[[str], bool]) -> Iterator[Still]:
    bodies = model_labelled(folder.name)
    for path in sorted({path for path, _ in bodies if wanted(path)}):
        last = max(number or 0 for of, number in bodies if of == path)
        for number, frame in enumerate(islice(Video(folder / path).frames(), last + 1)):
            if (boxes := bodies.get((path, number))) is not None and (sure := boxes[:, 4] >= SURE).any():
                people = replace(People.from_boxes(BODY, boxes[sure, :4]), ignored_xyxy=boxes[~sure, :4])
                yield Still(f"{Path(path).stem}_{number:04}.jpg", frame.bgr(), people, "train")


def clip_bodies(crowdlens: Product, sets: Path) -> str:
    """Frames of the surveillance fights and of three ordinary clips, with model-labelled bodies."""

    def stills() -> Iterator[Still]:
        yield from clip_stills(sets / "surveillance_fights", bool)
        yield from clip_stills(DATA / "ordinary_crowds", FULLY_LABELLED_CLIPS.__contains__)

    return import_stills(crowdlens, "clip-bodies", stills(), model=LABELLING_MODEL)


SETS: dict[str, Callable[[Product, Path], str]] = {
    "mall": mall,
    "mall-bodies": mall_bodies,
    "shanghaitech-a": partial(shanghaitech, part="A"),
    "shanghaitech-b": partial(shanghaitech, part="B"),
    "shanghaitech-bodies": shanghaitech_bodies,
    "clip-bodies": clip_bodies,
    "scut-head": scut_head,
    "pets": pets_whole,
    "pets-halves": pets_halves,
    "pets-twenty": pets_twenty,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, help="the folder of the full public sets")
    parser.add_argument("home", type=Path, help="the CROWDLENS_HOME to import into")
    parser.add_argument("names", nargs="+", choices=SETS, metavar="NAME", help=", ".join(SETS))
    args = parser.parse_args()
    for name in args.names:
        print(SETS[name](Product(args.home), args.sets), flush=True)


if __name__ == "__main__":
    main()
