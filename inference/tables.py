"""Measurements as columns of numbers, and summaries of them that add up over any range."""

import json
import zlib
from collections.abc import Iterable, Iterator, Sequence

import orjson

# Beside `t`, `seconds` (the time that a sample stands for) and `count`, a table has these columns, and
# "zone:ID", "in:ID" and "out:ID" for what is drawn on the picture.
SIGNALS = ("speed", "kinetic_energy", "density", "entropy")
SCORES = ("dispersal", "fight", "packing", "load")  # older tables have none, and "fight" needs a fight model
# Columns of the seconds spent at each level: of the whole view, and, with ":ID", of a zone with a floor area.
CROWD_LEVELS = {"quiet_s": "Quiet", "busy_s": "Busy", "crowded_s": "Crowded"}
FRUIN_LEVELS = {f"fruin_{letter.lower()}": letter for letter in "ABCDEF"}

Row = dict[str, float]
Table = dict[str, list[float]]
Summary = dict[str, list[float]]  # For each column: how many samples, their sum and the highest.


def table_of(rows: Sequence[Row]) -> Table:
    return {name: [row[name] for row in rows] for name in rows[0]}


def rows_of(table: Table) -> Iterator[Row]:
    return (dict(zip(table, values, strict=True)) for values in zip(*table.values(), strict=True))


def pack(table: Table) -> bytes:
    return zlib.compress(json.dumps(table, separators=(",", ":"), allow_nan=False).encode())


def unpack(data: bytes | memoryview) -> Table:
    return orjson.loads(zlib.decompress(data))


def summarise(table: Table) -> Summary:
    return {name: [len(values), round(sum(values), 6), max(values)] for name, values in table.items()}


def merged(summaries: Iterable[Summary]) -> Summary:
    whole: Summary = {}
    for summary in summaries:
        for name, (samples, added, highest) in summary.items():
            so_far = whole.get(name, [0, 0, highest])
            whole[name] = [so_far[0] + samples, round(so_far[1] + added, 6), max(so_far[2], highest)]
    return whole


def total(summary: Summary, name: str) -> float | None:
    return summary[name][1] if name in summary else None


def mean(summary: Summary, name: str) -> float | None:
    return round(summary[name][1] / summary[name][0], 6) if name in summary else None


def peak(summary: Summary, name: str) -> float | None:
    return summary[name][2] if name in summary else None


def flow(summary: Summary) -> dict[str, float | None] | None:
    return {way: total(summary, f"flow_{way}") for way in ("in", "out")} if "flow_in" in summary else None


def ids_in(summary: Summary, kind: str) -> list[int]:
    """The zones or lines that have a column of this kind."""
    return [int(name.partition(":")[2]) for name in summary if name.startswith(f"{kind}:")]
