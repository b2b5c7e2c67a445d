from django.urls import reverse

from tests.annotation.labelling import Tab

LABEL, OPEN, CURATE = "annotator lead", "annotator lead ml", "lead ml"
OF_A_TASK = {
    "annotation:editor": {"GET": OPEN},
    "annotation:api_carried": {"GET": LABEL},
    "inference:api_detections": {"GET": LABEL, "POST": LABEL},
}
OF_A_DATASET = {"annotation:prelabel": {"POST": CURATE}, "annotation:api_prelabel": {"POST": CURATE}}
TABLE = {"annotation:guide": {"GET": OPEN, "POST": "lead"}} | OF_A_TASK | OF_A_DATASET


def test_access(check_access, three_frames, annotator):
    tasks = {name: {"pk": Tab.next(annotator).id} for name in OF_A_TASK}
    check_access(TABLE, tasks | {name: {"pk": three_frames.pk} for name in OF_A_DATASET})


def test_an_annotator_reaches_only_their_own_task_and_is_not_told_its_frame(
    three_frames, annotator, colleague
):
    tab = Tab.next(annotator)
    for name in OF_A_TASK:
        assert colleague.get(reverse(name, args=[tab.id])).status_code == 404
    job = tab.post("detections").json()["job"]
    for path in (tab.task["url"], f"/api/jobs/{job}/", f"/jobs/{job}/"):
        reply = annotator.get(path)
        assert reply.status_code == 200
        assert tab.frame.name not in reply.text
