from importlib import import_module

from django.apps import AppConfig

PARTS_WITH_MODELS = ("datasets",)


class AnnotationConfig(AppConfig):
    name = "annotation"

    def import_models(self) -> None:
        super().import_models()
        for part in PARTS_WITH_MODELS:
            import_module(f"annotation.{part}.models")
