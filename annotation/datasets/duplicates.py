"""Flags frames that show the same as an earlier frame of their dataset."""

from collections import defaultdict

from django.db import transaction

from annotation.models import Dataset, Frame

BATCH = 500


def flag_near_duplicates(dataset: Dataset) -> int:
    """Looks at the frames that have not been compared yet, and returns how many of them it flagged."""
    from vision.frames.likeness import Originals, cells_of

    rows = dataset.frames.exclude(signature=b"").order_by("pk").values_list("pk", "signature")
    new = list(rows.filter(compared=False))
    if not new:
        return 0
    known = list(rows.filter(compared=True, duplicate_of=None))
    ids, signatures = zip(*known, *new, strict=True)
    originals = Originals(cells_of(signatures), len(known))
    flagged = 0
    for start in range(len(known), len(ids), BATCH):
        repeats = defaultdict(list)
        for row in range(start, min(start + BATCH, len(ids))):
            if (match := originals.match_or_add(row)) is not None:
                repeats[ids[match]].append(ids[row])
        with transaction.atomic():
            Frame.objects.filter(pk__in=ids[start : start + BATCH]).update(compared=True)
            # An original may have been deleted in the meantime.
            for original in Frame.objects.filter(pk__in=repeats).values_list("pk", flat=True):
                flagged += Frame.objects.filter(pk__in=repeats[original]).update(duplicate_of=original)
    return flagged
