from annotation.datasets.models import StillUpload
from tests.annotation.datasets.pictures import pictures

CURATORS = "lead ml"
READ, CHANGE, DO = (dict.fromkeys(methods.split(), CURATORS) for methods in ("GET", "GET POST", "POST"))
PLAIN = {
    "annotation:datasets": READ,
    "annotation:new_dataset": CHANGE,
    "annotation:api_datasets": CHANGE,
    "annotation:api_moments": {"GET": "manager ml", "POST": "manager ml"},
}
OF_DATASET = {
    "annotation:dataset": CHANGE,
    "annotation:edit_dataset": CHANGE,
    "annotation:delete_dataset": CHANGE,
    "annotation:sample": CHANGE,
    "annotation:add_stills": READ,
    "annotation:api_dataset": {"GET": CURATORS, "PATCH": CURATORS, "DELETE": CURATORS},
    "annotation:api_frames": READ,
    "annotation:api_split": DO,
    "annotation:api_delete_frames": DO,
    "annotation:api_sample": DO,
    "annotation:api_still_uploads": CHANGE,
}
OF_FRAME = {
    "annotation:api_frame": {"GET": CURATORS, "DELETE": CURATORS},
    "annotation:frame_image": READ,
    "annotation:frame_thumbnail": READ,
}
OF_UPLOAD = {
    "annotation:still_upload": READ,
    "annotation:api_still_upload": READ,
    "annotation:api_still_files": {"PUT": CURATORS, "DELETE": CURATORS},
    "annotation:api_still_start": DO,
    "annotation:api_still_report": READ,
}
TABLE = PLAIN | OF_DATASET | OF_FRAME | OF_UPLOAD


def test_access(check_access, dataset, upload):
    upload(pictures("a.jpg"))
    rows = [(OF_DATASET, dataset), (OF_FRAME, dataset.frames.get()), (OF_UPLOAD, StillUpload.objects.get())]
    check_access(TABLE, {name: {"pk": row.pk} for names, row in rows for name in names})


def test_a_lead_cannot_see_footage_by_cutting_frames_from_it(lead, dataset, record):
    recording = record()
    given = {"recordings": [recording.pk], "every_s": 1, "method": "every_s"}
    assert lead.post(f"/api/datasets/{dataset.pk}/sample/", given, format="json").status_code == 400
    page = lead.post(f"/datasets/{dataset.pk}/recordings/", given).text
    assert "Your roles do not show footage" in page
    assert recording.name not in page
