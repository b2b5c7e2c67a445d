from tests.inference.footage import NOON, made_up
from tests.review.raised import raised

WATCHERS = "manager ml"
TABLE = {
    "incidents:inbox": {"GET": WATCHERS},
    "incidents:api_inbox": {"GET": WATCHERS, "POST": "manager"},
    "incidents:detail": {"GET": WATCHERS},
    "incidents:parts": {"GET": WATCHERS},
    "incidents:api_thumbnail": {"GET": WATCHERS},
    "incidents:api_review": {"GET": WATCHERS, "PATCH": "manager"},
    "incidents:api_notes": {"POST": "manager"},
    "incidents:api_undo": {"POST": "manager"},
}


def test_access(check_access, camera):
    incident = raised(made_up(camera, NOON, 10))
    check_access(TABLE, {name: {"pk": incident.pk} for name in TABLE if "inbox" not in name})
