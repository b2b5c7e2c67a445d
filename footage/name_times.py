"""The dates and times that recorders put into file names."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone

MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
MONTH_NUMBERS = {name[:end]: number for number, name in enumerate(MONTHS, 1) for end in (3, None)} | {
    "sept": 9
}
FIRST_YEAR, LAST_YEAR = 1990, 2099

MONTH = "(?<![a-z])(?:" + "|".join(sorted(MONTH_NUMBERS, key=len, reverse=True)) + ")"
GAP = r"[-_. ,]"
DAY = r"(\d\d?)(?:st|nd|rd|th)?"
# Each spelling, with the orders in which its three parts may be meant.
DATES = [
    (r"(\d{4})[-_. 年년] ?(\d\d?)[-_. 月월] ?(\d\d?)[日일]?", ["ymd"]),
    (r"(\d{4})(\d\d)(\d\d)", ["ymd"]),
    (rf"(\d{{4}}){GAP}?({MONTH}){GAP}?(\d\d?)", ["ymd"]),
    (rf"{DAY}{GAP}?({MONTH}){GAP}{{0,2}}(\d{{4}})", ["dmy"]),
    (rf"({MONTH}){GAP}{{0,2}}{DAY}{GAP}{{1,2}}(\d{{4}})", ["mdy"]),
    (r"(\d\d?)[-_. ](\d\d?)[-_. ](\d{4})", ["dmy", "mdy"]),
    (r"(\d\d)(\d\d)(\d{4})", ["dmy", "mdy"]),
]
SHORT_DATES = [
    (rf"(\d\d){GAP}?({MONTH}){GAP}?(\d\d)", ["dmy", "ymd"]),
    (r"(\d\d)[-_.](\d\d)[-_.](\d\d)(?!\d)", ["ymd", "dmy", "mdy"]),
    (r"(\d\d)(\d\d)(\d\d)(?!\d)", ["ymd", "dmy", "mdy"]),
]
CLOCK = re.compile(
    r"""
    (?: [-_. ,t@(\[]{0,3} | [-_ ](?:at|um|time)[-_ ] )
    (?: (?P<h>\d\d?) [-_.:;h时時시 ][ ]? (?P<m>\d\d)
        (?: [-_.:;m分분 ][ ]? (?P<s>\d\d) (?:[.,](?P<ms>\d{3}))? )?
      | (?P<hh>\d\d) (?P<mm>\d\d) (?: (?P<ss>\d\d) (?:[.,]?(?P<mss>\d{3}))? )? )
    (?!\d) [sm秒分초]?
    (?: [-_ ]? (?P<half>[ap]) \.?m (?![a-z]) )?
    (?: [-_ ]? \(? (?P<utc>z|utc|gmt) (?![a-z]) )?
    (?: (?P<sign>[+-]) (?P<zh>0\d|1[0-4]|(?<=[ct][+-])\d) [:_]? (?P<zm>00|30|45)? (?![\d]|[-_.]\d) )?
    """,
    re.VERBOSE,
)
COUNTER = re.compile(r"[-_. (]+(?:00\d\d(?!\d)|\d{4}(?:x\d|p(?!\.?m\b)))")  # 0001, 1440p, 1920x1080
UNIX_TIME = re.compile(r"(?<![\da-z])(1[3-9]\d{8}|2[0-4]\d{8})(?:\.?(\d{3})\d{0,3})?(?![\da-z])")


def times_in(name: str) -> list[datetime]:
    """Every way to read the first date and time in a name. One without an offset is a local time."""
    text = (
        unicodedata.normalize("NFKC", name).lower().removesuffix(".264").removesuffix(".265")
    )  # Not milliseconds.
    for spellings in (DATES, SHORT_DATES):
        if found := list(_readings(text, spellings)):
            first = min(position for position, _ in found)
            return sorted({moment for position, moment in found if position == first}, key=str)
    if unix := UNIX_TIME.search(text):
        return [datetime.fromtimestamp(float(f"{unix[1]}.{unix[2] or 0}"), UTC)]
    return []


def _readings(text: str, spellings: list[tuple[str, list[str]]]) -> Iterator[tuple[int, datetime]]:
    for pattern, orders in spellings:
        # Looking ahead lets matches overlap, so that a channel number cannot swallow the date's first part.
        for found in re.finditer(rf"(?<!\d)(?=({pattern}))", text):
            clock = CLOCK.match(text, found.end(1))
            if COUNTER.match(text, found.end(1)):
                continue
            # A part of one digit must end where its number ends: 2024-1-15 is not the 1st at 5 o'clock.
            if not clock or (len(found[4]) == 1 and text[found.end(1)].isdigit()):
                continue
            for order in orders:
                with suppress(ValueError):
                    day = _date(dict(zip(order, found.groups()[1:], strict=True)))
                    yield found.start(), datetime.combine(day, _time(clock))


def _date(parts: dict[str, str]) -> date:
    year = int(parts["y"]) + (2000 if len(parts["y"]) == 2 else 0)
    if not FIRST_YEAR <= year <= LAST_YEAR:
        raise ValueError(year)
    return date(year, MONTH_NUMBERS.get(parts["m"]) or int(parts["m"]), int(parts["d"]))


def _time(clock: re.Match[str]) -> time:
    hour, minute = int(clock["h"] or clock["hh"]), int(clock["m"] or clock["mm"])
    second, milliseconds = clock["s"] or clock["ss"], clock["ms"] or clock["mss"]
    if clock["half"] and hour <= 12:
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    zone = UTC if clock["utc"] else None
    # After a time, "-0500" is as likely an end time or a counter, except in ISO 8601's own spelling.
    is_iso = clock[0].startswith("t") and second and clock["zm"]
    if clock["sign"] and (clock["utc"] or is_iso or (clock["sign"] == "+" and clock["zm"])):
        offset = timedelta(hours=int(clock["zh"]), minutes=int(clock["zm"] or 0))
        zone = timezone(offset if clock["sign"] == "+" else -offset)
    return time(hour, minute, int(second or 0), int(milliseconds or 0) * 1000, zone)
