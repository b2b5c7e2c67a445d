from tests.inference.footage import NOON, made_up

TABLE = {
    f"review:{name}": {"GET": "manager ml"}
    for name in (
        "index",
        "recording",
        "status",
        "overlay",
        "tile",
        "timeline",
        "api_timeline",
        "api_footage",
        "api_summary",
    )
}


def test_access(check_access, camera):
    analysis = made_up(camera, NOON, 10)
    recording, piece = {"pk": analysis.recording_id}, {"pk": analysis.pk, "index": 0}
    arguments = {"recording": recording, "status": recording, "overlay": piece, "tile": piece | {"level": 0}}
    check_access(TABLE, {f"review:{name}": values for name, values in arguments.items()})
