"""The account of an import: what its source held, what was stored, and what was not."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from vision.formats.reading import Found
from vision.formats.sheets import Note
from vision.labels import Labels, boxes_of, is_small

ORDER = ("skipped", "repaired", "noted", "small")
OUTCOMES = ("added", "updated", "unchanged")
MAX_REASONS = 30


class Tally:
    """Counts the labels themselves, and not the notes, so that the two can be checked against each other."""

    def __init__(self, found: Found, min_box_px: int) -> None:
        self.found, self.min_box_px = found, min_box_px
        self.notes = list(found.notes)
        self.counts: Counter[str] = Counter()
        self.splits: Counter[str] = Counter()

    def add(self, outcome: str, labels: Labels | None, split: str) -> None:
        self.counts[outcome] += 1
        self.splits[split or "none"] += 1
        if labels is None:
            self.counts["unlabelled"] += 1
            return
        boxes = [box for _, _, box in boxes_of(labels)]
        self.counts.update(
            people=len(labels["people"]),
            boxes=len(boxes),
            small=sum(is_small(box, self.min_box_px) for box in boxes),
            points=sum(person["point"] is not None for person in labels["people"]),
            ignored=len(labels["ignored"]),
            empty=labels["nobody"],
        )

    def add_captions(self, outcome: str, captions: int, split: str) -> None:
        self.counts.update({outcome: 1, "captions": captions, "unlabelled": not captions})
        self.splits[split or "none"] += 1

    def report(self, targets: Mapping[str, str | None]) -> dict[str, Any]:
        self.notes.sort(key=lambda note: ORDER.index(note.action))
        counts, skipped = self.counts, [note for note in self.notes if note.action == "skipped"]
        return {
            **described(self.found, targets),
            "frames": sum(counts[outcome] for outcome in OUTCOMES),
            "labels": counts["boxes"] + counts["points"] + counts["ignored"] + counts["captions"],
            **({"captions": counts["captions"]} if self.found.format.of_captions else {}),
            **{key: counts[key] for key in (*OUTCOMES, "empty", "unlabelled")},
            **{key: counts[key] for key in ("people", "boxes", "small", "points", "ignored")},
            "splits": dict(self.splits),
            "skipped": {"frames": sum(n.frames for n in skipped), "labels": sum(n.labels for n in skipped)},
            "reasons": reasons(self.notes),
        }


def described(found: Found, targets: Mapping[str, str | None]) -> dict[str, Any]:
    """What a preview and a report both say of the source."""
    return {
        "format": found.format.name,
        "format_title": found.format.title,
        "of_captions": found.format.of_captions,
        "source": {"frames": len(found.sheets), "labels": sum(len(sheet.shapes) for sheet in found.sheets)},
        "classes": [{"name": name, "count": n, "part": targets[name]} for name, n in found.classes().items()],
    }


def reasons(notes: Iterable[Note]) -> list[dict[str, Any]]:
    """The notes summed by cause, each with its first place."""
    summed: dict[tuple[str, str], dict[str, Any]] = {}
    for note in notes:
        first = {"action": note.action, "why": note.why, "first": place_of(note)}
        row = summed.setdefault((note.action, note.why), {**first, "notes": 0, "labels": 0, "frames": 0})
        row.update(
            notes=row["notes"] + 1, labels=row["labels"] + note.labels, frames=row["frames"] + note.frames
        )
    rows = sorted(summed.values(), key=lambda row: (ORDER.index(row["action"]), -row["labels"]))
    return [{**row, "amount": _amount(row)} for row in rows[:MAX_REASONS]]


def _amount(row: dict[str, Any]) -> str:
    units = (unit for unit in ("frames", "labels") if row[unit])
    return " with ".join(f"{row[unit]:,} {unit[:-1] if row[unit] == 1 else unit}" for unit in units)


def place_of(note: Note) -> str:
    rows = note.rows if len(note.rows) < 60 else note.rows[:60].rpartition(",")[0] + ", …"
    return ", ".join(filter(None, dict.fromkeys((note.file, note.image, rows))))
