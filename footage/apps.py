from django.apps import AppConfig
from django.db.models.signals import post_delete


class FootageConfig(AppConfig):
    name = "footage"

    def ready(self) -> None:
        from footage import files
        from footage.models import Recording, Upload

        post_delete.connect(files.recording_deleted, Recording)
        post_delete.connect(files.upload_deleted, Upload)
