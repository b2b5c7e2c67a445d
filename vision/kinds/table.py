"""The one table of model kinds."""

from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from vision.errors import BadInput

if TYPE_CHECKING:
    from vision.kinds.kind import Kind

# The module that holds each KIND, and what loads a model's folder. They are apart so that analysis imports
# no training code. A folder may be an upload, so a loader trusts nothing in it.
TABLE = {
    "crowdnet": ("crowdnet.kind", "crowdnet.runtime:CrowdModel"),
    "acf": ("acf.kind", "acf.runtime:load"),
    "block-regression": ("regression.blocks_kind", "regression.blocks:load"),
    "embedding-svr": ("regression.embedding_kind", "regression.embedding:load"),
    "fusion": ("regression.fusion_kind", "regression.fusion:Fusion"),
    "mcnn": ("mcnn.kind", "mcnn.runtime:McnnModel"),
    "fight-flow": ("fights.flow_kind", "fights.runtime:load"),
    "fight-tracklets": ("fights.tracklets_kind", "fights.runtime:load"),
    "fight-differences": ("fights.differences_kind", "fights.runtime:load"),
    "fight-fusion": ("fights.fusion_kind", "fights.runtime:load"),
    "flow-classifier": ("trajectories.kind", "trajectories.runtime:load"),
    "double-lstm": ("captioning.kind", "captioning.runtime:load"),
}


def _row(name: str) -> tuple[str, str]:
    if name not in TABLE:
        raise BadInput(f"There is no kind of model named {name!r}. The kinds are: {', '.join(TABLE)}.")
    return TABLE[name]


def kind_named(name: str) -> "Kind[Any]":
    kind: Kind[Any] = resolve_name(f"vision.{_row(name)[0]}:KIND")
    return kind


def loader_of(name: str) -> Callable[[Path], Any]:
    loader: Callable[[Path], Any] = resolve_name(f"vision.{_row(name)[1]}")
    return loader


def kinds() -> dict[str, "Kind[Any]"]:
    return {name: kind_named(name) for name in TABLE}
