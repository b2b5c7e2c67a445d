"""What a labelled frame teaches about one part: windows that are it, and windows that surely are not."""

import cv2
import numpy as np

from vision.acf.channels import Pyramid, resized
from vision.acf.detector import candidates
from vision.acf.forest import Forest
from vision.acf.windows import Window, shifts_between
from vision.arrays import Floats, Image, Indices, Mask
from vision.boxes import areas, around, centres, heads_of, iou, overlaps, sizes
from vision.counting.items import people_of, size_of
from vision.counting.seeing import at_working_size, working_size
from vision.images import read_image
from vision.kinds.items import Item
from vision.people import People, likely_parts

BACKGROUND_IOU = 0.3  # a window that has less than this with every true box is wrong
UNKNOWN_IOU = 0.2  # the same for a box that is only guessed
GUESS_RANGE = 2.5  # how many times too large or small a guessed box may be
IGNORED_SHARE = 0.4
# Someone half hidden teaches nothing either way. Their box is squat, or a nearer person's covers it.
ASPECT_RANGE = 1.35
HIDDEN_SHARE = 0.35
FITTING_IOU = 0.55
NEAR_IOU = 0.4
CLUSTER_IOU = 0.4
MOST_REDUCTION = 2.5


def working_people(item: Item) -> People:
    size = size_of(item)
    return people_of(item).moved(np.divide(working_size(size), size), np.zeros(2))


def known_boxes(people: People, part: int) -> Floats:
    boxes = people.parts_xyxy[:, part]
    return boxes[~np.isnan(boxes[:, 0])]


def clear_boxes(people: People, window: Window) -> Floats:
    """The boxes of those who are in plain view."""
    boxes = known_boxes(people, window.part)
    width, height = sizes(boxes).T
    hidden = (overlaps(boxes, boxes) * (boxes[:, 3] > boxes[:, 3:])).sum(axis=1) / areas(boxes)
    upright = np.abs(np.log(width / height / window.aspect)) <= np.log(ASPECT_RANGE)
    return boxes[upright & (hidden <= HIDDEN_SHARE)]


def _as_another_camera(bgr: Image, scale: float, rng: np.random.Generator) -> Image:
    """Smaller, softer, fainter and tinted. Trees would otherwise learn that people are the sharp things."""
    size = [max(round(side * scale), 1) for side in bgr.shape[1::-1]]
    bgr = cv2.GaussianBlur(resized(bgr, (size[0], size[1])), (5, 5), rng.uniform(0.1, 1.0))
    contrast = rng.uniform(0.6, 1.1)
    gains, haze = contrast * rng.uniform(0.9, 1.1, 3), np.full(3, (1 - contrast) * rng.uniform(0, 200))
    return cv2.transform(bgr, np.column_stack([np.diag(gains), haze]))


class Example:
    """A frame at its working size or, given `vary`, as another camera might show it."""

    def __init__(
        self, item: Item, window: Window, top_scale: float, vary: np.random.Generator | None = None
    ) -> None:
        self.window, self.people = window, working_people(item)
        bgr = at_working_size(read_image(item.path))
        if vary and vary.random() < 0.7:
            heights = sizes(known_boxes(self.people, window.part))[:, 1]
            spare = np.percentile(heights, 25) / window.smallest_px if len(heights) else 1
            varied = _as_another_camera(bgr, np.clip(spare, 1, MOST_REDUCTION) ** -vary.random(), vary)
            self.people = self.people.moved(np.divide(varied.shape[1::-1], bgr.shape[1::-1]), np.zeros(2))
            bgr = varied
        self.pyramid = Pyramid(bgr, top_scale)
        self.true_xyxy = known_boxes(self.people, window.part)
        self._room = window.room(self.pyramid)

    def _jittered(
        self, rng: np.random.Generator, copies: int, spread: float
    ) -> tuple[Indices, Floats, Floats]:
        """Places near each true box, the box of each, and their overlap. The first copy is the best fit."""
        clear = clear_boxes(self.people, self.window)
        true = np.tile(clear, (copies, 1))
        if not self._room or not len(true):
            return np.zeros((0, 3), int), true[:0], np.zeros(0)
        noise = rng.normal(0, spread, (len(true), 3))
        noise[: len(clear)] = 0
        aims = around(centres(true) + noise[:, :2] * sizes(true), sizes(true) * np.exp(1.5 * noise[:, 2:]))
        places, first = np.unique(self.window.nearest(self.pyramid, aims), axis=0, return_index=True)
        owners = first % len(clear)
        fit = iou(self.window.boxes(self.pyramid, places), clear)[np.arange(len(places)), owners]
        return places, clear[owners], fit

    def positives(self, rng: np.random.Generator, copies: int) -> Image:
        places, _, fit = self._jittered(rng, copies, 0.04)
        return self.window.features(self.pyramid, places[fit >= FITTING_IOU])

    def near_misses(self, rng: np.random.Generator, copies: int) -> tuple[Image, Floats]:
        """Windows that are somewhat off, with the shifts that would put them right."""
        places, true, fit = self._jittered(rng, copies, 0.1)
        places, true = places[fit >= NEAR_IOU], true[fit >= NEAR_IOU]
        shifts = shifts_between(self.window.boxes(self.pyramid, places), true)
        return self.window.features(self.pyramid, places), shifts

    def unknown(self, xyxy: Floats) -> Mask:
        """Which boxes lie in an ignored region, or may be of someone whose part has no box."""
        people, part = self.people, self.window.part
        regions = np.vstack([people.ignored_xyxy, people.unboxed_xyxy])
        covered = overlaps(xyxy, regions).sum(axis=1) >= IGNORED_SHARE * areas(xyxy)
        missing = np.isnan(people.parts_xyxy[:, part, 0])
        guessed = likely_parts(people)[missing, part]
        near = iou(xyxy, np.vstack([guessed, regions])).max(axis=1, initial=0) >= UNKNOWN_IOU
        # The guessed size may be far off, but the head's place is known.
        (width, height), (x, y) = sizes(xyxy).T[..., None], heads_of(part, xyxy).T[..., None]
        heads_x, heads_y = people.heads_xy[missing].T
        theirs = (np.abs(heads_x - x) <= width / 2) & (np.abs(heads_y - y) <= width / 2)
        theirs &= np.abs(np.log(height / sizes(guessed)[:, 1])) <= np.log(GUESS_RANGE)
        return covered | near | theirs.any(axis=1) | (not people.everyone)

    def _background(self, xyxy: Floats) -> Mask:
        people = np.vstack([self.true_xyxy, likely_parts(self.people)[:, self.window.part]])
        background = iou(xyxy, people).max(axis=1, initial=0) < BACKGROUND_IOU
        background[background] = ~self.unknown(xyxy[background])
        return background

    def negatives(self, rng: np.random.Generator, forest: Forest | None, most: int) -> Image:
        """The windows that these trees are most wrong about or, with no trees, any that are background."""
        places = self._anywhere(rng, 4 * most) if forest is None else self._mistaken(rng, forest, most)
        places = places[self._background(self.window.boxes(self.pyramid, places))]
        return self.window.features(self.pyramid, rng.permutation(places[: 2 * most])[:most])

    def _anywhere(self, rng: np.random.Generator, count: int) -> Indices:
        room = np.array([(number, *sides) for number, sides in self._room.items()], int).reshape(-1, 3)
        room = rng.choice(room, count) if len(room) else room
        return np.column_stack([room[:, 0], rng.integers(room[:, 1:])])

    def _mistaken(self, rng: np.random.Generator, forest: Forest, most: int) -> Indices:
        """The best of each cluster first, so that a single post does not fill the frame's share."""
        places, scores = candidates(forest, self.window, self.pyramid)
        xyxy = self.window.boxes(self.pyramid, places)
        xywh, ranks = np.hstack([xyxy[:, :2], sizes(xyxy)]).tolist(), list(range(len(scores), 0, -1))
        apart = np.asarray(cv2.dnn.NMSBoxes(xywh, ranks, 0, CLUSTER_IOU), int)
        others = rng.permutation(np.setdiff1d(np.arange(len(places)), apart))
        return places[np.r_[apart, others[: 4 * most]]]
