import pytest

from annotation.captions.models import CaptionLabel
from annotation.captions.rows import rows
from tests.annotation.labelling import Tab, labels


def write(tab, text):
    return tab.client.put(f"/api/tasks/{tab.id}/captions/", {"text": text}, format="json")


def standings(dataset):
    return [(row.label["captions"], row.standing) for row in rows(dataset)]


def test_an_annotators_caption_counts_once_their_frame_is_accepted(three_frames, annotator, lead):
    tab = Tab.next(annotator)
    write(tab, "First try")
    assert [one["text"] for one in write(tab, " Two  people\nwait. ").json()] == ["Two people wait."]
    tab.finish(labels(1))
    assert standings(three_frames) == [(["Two people wait."], "unreviewed")]
    assert Tab.next(lead, "review").post("accept").status_code == 200
    assert standings(three_frames) == [(["Two people wait."], "accepted")]


def test_an_annotator_sees_only_their_own_and_a_lead_judges_all(three_frames, annotator, lead):
    tab = Tab.next(annotator)
    visit = Tab.visit(lead, tab.frame)
    write(visit, "A crowd.")
    assert tab.get("captions/").json() == []
    (own,) = write(tab, "A queue.").json()
    assert (own["own"], own["accepted"]) == (True, None)
    assert standings(three_frames) == [(["A crowd."], "accepted")]
    assert visit.post(f"captions/{own['id']}").status_code == 200
    assert standings(three_frames) == [(["A crowd.", "A queue."], "accepted")]
    write(tab, "A changed queue.")
    assert standings(three_frames) == [(["A crowd."], "accepted")]
    assert len(lead.delete(f"/api/tasks/{visit.id}/captions/{own['id']}/").json()) == 1
    assert write(visit, "").json() == []


@pytest.mark.parametrize(("text", "cause"), [("x" * 501, "500 characters"), ("...", "empty")])
def test_bad_captions_are_refused(three_frames, annotator, text, cause):
    reply = write(Tab.next(annotator), text)
    assert (reply.status_code, cause in reply.text, CaptionLabel.objects.count()) == (400, True, 0)


def test_a_skipped_frame_takes_no_caption(three_frames, annotator):
    tab = Tab.next(annotator)
    tab.post("skip")
    assert write(tab, "Too late.").status_code in (400, 404)
    assert not CaptionLabel.objects.exists()
