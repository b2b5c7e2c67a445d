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
        if not connection.introspection.table_names():
            _create()
        elif _shipped() - applied:
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def _create() -> None:
    """Makes the present tables directly, in a tenth of the time that replaying their history takes."""
    from django.db.migrations.recorder import MigrationRecorder

    record = MigrationRecorder.Migration
    with connection.schema_editor() as editor:
        editor.create_model(record)
        for model in apps.get_models():
            if model._meta.managed and not model._meta.proxy:
                editor.create_model(model)
        record.objects.bulk_create(record(app=app, name=name) for app, name in sorted(_shipped()))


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
