"""Dates as people write them, of which some can be read in several orders."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta, tzinfo
from typing import TypeAlias

from dateutil import parser

from footage.name_times import FIRST_YEAR, LAST_YEAR, MONTH, times_in
from vision.errors import BadInput

# What a date means, by the order of its parts: "dmy", "mdy" or "ymd". An unambiguous one has only PLAIN.
Readings: TypeAlias = dict[str, datetime]
ORDERS, PLAIN = ("dmy", "mdy", "ymd"), ""
NUMERIC = re.compile(r"(?<![\d:./-])(\d{1,4})([-/.]) ?(\d\d?)\2 ?(\d{1,4})(?![\d:])\.?")
SPREADSHEET_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001 - local, as spreadsheets have no zones
# Two defaults that differ in every part show which parts the text left out.
DEFAULTS = (datetime(2001, 1, 1, 1), datetime(2004, 3, 2, 2))  # noqa: DTZ001


class DateOnly(BadInput):
    """It names a day, and no time of day."""


def in_cell(text: str, zone: tzinfo | None = None) -> Readings:
    """`zone` is the one whose abbreviations, like BST or CEST, are understood."""
    text = " ".join(unicodedata.normalize("NFKC", text).split()).lstrip("'")
    readings = _read(_without_serials(text), zone)
    if plausible := {order: at for order, at in readings.items() if FIRST_YEAR <= at.year <= LAST_YEAR}:
        return plausible
    raise BadInput(
        f"“{text[:60]}” is not a date and time from {FIRST_YEAR} to {LAST_YEAR}, like 2026-03-29 14:30:00."
    )


def in_name(name: str) -> Readings:
    moments, name = times_in(name), unicodedata.normalize("NFKC", name)
    readings = {order: at for at in moments for order in ORDERS if _is_spelt(at, order, name)}
    return (
        readings
        if len(set(readings.values())) == len(moments)
        else {PLAIN: moments[0]}
        if len(moments) == 1
        else {}
    )


def common_orders(many: Iterable[Readings]) -> set[str]:
    """The orders in which every one of these dates can be read: 13/02/2026 settles what 01/02/2026 means."""
    orders = set(ORDERS)
    for readings in many:
        if readings and PLAIN not in readings:
            orders &= set(readings)
    return orders


def past(readings: Readings) -> Readings:
    """Without the readings that lie in the future, unless all do."""
    tomorrow = datetime.now(UTC).date() + timedelta(days=1)
    return {order: at for order, at in readings.items() if at.date() <= tomorrow} or readings


def meant(readings: Readings, orders: set[str]) -> list[datetime]:
    """The readings that are left, given the orders that are possible."""
    left = {at for order, at in readings.items() if order in orders} or set(readings.values())
    return sorted(left, key=str)


def _is_spelt(at: datetime, order: str, name: str) -> bool:
    parts = {"d": f"0?{at.day}", "m": f"0?{at.month}", "y": f"(20)?{at:%y}" if order != "ymd" else f"{at:%y}"}
    return bool(re.search(r"(?<!\d)" + r"[-_. ]?".join(parts[part] for part in order), name))


def _without_serials(text: str) -> str:
    """A spreadsheet's cell that has lost its format holds days since an epoch, and shares of a day."""
    serial = re.fullmatch(r"(\d{5})(?:(?: 0)?[.,](\d+)|( .+))?", text)
    if not serial:
        return text
    at = SPREADSHEET_EPOCH + timedelta(int(serial[1]), round(float(f"0.{serial[2] or 0}") * 86_400))
    return str(at) if serial[2] else f"{at.date()}{serial[3] or ''}"


def _read(text: str, zone: tzinfo | None) -> Readings:
    """dateutil reads what people write. It would guess at what recorders write, which `in_name` knows."""
    text = re.sub(r"(?i)\b(UTC|GMT) ?(?=[+-]\d)", "", text)  # dateutil reads GMT+1 as an hour behind.
    text = re.sub(r"^(\d{4}):(\d\d):(\d\d) ", r"\1-\2-\3 ", text)  # as EXIF has it
    text = re.sub(r"_(?=\d\d:)", " ", text).upper()
    is_written = NUMERIC.search(text) or re.search(MONTH, text.lower())
    names_zone = re.search(r" (?!UTC|GMT)[A-Z]{3,5}$", text)
    if (
        (":" not in text or not is_written)
        and not names_zone
        and (readings := in_name(text.replace("/", "-")))
    ):
        return readings
    spellings = _year_first(text) if is_written or re.fullmatch(r"\d{8}", text) else {}
    return {order: at for order, spelt in spellings.items() if (at := _whole(spelt, zone))}


def _year_first(text: str) -> dict[str, str]:
    """The text for each order in which its date may be meant. dateutil would settle on one without a word."""
    date = NUMERIC.search(text)
    if not date:
        return {PLAIN: text}
    first, _, second, third = date.groups()
    orders = {"dmy": (third, second, first), "mdy": (third, first, second), "ymd": (first, second, third)}
    return {
        order: text.replace(date[0], f"{('20' + year)[-4:]}-{month:0>2}-{day:0>2}", 1)
        for order, (year, month, day) in ({PLAIN: orders["ymd"]} if len(first) == 4 else orders).items()
        if len(year) in (2, 4) and len(day) <= 2 and len(month) <= 2 and int(month) <= 12
    }


def _whole(text: str, zone: tzinfo | None) -> datetime | None:
    named: list[str] = []

    def offset(name: str | None, seconds: int | None) -> int | None:
        if name and seconds is None:
            named.append(name)
        return seconds

    try:
        at, other = (parser.parse(text, default=default, tzinfos=offset) for default in DEFAULTS)
        at.utcoffset()
    except (ValueError, ArithmeticError):
        return None
    if at.date() != other.date():
        return None
    if at.hour != other.hour:
        raise DateOnly
    if not named:
        return at
    for fold in (0, 1):
        if zone and (local := at.replace(tzinfo=zone, fold=fold)).tzname() == named[0]:
            return local.astimezone(UTC)
    raise BadInput(
        f"“{named[0]}” is not the camera's time zone on that day. Give an offset in its place, like +01:00."
    )
