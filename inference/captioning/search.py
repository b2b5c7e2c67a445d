"""Finds captions by their words. One that is withheld or rejected has no text, so it is never found."""

from django.db.models import Q

from footage.names import name_key
from inference.captioning.models import CaptionQuerySet

MAX_WORDS = 12


def incidents_matching(word: str) -> Q:
    return Q(caption__key__contains=name_key(word))


def having(captions: CaptionQuerySet, words: str) -> CaptionQuerySet:
    """Those with all of the words, in any order and letter case."""
    wanted = [word.strip(".,;:!?\"'“”") for word in name_key(words).split()[:MAX_WORDS]]
    return captions.exclude(text="").filter(*(Q(key__contains=word) for word in wanted))
