from importlib import import_module

from django.apps import AppConfig
from django.db.models.signals import post_delete, post_save

PARTS_WITH_MODELS = ("datasets", "transfer")


class AnnotationConfig(AppConfig):
    name = "annotation"

    def import_models(self) -> None:
        super().import_models()
        for part in PARTS_WITH_MODELS:
            import_module(f"annotation.{part}.models")

    def ready(self) -> None:
        from annotation.datasets.timing import follow_recording
        from annotation.transfer import expiry
        from jobs.sweep import swept

        post_save.connect(follow_recording, "footage.Recording")
        post_delete.connect(expiry.import_deleted, "annotation.Import")
        post_delete.connect(expiry.export_deleted, "annotation.Export")
        swept.connect(expiry.expire_when_due)
