from review.reports.exports import start_export

WATCH = "manager ml"
TABLE = {
    "reports:index": {"GET": WATCH},
    "reports:bulletin": {"GET": WATCH},
    "reports:exports": {"GET": WATCH},
    "reports:export": {"GET": WATCH},
    "reports:delete_export": {"POST": WATCH},
    "reports:new_export": {"GET": WATCH, "POST": WATCH},
    "reports:incident_bulletin": {"GET": WATCH},
    "reports:api_period": {"GET": WATCH},
    "reports:api_period_csv": {"GET": WATCH},
    "reports:api_incidents_csv": {"GET": WATCH},
    "reports:api_period_pdf": {"GET": WATCH},
    "reports:api_bulletin": {"GET": WATCH},
    "reports:api_exports": {"GET": WATCH, "POST": WATCH},
    "reports:api_export": {"GET": WATCH, "DELETE": WATCH},
    "reports:api_file": {"GET": WATCH},
    "reports:api_incident_bulletin": {"GET": WATCH},
}


def test_access(check_access, incident, user_with):
    export = start_export(incident, user_with("manager"))
    keys = dict.fromkeys(("export", "delete_export", "api_export"), export.pk)
    keys |= dict.fromkeys(("new_export", "incident_bulletin", "api_incident_bulletin"), incident.pk)
    arguments = {f"reports:{name}": {"pk": pk} for name, pk in keys.items()}
    check_access(TABLE, arguments | {"reports:api_file": {"pk": export.pk, "name": "report.json"}})
