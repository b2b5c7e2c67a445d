"""What the network should answer for a labelled crop, and which cells have no known answer."""

import numpy as np

from vision.arrays import Floats, Size
from vision.boxes import areas, around, centres, sizes
from vision.counting.density import cells_outside, density_map
from vision.crowdnet.layout import STRIDE
from vision.people import People

MIN_VISIBLE_SHARE = 0.35
MIN_BOX_PX = (14, 7, 5)  # the longer side below which a part is too small to learn from


def _centre_maps(xyxy: Floats, shape: tuple[int, ...]) -> tuple[Floats, Floats, Floats]:
    """A score that is 1 near each centre, the box that each cell should predict, and that cell's weight."""
    if not len(xyxy):
        return np.zeros(shape), np.tile([0, 0, 1, 1], (*shape, 1)), np.zeros(shape)
    centre = centres(xyxy) / STRIDE
    sigma = np.maximum(sizes(xyxy) / STRIDE * [0.16, 0.11], 0.5)
    columns, rows = (
        np.exp(-0.5 * ((np.arange(length) + 0.5 - centre[:, [axis]]) / sigma[:, [axis]]) ** 2)
        for axis, length in enumerate(shape[::-1])
    )
    bumps = (rows / rows.max(axis=1, keepdims=True))[:, :, None]
    bumps = bumps * (columns / columns.max(axis=1, keepdims=True))[:, None, :]
    owner, nearness = bumps.argmax(axis=0), bumps.max(axis=0)
    weight = np.where(nearness > 0.2, nearness, 0)
    weight /= np.maximum(np.bincount(owner.ravel(), weight.ravel()), 1e-6)[owner]  # each box weighs the same
    return np.minimum(nearness * 1.15, 1), xyxy[owner], weight


def build_targets(people: People, likely_xyxy: Floats, size: Size) -> dict[str, Floats]:
    """`likely_xyxy` says where each missing part probably is, so that it is not taught as background."""
    grid = size[0] // STRIDE, size[1] // STRIDE
    density = density_map(people.heads_xy, size, grid)
    counted = cells_outside(people.ignored_xyxy, grid, STRIDE)
    boxed = counted & cells_outside(people.unboxed_xyxy, grid, STRIDE)
    maps = []
    for part, min_px in enumerate(MIN_BOX_PX):
        whole = people.parts_xyxy[:, part]
        cut = np.clip(whole, 0, np.tile(size, 2))
        usable = (areas(cut) > MIN_VISIBLE_SHARE * areas(whole)) & (sizes(cut).max(axis=1) >= min_px)
        missing = np.isnan(whole[:, 0])
        likely = likely_xyxy[missing, part]
        unknown = np.vstack([cut[~usable & ~missing], around(centres(likely), sizes(likely) * [1.0, 0.9])])
        score, box, weight = _centre_maps(cut[usable], density.shape)
        known = (boxed & cells_outside(unknown, grid, STRIDE)) | (score > 0.05)
        maps.append((score, known, box, weight))
    targets = {"density": density, "density_known": counted & people.everyone}
    for name, layers in zip(
        ("score", "score_known", "box", "box_weight"), zip(*maps, strict=True), strict=True
    ):
        targets[name] = np.stack(layers)
    return {name: values.astype(np.float32) for name, values in targets.items()}
