from collections.abc import Iterator

from annotation.models import Dataset
from annotation.rows import Row


def rows(dataset: Dataset) -> Iterator[Row]:
    labelled = dataset.clips.exclude(file="").exclude(fight=None).select_related("camera__site")
    for clip in labelled.order_by("group", "start_s", "name", "pk").iterator():
        known = {"spans": clip.spans, "where": clip.where}
        yield Row(
            id=clip.pk,
            name=clip.name,
            file=clip.file,
            checksum=clip.checksum,
            label={"fight": clip.fight, **{key: value for key, value in known.items() if value}},
            split=clip.split,
            group=clip.group or f"clip {clip.checksum[:16]}",
            camera=clip.camera.name if clip.camera else "",
            site=clip.camera.site.name if clip.camera else "",
            time=clip.start_s,
            stratum="fight" if clip.fight else "calm",
            standing="accepted" if clip.accepted else "unreviewed",
        )
