import re
from datetime import UTC, datetime, timedelta
from html import unescape

import pytest

from footage.cameras import camera_named
from footage.models import Site
from review.incidents.judging import add_incident, add_note, decide
from tests.inference.footage import NOON, made_up
from tests.review.raised import queries_of, raised


def listed(client, **filters):
    """By the page and by the API, which must agree."""
    ids = [each["id"] for each in client.get("/api/inbox/", filters).json()["results"]]
    assert [each.pk for each in client.get("/incidents/", filters).context["incidents"]] == ids
    return ids


def test_filters_and_search(manager, camera):
    here, there = made_up(camera, NOON, 60), made_up(camera_named("Süd Öffnung"), NOON, 60)
    first, second, third = raised(here, 5), raised(there, 15, "fight", severity="critical"), raised(here, 25)
    decide(first, manager.user, verdict="false_alarm")
    decide(third, manager.user, assignee=manager.user)
    add_note(third, manager.user, "ПОЛИЦИЯ came, 100% sure")
    cases = [
        ({}, [third, second]),
        ({"state": "any", "camera": camera.pk}, [third, first]),
        ({"state": "false_alarm"}, [first]),
        ({"kind": "fight", "camera": "", "day": ""}, [second]),
        ({"severity": "critical"}, [second]),
        ({"assignee": manager.user.pk}, [third]),
        ({"since": "2026-03-02T12:00:20Z"}, [third]),
        ({"q": "  SU\u0308D öffnung "}, [second]),
        ({"q": "полиция DISPERSAL"}, [third]),
        ({"q": "%"}, [third]),
        ({"q": "ü(["}, []),
    ]
    for filters, expected in cases:
        assert listed(manager, **filters) == [each.pk for each in expected], filters


def test_a_day_is_each_sites_own_also_when_the_clocks_change(manager, camera):
    Site.objects.create(name="Tokyo", time_zone="Asia/Tokyo")
    at = [
        datetime(2026, 10, *day, 30, tzinfo=UTC) for day in ((24, 22), (24, 23), (25, 0), (25, 1), (25, 23))
    ]
    london = [raised(made_up(camera, each, 10, measured=False)).pk for each in at]
    tokyo = [
        raised(made_up(camera_named("Tokyo/Hall"), each, 10, measured=False)).pk for each in (at[0], at[-1])
    ]
    assert set(listed(manager, day="2026-10-25")) == {*london[1:], tokyo[0]}


def test_paging_skips_nothing_while_verdicts_empty_the_list_and_queries_are_fixed(manager, camera):
    analysis = made_up(camera, NOON, 500, measured=False)
    ids = [raised(analysis).pk]
    few = [queries_of(manager, url) for url in ("/incidents/", "/api/inbox/")]
    ids += [raised(analysis, 10 * n).pk for n in range(2, 44)]
    page = manager.get("/incidents/")
    for incident in page.context["incidents"][:20]:
        decide(incident, manager.user, verdict="confirmed", assignee=manager.user)
    older = unescape(re.search(r'id="older"[^>]* href="([^"]+)"', page.text)[1])
    assert [each.pk for each in manager.get(f"/incidents/{older}").context["incidents"]] == ids[2::-1]
    assert [queries_of(manager, f"{url}?state=any") for url in ("/incidents/", "/api/inbox/")] == few


@pytest.mark.parametrize(
    "filters",
    [
        {"day": "9999-12-31"},
        {"day": "soon"},
        {"camera": 10**30},
        {"q": "x" * 201},
        {"q": "\0"},
        {"state": "x"},
    ],
)
def test_a_bad_filter_is_named(manager, filters):
    page, reply = manager.get("/incidents/", filters), manager.get("/api/inbox/", filters)
    assert (page.status_code, reply.status_code, list(reply.json())) == (400, 400, list(filters))
    assert f"The filter “{next(iter(filters))}”" in page.text


def test_what_people_type_stays_text(manager):
    markup = '</script><img src=x onerror="1">'
    manager.user.name = markup
    manager.user.save()
    analysis = made_up(camera_named(markup.replace("/", "")), NOON, 20)
    span = {"starts_at": NOON, "ends_at": NOON + timedelta(seconds=5)}
    incident = add_incident(manager.user, camera=analysis.camera, kind="other", note=markup, **span)
    add_note(incident, manager.user, markup)
    decide(incident, manager.user, verdict="", assignee=manager.user)
    urls = ("/", "/timeline/", f"/incidents/?q={markup}", f"/incidents/{incident.pk}/", analysis.url)
    parts = manager.get(f"/incidents/{incident.pk}/parts/").json()["html"].values()
    for html in (*(manager.get(url).text for url in urls), *parts):
        assert ("&lt;img src=x" in html, "<img src=x" in html) == (True, False)


def test_an_incident_comes_with_a_clip_that_starts_before_it_and_its_signals(manager, client_as, camera):
    incident = raised(made_up(camera, NOON, 60, count=7), 20, signals=["count"], where=[0.1, 0.2, 0.3, 0.4])
    told = manager.get(f"/api/incidents/{incident.pk}/review/").json()
    assert told["clip"] == {"since": "2026-03-02T12:00:15Z", "until": "2026-03-02T12:00:27Z"}
    assert [(each["name"], set(each["values"])) for each in told["series"]] == [("count", {7})]
    page = manager.get(told["page"])
    assert page.context["case"]["clip"]["subject"]["where"] == [0.1, 0.2, 0.3, 0.4]
    assert ("People in view" in page.text, 'data-action="confirm"' in page.text) == (True, True)
    assert 'data-action="confirm"' not in client_as("ml").get(told["page"]).text
