"""The models that ship with the product, as rows of the registry."""

import json

from django.db import transaction
from django.utils.safestring import mark_safe

from training.registry.files import LEARNED_FILE, files_in
from training.registry.models import Learned, Model, marks_of
from training.registry.names import free_name
from vision.kinds.roles import Role
from vision.kinds.stored import Stored
from vision.starter.models import STARTERS

CARD_FILE = "CARD.md"


def install_starters() -> dict[str, Model]:
    """Each starter's row, by name. It is written on first use, and when a release has replaced its files."""
    rows = {row.name: row for row in Model.objects.filter(origin=Model.Origin.STARTER)}
    for stored in dict.fromkeys(STARTERS.values()):
        if stored.name not in rows or rows[stored.name].version != stored.version:
            rows[stored.name] = _install(stored)
    return rows


def card_html(model: Model) -> str:
    """A starter's card, without its title, and with its headings a level down."""
    from markdown_it import MarkdownIt

    if not (model.is_starter and (card := model.stored().folder / CARD_FILE).exists()):
        return ""
    text = card.read_text(encoding="utf-8").partition("\n")[2].replace("\n## ", "\n### ")
    return mark_safe(MarkdownIt("js-default").render(text))


@transaction.atomic
def _install(stored: Stored) -> Model:
    from vision.boxes import PARTS

    for namesake in Model.objects.filter(key=stored.name).exclude(origin=Model.Origin.STARTER):
        namesake.name = free_name(namesake.name)
        namesake.save()
    roles = [role for role, starter in STARTERS.items() if starter == stored]
    facts = {
        "kind": stored.kind,
        "version": stored.version,
        "size_bytes": sum(path.stat().st_size for path in files_in(stored.folder).values()),
        "roles": roles,
        "parts": list(PARTS) if Role.DETECTOR in roles else [],
        "research_only": True,
    }
    row, _ = Model.objects.update_or_create(name=stored.name, origin=Model.Origin.STARTER, defaults=facts)
    listed = stored.folder / LEARNED_FILE
    marks = marks_of(json.loads(listed.read_bytes()) if listed.exists() else [])
    Learned.objects.update_or_create(model=row, defaults={"marks": " ".join(sorted(marks))})
    return row
