"""METEOR and SPICE, which are Java programs in the optional package pycocoevalcap."""

import shutil
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name
from subprocess import CalledProcessError

from vision.metrics.captions import Words

# Each scorer, and the file that it needs. SPICE's would download that file if it were missing.
TOOLS = {
    "METEOR": ("meteor.meteor:Meteor", "meteor/meteor-1.5.jar"),
    "SPICE": ("spice.spice:Spice", "spice/lib/stanford-corenlp-3.6.0.jar"),
}


def installed() -> list[str]:
    package = find_spec("pycocoevalcap")
    folders = (package and shutil.which("java") and package.submodule_search_locations) or []
    return [name for name, (_, file) in TOOLS.items() if any(Path(one, file).exists() for one in folders)]


def java_score(name: str, captions: Sequence[Words], references: Sequence[Sequence[Words]]) -> float | None:
    """None if the program fails, as SPICE does on recent versions of Java."""

    def line(words: Words) -> str:
        return " ".join(words).replace("|", "")  # METEOR's separator

    known = {place: [line(one) for one in some] for place, some in enumerate(references)}
    written = {place: [line(words)] for place, words in enumerate(captions)}
    try:
        return float(resolve_name(f"pycocoevalcap.{TOOLS[name][0]}")().compute_score(known, written)[0])
    except (CalledProcessError, OSError, ValueError):
        return None
