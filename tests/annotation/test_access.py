from django.urls import reverse

from annotation.models import Task
from tests.annotation.labelling import Tab, labels

LABEL, OPEN, CURATE = "annotator lead", "annotator lead ml", "lead ml"
GENERAL = {
    "annotation:home": {"GET": LABEL},
    "annotation:start": {"POST": LABEL},
    "annotation:review_queue": {"GET": "lead"},
    "annotation:start_review": {"POST": "lead"},
    "annotation:progress": {"GET": CURATE},
    "annotation:api_next": {"POST": LABEL},
    "annotation:api_next_review": {"POST": "lead"},
}
OF_A_DATASET = {
    "annotation:dashboard": {"GET": CURATE, "POST": "lead"},
    "annotation:api_progress": {"GET": CURATE},
    "annotation:api_assign": {"POST": "lead"},
    "annotation:api_gold": {"POST": "lead"},
    "annotation:api_accept_many": {"POST": "lead"},
}
OF_A_FRAME = {"annotation:frame": {"GET": CURATE}, "annotation:api_frame_task": {"POST": CURATE}}
OF_A_TASK = {
    "annotation:comparison": {"GET": CURATE},
    "annotation:api_task": {"GET": OPEN},
    "annotation:api_task_image": {"GET": OPEN},
    "annotation:api_save": {"PUT": LABEL},
    "annotation:api_submit": {"POST": LABEL},
    "annotation:api_skip": {"POST": LABEL},
    "annotation:api_renew": {"POST": LABEL},
    "annotation:api_accept": {"POST": "lead"},
    "annotation:api_return": {"POST": "lead"},
    "annotation:api_task_gold": {"POST": "lead"},
    "annotation:api_comments": {"GET": OPEN, "POST": LABEL},
    "annotation:api_comment": {"PATCH": LABEL},
    "annotation:api_revisions": {"GET": OPEN},
    "annotation:api_revision": {"GET": OPEN},
    "annotation:api_restore": {"POST": LABEL},
}
TABLE = GENERAL | OF_A_DATASET | OF_A_FRAME | OF_A_TASK


def task_arguments(tab):
    tab.save(labels(1))
    arguments = {name: {"pk": tab.id} for name in OF_A_TASK}
    arguments["annotation:api_comment"]["comment"] = tab.post("comments", text="A note").json()["id"]
    arguments["annotation:api_revision"]["number"] = arguments["annotation:api_restore"]["number"] = 1
    return arguments


def test_access(check_access, three_frames, annotator):
    tab = Tab.next(annotator)
    arguments = {name: {"pk": three_frames.pk} for name in OF_A_DATASET} | task_arguments(tab)
    check_access(TABLE, arguments | {name: {"pk": tab.frame.pk} for name in OF_A_FRAME})


def test_an_annotator_reaches_no_task_but_their_own(three_frames, annotator, colleague):
    tab = Tab.next(annotator)
    body = '{"base": 1, "labels": {}, "text": "x"}'
    for name, arguments in task_arguments(tab).items():
        for method, who in OF_A_TASK[name].items():
            if "annotator" in who:
                url = reverse(name, kwargs=arguments)
                assert colleague.generic(method, url, body, "application/json").status_code == 404, name
    assert tab.task["frame"] is None
    assert b"".join(tab.get("image/").streaming_content).startswith(b"\x89PNG")


def test_a_former_lead_keeps_none_of_the_frames_that_they_opened(three_frames, lead):
    tab = Tab.visit(lead, three_frames.frames.first())
    lead.user.roles = ["annotator"]
    lead.user.save()
    assert tab.get().status_code == 404


def test_ml_staff_only_look(three_frames, client_as):
    tab = Tab.visit(client_as("ml"), three_frames.frames.first())
    assert (tab.task["can_edit"], tab.task["can_review"], tab.frame.claimed_by) == (False, False, None)
    assert tab.task["frame"]["next"] == three_frames.frames.get(name="frame-1.png").pk
    assert Task.objects.get().kind == "visit"
