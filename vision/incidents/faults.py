"""Pictures that show nothing, or nothing new: black, covered, without signal or frozen."""

import math
from dataclasses import dataclass

from vision.incidents.alarms import Rule
from vision.incidents.crowding import steadied
from vision.incidents.incident import Sign
from vision.pipeline.picture import Picture

RULE = Rule((1, 1, 1), holds_s=(30, 3, 1), quiet_s=5)
DARK = 20  # grey levels
BLANK = 0.02  # detail; a street has about 0.2, and a tenth of its light leaves 0.08
NOISE = 0.2  # the most detail that noise alone has
SNOW, UPHEAVAL = 2, 8  # the upheaval of snow, and of a cut
CARD = (0.6, 100)  # the flat share and the colour of a blue screen, or of colour bars
PAINTED = 0.85  # the flat share of a grey screen; no real cover is lit so evenly
FADED = 0.2  # of the detail of a moment ago
MOMENT_S = 1.0  # a plain floor loses its detail too as people leave it, but not so fast
SAME, KEYFRAME = 2, 12  # change; coding the same picture afresh changes it a little
# How long a picture must stay the same. Recorders repeat frames of a still, empty view, which is no fault.
IN_MID_STRIDE_S, CROWD_S, EMPTY_S = 4.0, 10.0, 60.0
MOSTLY = 0.5
MIN_CROWD = 3.0
MOVING = 0.2  # body heights a second
UNLIKE, CUT = 0.3, 0.4  # the likeness of two pictures that share nothing, and its fall at a cut
FLASH = 0.2  # the share by which the light changes


def fault(variant: str, since: float | None = None) -> Sign:
    return Sign("fault", 1, 0.9, "warning", signals={"count": None}, variant=variant, since=since)


@dataclass
class FaultWatch:
    detail: float | None = None
    likeness: float | None = None
    brightness: float | None = None
    changed_s: float | None = None
    same_s: float = 0.0  # since then
    quiet: bool = False  # the previous sample was the same as the one before it
    was_moving: bool = False
    lively_s: float = 0.0  # how long an empty view has changed every second, by noise or a clock

    def is_cut(self, picture: Picture) -> bool:
        return picture.upheaval > UPHEAVAL and picture.likeness < min(UNLIKE, (self.likeness or 0) - CUT)

    def is_flash(self, picture: Picture) -> bool:
        before = picture.brightness if self.brightness is None else self.brightness
        return abs(picture.brightness - before) > FLASH * (max(picture.brightness, before) + DARK)

    def step(self, t: float, step_s: float, picture: Picture, count: float, speed: float) -> Sign | None:
        """Gives a sign whenever the camera is blind. `speed` is the fastest person's."""
        self.brightness = picture.brightness
        if not math.isnan(picture.likeness):
            self.likeness = picture.likeness
        if variant := self._blank(picture, count):
            self.changed_s, self.same_s, self.was_moving = t, 0.0, False
            return fault(variant)
        self.detail = steadied(self.detail, picture.detail, step_s, MOMENT_S)
        return fault("frozen", self.changed_s) if self._frozen(t, step_s, picture, count, speed) else None

    def _blank(self, picture: Picture, count: float) -> str:
        dark, only_noise = picture.brightness < DARK, picture.likeness < UNLIKE and picture.detail < NOISE
        if only_noise and picture.upheaval > SNOW and not dark and count < MIN_CROWD:
            return "no_signal"
        if count >= 1:
            return ""
        faded = picture.detail < (BLANK if self.detail is None else FADED * self.detail)
        card = picture.flat > CARD[0] and picture.colour > CARD[1]
        if card and (faded or picture.inner_change <= KEYFRAME):
            return "no_signal"
        if dark:
            return "black" if faded or only_noise or picture.detail < 2 * BLANK else ""
        return "no_signal" if faded and picture.flat > PAINTED else "covered" if faded else ""

    def _frozen(self, t: float, step_s: float, picture: Picture, count: float, speed: float) -> bool:
        peopled = count >= 0.8
        change = picture.inner_change if peopled else picture.change
        # The first sample of a recording has nothing to be compared with.
        same = self.quiet if math.isnan(change) else change <= SAME and speed < MOVING
        recoded = peopled and change <= KEYFRAME and speed < MOVING
        self.quiet, self.same_s = same, self.same_s + same * step_s
        if self.changed_s is None or not (same or recoded):
            every_second = self.changed_s is not None and t - self.changed_s < 1.5 and not peopled
            self.lively_s = self.lively_s + t - (self.changed_s or 0) if every_second else 0.0
            self.changed_s, self.same_s, self.was_moving = t, 0.0, speed >= MOVING
        if peopled:
            wait_s = IN_MID_STRIDE_S if self.was_moving else CROWD_S if count >= MIN_CROWD else math.inf
        else:
            wait_s = EMPTY_S if self.lively_s >= EMPTY_S / 2 else math.inf
        return t - self.changed_s >= wait_s - 1e-6 and self.same_s >= MOSTLY * (t - self.changed_s)
