from django.apps import AppConfig


class CaptioningConfig(AppConfig):
    name = "inference.captioning"

    def ready(self) -> None:
        from footage.signals import recording_moved
        from inference.captioning import requests
        from inference.signals import incident_raised

        recording_moved.connect(requests.follow_recording)
        incident_raised.connect(requests.follow_incident)
