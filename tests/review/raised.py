"""Incidents for tests of review, raised as an analysis raises them."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from inference import incidents

FACTS = {"count_before": 9, "count_after": 1, "peak": 6}


def raised(analysis, t=5, kind="dispersal", length_s=2, **told):
    times = {"start_s": t, "raised_s": t + 1, "end_s": t + length_s}
    finding = analysis.findings.create(revision=0, kind=kind, confidence=0.9, facts=FACTS, **times, **told)
    incidents.link(finding)
    return finding.incident


def queries_of(client, url):
    with CaptureQueriesContext(connection) as queries:
        assert client.get(url).status_code == 200
    return len(queries)
