"""Numbers, tables, JSON and XML, however they were saved."""

import csv
import json
import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import dropwhile
from operator import not_
from typing import Any
from xml.etree import ElementTree

from defusedxml import DefusedXmlException
from defusedxml import ElementTree as GuardedTree

from vision.errors import BadInput
from vision.formats.sheets import Unreadable, enclosing

LARGEST = 1e15
NUMBER = re.compile(r"[-+−]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")  # noqa: RUF001
SPACED_NUMBERS = re.compile(r"[-\d. ]*")
COMMENT = re.compile(r"(^|\s)#(?![A-Z]).*")  # A spreadsheet's #N/A is a cell.


def number(value: Any) -> float:
    try:
        parsed = float(value)
    except (ValueError, TypeError):
        text = str(value).strip()
        if not NUMBER.fullmatch(text):
            raise Unreadable(f"“{text[:40]}” is not a number." if value else "A number is missing.") from None
        parsed = float(text.replace(",", ".").replace("−", "-"))  # noqa: RUF001
    if not abs(parsed) < LARGEST:
        raise Unreadable(f"“{str(value)[:40]}” is not a usable number.")
    return parsed


def whole(value: Any) -> int:
    if not (parsed := number(value)).is_integer():
        raise Unreadable(f"“{value}” is not a whole number.")
    return int(parsed)


def numbers(values: Any, count: int) -> list[float]:
    if not isinstance(values, list) or len(values) != count:
        raise Unreadable(f"It needs {count} numbers, and has “{str(values)[:60]}”.")
    return [number(value) for value in values]


def is_true(value: Any) -> bool:
    return str(value).strip().lower() in ("1", "1.0", "true", "yes")


def track_of(value: Any) -> int | None:
    """Tools write -1, or nothing, for a shape with no track."""
    text = str(value).strip().removesuffix(".0")
    return int(text) if text.isdecimal() and len(text) < 16 else None


def size_of(width: Any, height: Any) -> tuple[float, float] | None:
    """None for a size that is missing or 0x0, as some tools write it."""
    try:
        size = number(width), number(height)
    except Unreadable:
        return None
    return size if min(size) >= 1 else None


def turned(xyxy: Sequence[float], degrees: float, pivot: Sequence[float]) -> list[float]:
    """The upright box around one that is turned clockwise about a point."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    corners = [(x - pivot[0], y - pivot[1]) for x in xyxy[::2] for y in xyxy[1::2]]
    return enclosing((pivot[0] + x * cos - y * sin, pivot[1] + x * sin + y * cos) for x, y in corners)


def lines(text: str, keep: str = "") -> Iterator[tuple[int, str]]:
    """Numbered lines that hold something. `keep` is a blank that means something at their ends."""
    blanks = " \t\x00\x1a\ufeff\xa0".replace(keep, "")
    for row, line in enumerate(re.split(r"\r*\n|\r", text), 1):
        if (line := line.strip(blanks)).strip(',;"\t '):
            yield row, line


def names_in(text: str) -> list[str]:
    """A list with one entry a line."""
    return [line.strip(',;"\t ') for _, line in lines(text) if not line.startswith("#")]


def cells(line: str) -> list[str]:
    """A row of numbers. Where anything else parts them, a comma is a decimal sign."""
    if SPACED_NUMBERS.fullmatch(line):
        return line.split()
    line = COMMENT.sub("", unicodedata.normalize("NFKC", line)).strip()
    spaced = re.match(r'"?[^,\s"]+(,\d+)?"?\s+"?[^,\s]', line)
    delimiter = next((mark for mark in ";\t|" if mark in line), " " if spaced else ",")
    if delimiter == " ":
        line = re.sub(r",(?!\d)", " ", " ".join(line.split()))
    found = next(csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True), [])
    found = list(dropwhile(not_, (cell.strip() for cell in found)))
    while found and not found[-1]:
        found.pop()
    if found and found[0] != line and re.search(r"\d[\s,]+[-\d.]+[\s,]+[-\d.]", found[0]):
        return cells(found[0])  # A spreadsheet took the whole row for one cell.
    return found


def is_data(row: Sequence[str]) -> bool:
    """False for a title, a header or a comment."""
    numeric = sum(bool(NUMBER.fullmatch(cell)) for cell in row)
    return numeric >= 3 or 0 < numeric == len(row)


def first_data(text: str) -> list[str]:
    return next((row for _, line in lines(text[:10_000]) if is_data(row := cells(line))), [])


def parse_json(text: str) -> Any:
    try:
        return json.loads(text.strip("\x00\x1a\ufeff"))
    except json.JSONDecodeError as error:
        raise Unreadable(f"It is not valid JSON at line {error.lineno}, column {error.colno}.") from None
    except RecursionError:
        raise Unreadable("It is nested too deeply.") from None


def parse_xml(text: str, name: str) -> ElementTree.Element:
    text = text.strip(" \t\r\n\x00\x1a\ufeff")
    # Only a DOCTYPE can declare an entity, and the guarded parser takes several times as long.
    parse = GuardedTree.fromstring if "<!DOCTYPE" in text else ElementTree.fromstring
    try:
        root = parse(text)
    except DefusedXmlException:
        raise BadInput(f"{name} declares XML entities, which are refused.") from None
    except SyntaxError as error:
        raise Unreadable(f"It is not valid XML: {error}.") from None
    if "xmlns" in text:
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
    return root
