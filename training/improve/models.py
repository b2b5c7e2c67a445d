from django.db import models

from annotation.models import Dataset
from footage.models import Camera
from jobs.models import Job
from training.registry.models import Evaluation
from training.runs.models import Run


class Improvement(models.Model):
    """A camera's own frames, and what has been trained and measured on them."""

    camera = models.OneToOneField(Camera, models.CASCADE, primary_key=True, related_name="+")
    training = models.ForeignKey(Dataset, models.SET_NULL, null=True, related_name="+")
    held_out = models.ForeignKey(Dataset, models.SET_NULL, null=True, related_name="+")
    footage_s = models.FloatField(
        default=0, help_text="How much footage the held-out frames were picked from."
    )
    simulated_labels = models.BooleanField(default=False, help_text="The demo's simulator filled some in.")
    job = models.ForeignKey(
        Job, models.SET_NULL, null=True, related_name="+", help_text="Its latest but runs."
    )
    runs = models.ManyToManyField(Run, related_name="improvements")
    evaluations = models.ManyToManyField(
        Evaluation, related_name="improvements", help_text="Those with no run."
    )

    @property
    def datasets(self) -> list[Dataset]:
        """Those that have not been deleted."""
        return [dataset for dataset in (self.training, self.held_out) if dataset and not dataset.hidden]
