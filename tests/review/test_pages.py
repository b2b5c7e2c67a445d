import gzip
import json
from datetime import timedelta

import pytest

from footage.cameras import camera_named
from footage.scene import save_scene
from inference import tables
from inference.analyses import start_analysis
from jobs import claims
from review.incidents.judging import add_incident, decide
from tests.inference.footage import MIDDLE, NOON, add, made_up, slow_clip
from tests.review.raised import queries_of, raised


@pytest.fixture
def client(client_as):
    return client_as("manager")


def test_the_index_filters_and_pages_in_a_fixed_number_of_queries(client, camera):
    assert "Nothing to review yet" in client.get("/review/").text
    simulated = camera_named("<b>Hall</b>", simulated=True)
    raised(made_up(simulated, NOON, 10, count=7))
    few = queries_of(client, "/review/")
    for hour in range(1, 26):
        made_up(camera, NOON + timedelta(hours=hour), 10)
    assert queries_of(client, "/review/") == few

    def cards(**query):
        return client.get("/review/", query).text.count("recording-card")

    assert [cards(), cards(page=2), cards(camera=camera.pk, page=2), cards(camera="x")] == [24, 2, 1, 24]
    assert [cards(incidents="on"), cards(incidents="on", camera=camera.pk)] == [1, 0]
    page = client.get("/review/", {"camera": simulated.pk}).text
    assert all(text in page for text in ("&lt;b&gt;Hall", "Simulated", "Peak <strong>7<", "1 incident"))
    assert "<b>" not in page


def test_the_status_follows_an_analysis_through_its_states(client, camera, run_jobs, run_until, tmp_path):
    recording = add(slow_clip(tmp_path / "clip.mp4", 14), announce=False)

    def status():
        found = client.get(f"{recording.review_url}status/").json()
        return found["results"], " ".join(found["panels"].values())

    assert "Nothing has been analysed yet" in status()[1]
    job = start_analysis(recording).job
    assert "Waiting for a worker" in status()[1]

    run_until(job, 0.9)
    claims.cancel(job)
    results, panels = status()
    assert (results["analysedS"], results["finished"]) == (10, False)
    assert ("Retry" in panels, "CSV" in panels) == (True, False)
    overlay = json.loads(gzip.decompress(client.get(f"{results['url']}overlay/0/").content))
    assert [sample["t"] for sample in overlay["samples"]] == list(range(10))
    assert client.get(f"{results['url']}overlay/1/").json() == {"samples": []}

    claims.retry(job)
    run_jobs()
    done, panels = status()
    assert (done["finished"], "CSV" in panels, "Analyse again" in panels) == (True, True, True)

    save_scene(camera, lines=[{"name": "</script><i>", "points": MIDDLE}])
    updating, panels = status()
    assert "Applying lines and zones" in panels
    assert (updating["analysedS"], updating["interpretedS"]) == (14, 0)
    assert updating["version"] != done["version"]
    assert "<i>" not in client.get(recording.review_url).text


def test_nothing_that_the_page_loads_grows_with_a_day_of_footage(client, camera):
    short = made_up(camera, NOON, 20)
    day = made_up(camera, NOON + timedelta(days=1), 86400, gaps=[(20, 40)], measured=False)
    client.get(short.url)  # The first visit registers the starter models.
    assert queries_of(client, day.url) == queries_of(client, short.url)
    assert len(client.get(day.url).content) < len(client.get(short.url).content) + 1000

    def tile(level, index):
        return client.get(f"/review/analyses/{day.pk}/timeline/{level}/{index}/")

    samples, chunks = tile(0, 0).json(), tile(1, 7).json()
    assert samples["t"] == [*range(20), *range(40, 600)]
    assert (len(chunks["t"]), chunks["t"][-1]) == (1080, 86394.5)
    assert (set(chunks["peak"]), set(chunks[f"in:{camera.lines.get().pk}"])) == ({5}, {1})
    assert [tile(1, 8).json(), tile(0, 10**30).json(), tile(2, 0).status_code] == [{"t": []}, {"t": []}, 404]


def test_scores_keep_their_peaks_and_the_classified_flow_its_totals_in_long_views(client, camera):
    analysis = made_up(camera, NOON, 10)
    chunk = analysis.chunks.get()
    added = {"fight": [0.0] * 9 + [0.9], "flow_in": [1, 0] * 5, "flow_out": [0] * 10, "quiet_s": [1] * 10}
    table = tables.unpack(chunk.table) | added
    chunk.table = tables.pack(table)
    chunk.summary = analysis.summary = tables.summarise(table)
    chunk.save()
    analysis.save()
    status = client.get(f"{analysis.url}status/").json()
    tile = client.get(f"{status['results']['url']}timeline/1/0/").json()
    assert (tile["fight"], tile["flow_in"], "quiet_s" in tile) == ([0.9], [5], False)
    assert [flow["name"] for flow in status["results"]["flows"]] == ["Door", "Classified flow"]
    assert 'Classified flow</td><td class="number">5<' in status["panels"]["figures"]


def test_a_recording_lists_every_kind_of_incident_with_its_verdict(client, camera):
    analysis = made_up(camera, NOON, 60)
    decide(raised(analysis, 30, "fault", variant="frozen"), client.user, verdict="false_alarm")
    fight = raised(analysis, 5, "fight", severity="critical")
    span = {"starts_at": NOON + timedelta(seconds=20), "ends_at": NOON + timedelta(seconds=25)}
    add_incident(client.user, camera=camera, kind="other", note="A fall", **span)
    status = client.get(f"{analysis.url}status/").json()
    assert [(each["title"], each["start"], each["tone"]) for each in status["results"]["incidents"]] == [
        ("Possible fight", 5, "danger"),
        ("Other incident", 20, "warning"),
        ("Camera fault", 30, "fault"),
    ]
    for words in ("False alarm", "A fall", f"/incidents/{fight.pk}/", "Sensitivity"):
        assert words in status["panels"]["incidents"]
