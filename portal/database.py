"""Brings the database up to date before a command runs."""

from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection

from portal.home import locked
from vision.errors import BadInput


def migrate_if_needed() -> None:
    with locked(settings.HOME):
        try:
            applied = _applied()
        except DatabaseError as error:
            raise BadInput(
                f"Cannot open the database {connection.settings_dict['NAME']}: {error}."
            ) from error
        if _shipped() - applied:
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def _shipped() -> set[tuple[str, str]]:
    # Django's own plan imports every migration, which every command would then pay for.
    return {
        (app.label, path.stem)
        for app in apps.get_app_configs()
        for path in Path(app.path, "migrations").glob("[0-9]*.py")
    }


def _applied() -> set[tuple[str, str]]:
    if "django_migrations" not in connection.introspection.table_names():
        return set()
    with connection.cursor() as cursor:
        cursor.execute("SELECT app, name FROM django_migrations")
        return set(cursor.fetchall())
