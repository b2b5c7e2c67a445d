"""Captions as words, and words as numbers."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

MAX_CAPTION_CHARS = 500
MAX_WORDS = 24  # that a model learns from or writes
END, RARE = 0, 1  # END also stands before the first word
MARKS = ("<end>", "<rare>")
LETTERS = r"""[^\s.,;:!?"'`()\[\]{}<>“”„«»…–—。、-]+"""  # noqa: RUF001
WORD = re.compile(rf"'s\b|{LETTERS}(?:-{LETTERS})*")


def words_of(caption: str) -> list[str]:
    """In lower case and without punctuation, as captions are scored."""
    return WORD.findall(unicodedata.normalize("NFKC", caption).lower().replace("’", "'"))  # noqa: RUF001


def fault_of(caption: str) -> str:
    """Why it cannot be a label, if it cannot."""
    if len(caption) > MAX_CAPTION_CHARS:
        return f"The caption is over the limit of {MAX_CAPTION_CHARS} characters."
    return "" if any(map(str.isalpha, caption)) else "The caption is empty."


def sentence_of(words: Sequence[str]) -> str:
    text = " ".join(words).replace(" 's", "'s")
    return text and f"{text[0].upper()}{text[1:]}."


def vocabulary_of(captions: Iterable[Sequence[str]], min_count: int, known: Sequence[str] = ()) -> list[str]:
    """Known words keep their numbers, so that a model can go on learning."""
    counts = Counter(word for words in captions for word in words)
    common = sorted((word for word, n in counts.items() if n >= min_count), key=lambda w: (-counts[w], w))
    return list(dict.fromkeys([*MARKS, *known, *common]))
