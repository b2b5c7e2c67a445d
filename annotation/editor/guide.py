"""The labelling guide: its sections, as they come with the product or as a lead has rewritten them."""

from typing import NamedTuple

from django.db import transaction

from accounts import audit
from accounts.models import User
from annotation.models import GuideSection
from vision.errors import BadInput

MAX_LENGTH = 4000


class Section(NamedTuple):
    key: str
    title: str
    text: str
    rewritten: GuideSection | None = None

    @property
    def version(self) -> str:
        return self.rewritten.edited_at.isoformat() if self.rewritten else ""


STANDARD = (
    Section(
        "body",
        "Body",
        "From the top of the head to the soles, and as wide as the arms and legs reach. Keep it tight."
        " Clothes, hats and a worn backpack are inside; suitcases, umbrellas, prams and shadows are not.",
    ),
    Section(
        "head_shoulder",
        "Head-shoulder",
        "From the top of the head to the armpits, and from the outside of one shoulder to the other."
        " Leave out a raised arm.",
    ),
    Section(
        "head",
        "Head",
        "From the top of the hair, hat or hood to the chin, and from ear to ear. From behind, end at the"
        " nape of the neck.",
    ),
    Section(
        "point",
        "Too small to box",
        "Leave out any box that is under the size limit. If that leaves no head box, click the middle of"
        " the head instead. Everyone whom you can tell from their neighbours gets at least this point.",
    ),
    Section(
        "occlusion",
        "Occlusion",
        "Box only what you can see, and leave out a part that is wholly hidden. Mark a person as occluded"
        " when about a third or more is behind someone or something, or outside the frame.",
    ),
    Section(
        "reflections",
        "Reflections",
        "A reflection in glass, a train's side or a wet floor is not a person: label only the one who"
        " casts it. People seen through glass are real. If you cannot tell which it is, cover it with an"
        " ignored region.",
    ),
    Section(
        "posters",
        "Posters and screens",
        "People on posters and screens, statues and shop dummies are not people. Leave them unlabelled,"
        " so that the model learns to pass over them.",
    ),
    Section(
        "ignored",
        "Ignored regions and empty frames",
        "Cover a crowd in which you cannot tell one head from the next with an ignored region. Nothing in"
        " it counts as a person or as background.\n\nIf a frame has no people at all, say so with “Nobody"
        " here”. Empty frames teach the model too.",
    ),
)


def sections() -> list[Section]:
    rewritten = {row.key: row for row in GuideSection.objects.select_related("edited_by")}
    return [
        section._replace(text=row.text, rewritten=row) if (row := rewritten.get(section.key)) else section
        for section in STANDARD
    ]


@transaction.atomic
def rewrite(key: str, text: str, version: str, by: User) -> None:
    """No text brings back the standard one. `version` is the one that the writer started from."""
    section = next((section for section in sections() if section.key == key), None)
    text = text.replace("\r\n", "\n").strip()
    if not section:
        raise BadInput("The guide has no such section.")
    if len(text) > MAX_LENGTH or "\0" in text:
        raise BadInput(f"A section is plain text of at most {MAX_LENGTH:,} characters.")
    if text == section.text:
        return
    if version != section.version:
        raise BadInput("Someone has just changed this section to the text above. Save again to replace it.")
    if text:
        GuideSection.objects.update_or_create(key=key, defaults={"text": text, "edited_by": by})
    else:
        GuideSection.objects.filter(key=key).delete()
    audit.record(by, "changed the labelling guide", section.title, before=section.text)
