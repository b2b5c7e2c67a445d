"""What improving a camera asks of the packages above. `portal.flows` connects these."""

from django.dispatch import Signal

peaks_wanted = Signal()  # camera, count; answered with the starts of that many of its busiest minutes
