from inference.captioning.requests import request_moment
from inference.incidents import add_by_hand
from tests.inference.footage import NOON, made_up

TABLE = {
    "captioning:search": {"GET": "manager ml"},
    "captioning:recording": {"GET": "manager ml"},
    "captioning:incident": {"GET": "manager ml"},
    "captioning:api_captions": {"GET": "manager ml"},
    "captioning:api_caption": {"GET": "manager ml", "PUT": "manager", "DELETE": "manager"},
    "captioning:api_moment": {"POST": "manager ml"},
    "captioning:api_incident": {"POST": "manager ml"},
}


def test_access(check_access, camera, user_with):
    manager, recording = user_with("manager"), made_up(camera, NOON, 20).recording
    incident = add_by_hand(camera, manager, "other", NOON, recording.ends_at)
    subjects = dict.fromkeys(["recording", "api_moment"], recording)
    subjects |= dict.fromkeys(["incident", "api_incident"], incident)
    subjects |= {"api_caption": request_moment(recording, 1, manager)}
    check_access(TABLE, {f"captioning:{name}": {"pk": row.pk} for name, row in subjects.items()})
