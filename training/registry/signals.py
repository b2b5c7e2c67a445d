"""What the registry asks of the packages above it. `portal.flows` connects these."""

from django.dispatch import Signal

reanalysis_wanted = Signal()  # recordings, by
