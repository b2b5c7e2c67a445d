"""The patches of labelled clips, with their features, which are kept by each clip's checksum."""

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np
from safetensors.numpy import load_file, save

from vision.arrays import Floats, Indices, Mask
from vision.fights.measures import GRAPH_FILE, Measures
from vision.fights.names import OF_MOTION, OF_NETWORK
from vision.fights.patches import VERSION
from vision.fights.windows import shows_fight, windows_of
from vision.kinds.items import Item
from vision.kinds.training import Training

PLACES = "places"  # of each patch: its window's start and end, and its box
MAX_WINDOWS = 3000  # an SVM's time and memory grow with the square of its examples
LESSER = 0.3  # the weight of a calm window's other patches, beside its most agitated one
Found = TypeVar("Found")


@dataclass(frozen=True)
class Examples:
    """A row for each patch. Those of one window are next to each other."""

    features: dict[str, Floats]  # rows x views x features
    clip: Indices
    window: Indices
    fight: Mask  # of its window
    weight: Floats  # 0 for the other patches of a fight's window, which may show anything


def for_each(
    work: Callable[[Item], Found], items: Sequence[Item], progress: Callable[[float], None]
) -> Iterator[Found]:
    cv2.setNumThreads(1)
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        for done, found in enumerate(pool.map(work, items), 1):
            progress(done / len(items))
            yield found
    finally:
        pool.shutdown(cancel_futures=True)


def gather(
    items: Sequence[Item], names: Sequence[str], training: Training, progress: Callable[[float], None]
) -> Examples:
    """The network, if one of the names needs it, is the one in `training.out`."""
    store = _Store(training.cache / f"fights-{VERSION}", training.out, names)
    clips = list(for_each(store.features, items, progress))
    labelled = [list(_windows(item, clip[PLACES])) for item, clip in zip(items, clips, strict=True)]
    most = _fair_share([len(windows) for windows in labelled])
    rows = []
    for clip, windows in enumerate(labelled):
        kept = windows[:: -(-len(windows) // most) or 1]
        for number, (fight, weights) in enumerate(kept):
            rows += [(clip, row, number, fight, weight / len(kept) ** 0.5) for row, weight in weights.items()]
    clip_of, _, number_of, fights, weight_of = np.array(rows).reshape(-1, 5).T
    return Examples(
        features={name: np.array([clips[clip][name][row] for clip, row, *_ in rows]) for name in names},
        clip=clip_of.astype(int),
        window=np.unique(clip_of * MAX_WINDOWS + number_of, return_inverse=True)[1],
        fight=fights.astype(bool),
        weight=weight_of,
    )


def _windows(item: Item, places: Floats) -> Iterator[tuple[bool, dict[int, float]]]:
    """The class of each window that has one, and the weights of its rows."""
    for end_s in np.unique(places[:, 1]):
        rows = np.flatnonzero(places[:, 1] == end_s).tolist()
        fight = shows_fight(item.label, places[rows[0], 0], end_s)
        if fight is None:
            continue
        main = rows[0]
        if where := item.label.get("where"):
            middle = np.add(where[:2], where[2:]) / 2
            around = [
                row
                for row in rows
                if (places[row, 2:4] <= middle).all() and (middle <= places[row, 4:]).all()
            ]
            if fight and not around:
                continue
            main = around[0] if around else main
        yield fight, {row: 1.0 if row == main else 0.0 if fight else LESSER for row in rows}


def _fair_share(counts: Sequence[int]) -> int:
    """The most windows that a clip may give, so that long clips are thinned first."""
    limits = range(max(*counts, 1), 0, -1)
    return next((most for most in limits if np.minimum(counts, most).sum() <= MAX_WINDOWS), 1)


class _Store:
    def __init__(self, cache: Path, model: Path, names: Sequence[str]) -> None:
        self._measures = Measures(model)
        self._folders: dict[Path, tuple[str, ...]] = {cache / "motion": OF_MOTION}
        if set(names) & set(OF_NETWORK):
            self._folders[cache / hashlib.sha256((model / GRAPH_FILE).read_bytes()).hexdigest()[:16]] = (
                OF_NETWORK
            )
        for folder in self._folders:
            folder.mkdir(parents=True, exist_ok=True)

    def features(self, item: Item) -> dict[str, Floats]:
        checksum = item.checksum or hashlib.sha256(item.path.read_bytes()).hexdigest()
        files = {folder / f"{checksum}.safetensors": names for folder, names in self._folders.items()}
        if missing := {file: names for file, names in files.items() if not file.exists()}:
            found = self._measure(item, [name for names in missing.values() for name in names])
            for file, names in missing.items():
                keep(file, save({name: found[name] for name in (PLACES, *names)}))
        return {name: array for file in files for name, array in load_file(file).items()}

    def _measure(self, item: Item, names: Sequence[str]) -> dict[str, Floats]:
        places, features = [], []
        for window in windows_of(item):
            for patch in window.patches:
                places.append([window.start_s, window.end_s, *patch.where])
                features.append({name: self._measures.views(name, patch) for name in names})
        found = {name: np.array([each[name] for each in features], np.float32) for name in names}
        return {PLACES: np.array(places).reshape(-1, 6), **found}


def keep(file: Path, content: bytes) -> None:
    """Another run may read the cache, and this one may be killed, at any moment."""
    with tempfile.NamedTemporaryFile(dir=file.parent, delete=False) as part:
        part.write(content)
    Path(part.name).replace(file)
