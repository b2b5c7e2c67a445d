from django.apps import AppConfig
from django.db.models.signals import post_delete


class FootageConfig(AppConfig):
    name = "footage"

    def ready(self) -> None:
        from footage import expiry, files
        from footage.models import Recording, Upload
        from jobs.sweep import swept

        post_delete.connect(files.recording_deleted, Recording)
        post_delete.connect(files.upload_deleted, Upload)
        swept.connect(expiry.expire_when_due)
