from tests.annotation.labelling import Tab

TABLE = {
    "captions:api_task_captions": {"GET": "annotator lead ml", "PUT": "annotator lead"},
    "captions:api_task_caption": {"POST": "lead", "DELETE": "lead"},
}


def test_access(check_access, three_frames, annotator, colleague):
    task = {"pk": Tab.next(annotator).id}
    check_access(
        TABLE, {"captions:api_task_captions": task, "captions:api_task_caption": task | {"number": 1}}
    )
    assert colleague.get(f"/api/tasks/{task['pk']}/captions/").status_code == 404
