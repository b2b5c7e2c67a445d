"""Two cameras on the night when the clocks went back. It runs in the portal's home."""

import json
from datetime import UTC, datetime, timedelta

from footage.models import Site
from footage.scene import save_scene
from tests.inference.footage import MIDDLE, add, made_up
from tests.review.raised import raised
from tests.vision.video.clips import make_clip

CHANGE = datetime(2026, 10, 25, 1, tzinfo=UTC)
# The camera, the start in seconds from the change, and the length.
FOOTAGE = [("Ramp", -4, 3), ("Ramp", -1, 3), ("Ramp", 1800, 12), ("Kiosk", -3, 4)]


def record(folder):
    site = Site.objects.create(name="Night", time_zone="Europe/London")
    analyses = []
    for number, (camera, start_s, seconds) in enumerate(FOOTAGE):
        clip = make_clip(
            f"{folder}/{number}.mp4",
            5 * seconds,
            rate=5,
            first=number,
            muxer_options={"movflags": "faststart"},
        )
        recording = add(clip, f"Night/{camera}", CHANGE + timedelta(seconds=start_s), announce=False)
        if number == 0:
            save_scene(recording.camera, lines=[{"name": "Door", "points": MIDDLE}])
        analyses.append(made_up(recording.camera, recording.starts_at, seconds, recording=recording))
    fight = raised(
        analyses[2], 6, "fight", severity="critical", where=[0.2, 0.2, 0.6, 0.8], signals=["count"]
    )
    dispersal = raised(analyses[3], 1)
    print(
        json.dumps({"site": site.pk, "fight": fight.pk, "dispersal": dispersal.pk, "page": analyses[2].url})
    )
