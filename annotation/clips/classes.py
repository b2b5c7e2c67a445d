"""What people call the two classes."""

import re
from collections.abc import Iterable
from contextlib import suppress

from annotation.datasets.table import bare
from vision.errors import BadInput

FIGHT, CALM, UNLABELLED, SKIP = TARGETS = ("fight", "calm", "unlabelled", "skip")
VIOLENCE = "fights?|fighting|violence|violent|assaults?|brawls?|aggression|aggressive"
CALMNESS = "calm|normal|ordinary|peaceful|falsealarms?"
FILLER = "(clips?|videos?|scenes?|crowds?|samples?|examples?|events?)?"
NAMES = {
    FIGHT: re.compile(f"\\d*({VIOLENCE}){FILLER}\\d*"),
    CALM: re.compile(f"\\d*((no|non|not|none|without)a?({VIOLENCE})|{CALMNESS}){FILLER}\\d*"),
    UNLABELLED: re.compile("unlabell?ed|unsorted|tolabel"),
}
# These say little, and a folder of one source's clips may have such a name too.
ANSWERS = {
    **dict.fromkeys(("1", "yes", "y", "true", "pos", "positive", "positives", "v", "fi"), FIGHT),
    **dict.fromkeys(
        ("0", "no", "n", "false", "neg", "negative", "negatives", "nv", "nofi", "other", "others"), CALM
    ),
}


class Classes:
    def __init__(self, given: dict[str, str]) -> None:
        self._given = {_key(name): target for name, target in given.items()}

    def named(self, name: str) -> str | None:
        found = (target for target, pattern in NAMES.items() if pattern.fullmatch(bare(name)))
        return self._given.get(_key(name)) or next(found, None)

    def answered(self, name: str) -> str | None:
        answer = name.strip().casefold()
        with suppress(ValueError):  # A spreadsheet has many ways to write 1.
            answer = f"{float(answer.replace(',', '.')):g}"
        return self.named(name) or ANSWERS.get(answer)


def checked_map(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    given = {}
    for name, wanted in pairs:
        target = SKIP if bare(wanted) in (SKIP, "ignore") else Classes({}).answered(wanted)
        if not name.strip() or target is None:
            raise BadInput(f"“{name}={wanted}” must give a class of clips one of: {', '.join(TARGETS)}.")
        given[name.strip()] = target
    return given


def _key(name: str) -> str:
    return name.strip() if re.fullmatch(r"\s*-?\d+\s*", name) else bare(name) or name.strip()
