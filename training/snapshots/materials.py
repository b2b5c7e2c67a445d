"""Where each material's rows come from, and what to call them."""

from typing import NamedTuple

from vision.kinds.roles import Material


class Words(NamedTuple):
    rows: str
    holds: str
    one: str
    many: str
    wanted: str
    advice: str

    def amount(self, count: int) -> str:
        return f"{count:,} {self.one if count == 1 else self.many}"


MATERIALS = {
    Material.PEOPLE: Words(
        *("annotation.people:rows", "frames", "frame", "frames"),
        *("accepted labels", "Label some of its frames and accept them, or import labels."),
    ),
    Material.CAPTIONS: Words(
        *("annotation.captions.rows:rows", "frames", "frame", "frames"),
        *("captions", "Write captions for some of its frames, or import them."),
    ),
    Material.CLIPS: Words(
        *("annotation.clips.rows:rows", "clips", "clip", "clips"),
        *("labelled clips", "Mark some of its clips as a fight or not, or import clips."),
    ),
    Material.TRAJECTORIES: Words(
        *("annotation.trajectories.rows:rows", "trajectories", "trajectory", "trajectories"),
        *("labelled trajectories", "Mark some of its trajectories as in or out."),
    ),
}
