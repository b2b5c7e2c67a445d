"""What upper packages may react to. Each is sent inside the transaction of its change, with `by`."""

from django.dispatch import Signal

recording_added = Signal()  # recording
recording_moved = Signal()  # recording, previous (its former starts_at)
decoding_changed = Signal()  # recording: it is now deinterlaced or timed differently
names_changed = Signal()  # camera: it or a zone was renamed, or its times are now shown in another zone
scene_changed = Signal()  # camera: a line, zone or ignored area was added, moved or removed
