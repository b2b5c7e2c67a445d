from django.db import models

from footage.models import Camera
from inference.models import ResultQuerySet


class Hour(models.Model):
    """One hour of a camera by its site's clock, worked out from its minutes. With no data it has no row."""

    camera = models.ForeignKey(Camera, models.CASCADE, related_name="hours", db_index=False)
    starts_at = models.DateTimeField()
    # The timeline reads tens of thousands of these, which it could not do as rows or as JSON.
    cell = models.BinaryField(help_text="The hour's count, packed as inference.rollups.cells describes.")
    minute_cells = models.BinaryField(help_text="The same for each of its minutes.")
    summary = models.JSONField()

    objects = ResultQuerySet.as_manager()

    class Meta:
        verbose_name, verbose_name_plural = "hour of measurements", "hours of measurements"
        ordering = ["starts_at"]
        constraints = [models.UniqueConstraint(fields=["camera", "starts_at"], name="one_row_an_hour")]
        # A month is then read from the index alone.
        indexes = [models.Index(fields=["camera", "starts_at", "cell"], name="cells_of_hours")]
