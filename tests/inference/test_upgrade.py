"""Results stored under the first migration, in a process and a database of their own."""

import json
import subprocess
import sys

from tests.product import environment

SCRIPT = """
import django, json
django.setup()
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

first = [("footage", "0001_initial"), ("inference", "0001_initial")]
executor = MigrationExecutor(connection)
executor.migrate(first)
old = executor.loader.project_state(first).apps.get_model
site = old("footage.Site").objects.create(name="Main", time_zone="UTC")
camera = old("footage.Camera").objects.create(name="Gate", site=site)
times = {"starts_at": "2026-03-02T12:00:00Z", "ends_at": "2026-03-02T12:00:30Z", "camera": camera}
sizes = {"duration_s": 30, "frame_count": 30, "width": 96, "height": 64, "scene": {}, "model_version": "abc"}
done, half = (
    old("inference.Analysis").objects.create(
        **times, **sizes, complete=complete, interpreted_chunks=2, checkpoint={"count_after": 2}
    )
    for complete in (True, False)
)
incident = old("inference.Incident").objects.create(
    **times, analysis=done, raised_at=times["starts_at"], kind="dispersal", confidence=1, text="As told."
)
old("inference.Finding").objects.create(
    analysis=done, incident=incident, revision=0, kind="dispersal", start_s=0, raised_s=1, end_s=4,
    confidence=1, count_before=15, count_after=2,
)
MigrationExecutor(connection).migrate([("inference", "0002_incident_kinds")])

from inference.models import Analysis, Finding, Incident
analyses = Analysis.objects.order_by("pk").values_list("interpreted_chunks", "model_versions__counter")
print(json.dumps({
    "incident": Incident.objects.values_list("text", "facts").get(),
    "finding": Finding.objects.get().text,
    "analyses": list(analyses),
}))
"""


def test_incidents_keep_their_figures_and_a_half_done_analysis_begins_again(tmp_path):
    variables = environment(tmp_path, DJANGO_SETTINGS_MODULE="portal.settings")
    done = subprocess.run([sys.executable, "-c", SCRIPT], env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    model = {"name": "starter", "version": "abc"}
    assert json.loads(done.stdout) == {
        "incident": ["As told.", {"count_before": 15, "count_after": 2}],
        "finding": "Sudden dispersal at Gate, 12:00:00: about 15 people ran, and the count fell to 2 in 4 s.",
        "analyses": [[2, model], [0, model]],
    }
