"""Names as people type them."""

import unicodedata


def tidy(name: str) -> str:
    """One line, with single spaces and no control characters."""
    kept = (" " if unicodedata.category(char) in ("Cc", "Cs") else char for char in name)
    return " ".join(unicodedata.normalize("NFC", "".join(kept)).split())


def name_key(name: str) -> str:
    """The same for names that a person would call the same."""
    return tidy(name).casefold()


def file_name(name: str) -> str:
    """The last part of a name that a browser or a command gave."""
    return tidy(name).replace("\\", "/").rpartition("/")[2][-255:] or "recording"
