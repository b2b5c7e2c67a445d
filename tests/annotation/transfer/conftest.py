import io
import itertools
import json

import pytest
from django.core.management import call_command

from tests.footage.conftest import camera, committed, record, stored  # noqa: F401
from tests.vision.formats.sets import folder, unzipped


def command(*arguments):
    call_command(*map(str, arguments), stdout=(out := io.StringIO()))
    return out.getvalue()


@pytest.fixture
def bring_in(db, tmp_path):
    """Imports a path or {name: content}, and returns the report, which must account for the whole source."""
    numbers = itertools.count(1)

    def run(source, *options, dataset="Platform"):
        path = folder(tmp_path / f"set{next(numbers)}", source) if isinstance(source, dict) else source
        report = json.loads(command("import_labels", path, "--dataset", dataset, "--json", *options))
        for unit in ("frames", "labels"):
            reported = sum(note[unit] for note in report["notes"] if note["action"] == "skipped")
            assert report[unit] + reported == report["source"][unit]
        return report

    return run


@pytest.fixture
def send_out(db, tmp_path):
    """Exports a dataset, and returns the zip's files."""

    def run(format, dataset="Platform"):
        command("export_labels", dataset, tmp_path / "out.zip", "--format", format)
        return unzipped((tmp_path / "out.zip").read_bytes())

    return run
