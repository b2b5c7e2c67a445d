from uuid import uuid4

from footage.models import Recording

WATCH, SET_UP, KNOW = "manager ml", "manager admin", "manager ml admin"
SETTINGS = {"GET": KNOW, "PATCH": SET_UP, "DELETE": SET_UP}
SET_UP_FORM = {"GET": SET_UP, "POST": SET_UP}
TABLE = {
    "footage:cameras": {"GET": KNOW},
    "footage:camera": {"GET": KNOW},
    "footage:new_camera": SET_UP_FORM,
    "footage:edit_camera": SET_UP_FORM,
    "footage:delete_camera": SET_UP_FORM,
    "footage:new_site": SET_UP_FORM,
    "footage:edit_site": SET_UP_FORM,
    "footage:delete_site": SET_UP_FORM,
    "footage:scene": {"GET": "manager"},
    "footage:upload": {"GET": WATCH},
    "footage:recording": {"GET": WATCH, "POST": WATCH},
    "footage:delete_recording": {"GET": "manager", "POST": "manager"},
    "footage:api_sites": {"GET": KNOW, "POST": SET_UP},
    "footage:api_site": SETTINGS,
    "footage:api_cameras": {"GET": KNOW, "POST": KNOW},
    "footage:api_camera": SETTINGS,
    "footage:api_scene": {"GET": WATCH, "PATCH": "manager"},
    "footage:api_recordings": {"GET": WATCH, "POST": WATCH},
    "footage:api_recording": {"GET": WATCH, "PATCH": WATCH, "DELETE": "manager"},
    "footage:api_playback": {"GET": WATCH},
    "footage:api_video": {"GET": WATCH},
    "footage:api_original": {"GET": WATCH},
    "footage:api_picture": {"GET": WATCH},
    "footage:api_uploads": {"GET": WATCH, "POST": WATCH},
    "footage:api_upload": {"GET": WATCH, "PUT": WATCH, "DELETE": WATCH},
}


def test_access(check_access, record, camera):
    recording = record()
    rows = [
        (camera.site.pk, ["edit_site", "delete_site", "api_site"]),
        (uuid4(), ["api_upload"]),
        (camera.pk, ["camera", "edit_camera", "delete_camera", "scene", "api_camera", "api_scene"]),
        (recording.pk, ["recording", "delete_recording", "api_recording"]),
        (recording.pk, ["api_playback", "api_video", "api_original", "api_picture"]),
    ]
    check_access(TABLE, {f"footage:{name}": {"pk": pk} for pk, names in rows for name in names})


def test_an_administrator_sees_cameras_but_no_footage(client_as, record, camera):
    recording, client = record("secret-name.mp4"), client_as("admin")
    assert not Recording.objects.visible_to(client.user).exists()
    for url in ("/cameras/", camera.get_absolute_url()):
        page = client.get(url).text
        assert "Gate 1" in page
        assert recording.picture_url not in page
        assert "secret-name" not in page
