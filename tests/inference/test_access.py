from inference.models import Incident
from tests.inference.footage import NOON, made_up
from tests.inference.test_api import with_incident

WATCH = "manager ml"
TABLE = {
    "inference:api_analyses": {"GET": WATCH, "POST": WATCH},
    "inference:api_analysis": {"GET": WATCH, "DELETE": "manager"},
    "inference:api_result": {"GET": WATCH},
    "inference:api_csv": {"GET": WATCH},
    "inference:api_analyse_again": {"POST": WATCH},
    "inference:api_incidents": {"GET": WATCH},
    "inference:api_incident": {"GET": WATCH},
    "inference:api_measurements": {"GET": WATCH},
    "inference:api_counts": {"POST": WATCH},
    "inference:api_sensitivity": {"GET": WATCH, "PATCH": "manager"},
    "inference:api_preview": {"GET": WATCH},
    "inference:sensitivity": {"GET": "manager", "POST": "manager"},
}


def test_access(check_access, camera):
    analysis = with_incident(made_up(camera, NOON, 10))
    keys = dict.fromkeys(("analysis", "result", "csv"), analysis.pk)
    keys |= {"analyse_again": analysis.recording_id, "incident": Incident.objects.get().pk}
    keys |= dict.fromkeys(("sensitivity", "preview"), camera.pk)
    arguments = {f"inference:api_{name}": {"pk": pk} for name, pk in keys.items()}
    check_access(TABLE, arguments | {"inference:sensitivity": {"pk": camera.pk}})
