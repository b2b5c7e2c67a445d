"""Block histograms of optical flow, and how the flow is spread over a window."""

from typing import NamedTuple

import cv2
import numpy as np

from vision.arrays import Floats, Indices, Mask

BLOCKS = 4  # a side
RANKS = (2, 6)  # the busiest two blocks are pooled, the next four, and the rest
SPEED_EDGES = np.array([0.03, 0.06, 0.12, 0.24, 0.48], np.float32)  # sides of the region a second
TURN_EDGES = np.array([-0.5, 0.2, 0.7, 0.92], np.float32)  # cosines
SLOPE_EDGES = np.array([0.38, 0.71, 0.92], np.float32)  # sines
OF_PIXELS, OF_STEPS = np.array([0.1, 0.3, 0.5, 0.7, 0.9]), np.array([0.15, 0.5, 0.85])


class Field(NamedTuple):
    """The motion of a region on a square grid: steps x rows x columns."""

    shifts: Floats  # complex, in sides of the region, from each step's end back to its start
    change: Floats  # grey levels
    seconds: Floats

    def moving(self) -> Mask:
        return self.change > max(3.0, 0.15 * quantiles(self.change[:, ::2, ::2], np.array(0.98)).item())


def describe(field: Field) -> Floats:
    """Blocks are ranked by activity, not kept in place, so that it does not matter where a fight stands."""
    velocity, moving = field.shifts / field.seconds[:, None, None], field.moving()
    earlier = _followed_back(velocity, field.shifts)
    speed, earlier_speed, on = np.abs(velocity), np.abs(earlier), moving[1:]
    surge = np.abs(velocity[1:] - earlier)
    turn = (velocity[1:] * earlier.conj()).real / (speed[1:] * earlier_speed + 1e-4)
    climb = np.abs(velocity.imag)
    corner = velocity[:, 1:, 1:]
    shear = np.abs(corner - velocity[:, :-1, 1:]) + np.abs(corner - velocity[:, 1:, :-1])

    histograms = np.hstack(
        [
            _by_block(speed, SPEED_EDGES, moving),
            _by_block(surge, SPEED_EDGES, on),
            _by_block(turn, TURN_EDGES, on),
            _by_block(climb / (speed + 1e-4), SLOPE_EDGES, moving),
        ]
    )
    activity = histograms[:, : len(SPEED_EDGES) + 1] @ np.append(SPEED_EDGES, 1)
    ranked = np.split(histograms[np.argsort(-activity, kind="stable")], RANKS)
    drift, ever = _step_means(velocity, moving), moving.any(axis=0)
    return np.hstack(
        [
            *(np.sqrt(blocks.mean(axis=0)) for blocks in ranked),
            *(logged(quantiles(values, OF_PIXELS)) for values in (speed[moving], surge[on], climb[moving])),
            logged(quantiles(shear[moving[:, 1:, 1:]], OF_PIXELS), 0.005),
            quantiles(turn[on], OF_PIXELS),
            quantiles((surge / (speed[1:] + earlier_speed + 0.03))[on], OF_PIXELS),
            logged(quantiles(moving.mean(axis=(1, 2)), OF_STEPS)),
            logged(quantiles(_step_means(surge, on), OF_STEPS)),
            logged(quantiles(_step_means(field.change, moving), OF_STEPS), 1),
            quantiles(np.abs(drift) / (_step_means(speed, moving) + 0.01), OF_STEPS),
            abs(drift.mean()) / (np.abs(drift).mean() + 0.005),
            moving.sum() / (len(moving) * ever.sum() + 1),
        ]
    )


def unexplained(field: Field, mismatch: Floats) -> Floats:
    """How much of the change the flow leaves over. Limbs that flail and cover each other defeat it."""
    moving = field.moving()
    left, change = _step_means(mismatch, moving), _step_means(field.change, moving)
    return np.hstack([quantiles(left / (change + 1), OF_STEPS), logged(quantiles(left, OF_STEPS), 1)])


def quantiles(values: Floats, shares: Floats) -> Floats:
    """NumPy's own takes ten times as long on so few values."""
    if not values.size:
        return np.zeros(shares.shape)
    return np.asarray(np.sort(values, axis=None)[(shares * (values.size - 1)).round().astype(int)])


def logged(values: Floats, least: float = 0.02) -> Floats:
    return np.log(values + least)


def pairs(values: Floats) -> Floats:
    """Complex numbers as OpenCV's two channels."""
    return np.ascontiguousarray(values, np.complex64)[..., None].view(np.float32)


def sampled(picture: Floats, at: Floats) -> Floats:
    """A picture's values at complex places, in its pixels."""
    return cv2.remap(picture, pairs(at), None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def origins(shifts: Floats) -> Floats:
    """Where each cell was at its step's start."""
    side = shifts.shape[-1]
    cells = np.arange(side, dtype=np.float32)
    return cells + 1j * cells[:, None] + shifts * side


def _followed_back(velocity: Floats, shifts: Floats) -> Floats:
    """The velocity that the thing in each cell had a step before."""
    found = [sampled(old, at) for old, at in zip(pairs(velocity), origins(shifts[1:]), strict=False)]
    return np.array(found).view(np.complex64)[..., 0]


def _step_means(values: Floats, moving: Mask) -> Floats:
    return (values * moving).sum(axis=(1, 2)) / (moving.sum(axis=(1, 2)) + 1)


def _by_block(values: Floats, edges: Floats, moving: Mask) -> Floats:
    bins, side = len(edges) + 1, values.shape[-1]
    line: Indices = np.arange(side) * BLOCKS // side
    block = np.broadcast_to(line[:, None] * BLOCKS + line, values.shape)[moving]
    counts = np.bincount(block * bins + np.searchsorted(edges, values[moving]), minlength=BLOCKS**2 * bins)
    return counts.reshape(-1, bins) * BLOCKS**2 / values.size
