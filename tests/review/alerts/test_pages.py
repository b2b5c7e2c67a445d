import json

from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import AuditEntry
from review.alerts.models import Destination
from tests.review.alerts.conftest import escalate, send
from tests.review.alerts.receiver import TOKEN


def test_an_address_and_its_secret_are_never_shown_again(client_as, receiver, raise_incident):
    client = client_as("admin", "manager")
    given = {"name": "<b>Control</b>", "channel": "webhook", "address": receiver.addresses["webhook"]}
    made = client.post("/api/destinations/", given).json()
    assert (made["enabled"], made["past_footage"], made["all_cameras"]) == (True, True, True)
    receiver.status = 500
    incident = raise_incident()
    send()

    own, form = f"destinations/{made['id']}/", {"min_severity": "warning", "cool_down_min": 5}
    tested = client.post(f"/api/{own}test/")
    assert tested.json() == {
        "detail": f"“<b>Control</b>” (http://{receiver.host}/…) answered 500 Internal Server Error."
    }
    duplicate = client.post("/alerts/destinations/new/", given | form | {"name": "<B>CONTROL</B>"})
    assert "already a destination" in duplicate.text
    home = client.get("/")
    assert "Alerts are not getting through" in home.text
    pages = [duplicate, home, client.post(f"/alerts/{own}test/", follow=True)]
    pages += map(client.get, (f"/alerts/{own}", f"/incidents/{incident.pk}/"))
    replies = [client.get(url).text for url in ("/api/destinations/", f"/api/{own}", "/api/alerts/")]
    logged = json.dumps(list(AuditEntry.objects.values_list("subject", "details")))
    for text in [*(page.text for page in pages), *replies, logged]:
        assert TOKEN not in text
        assert made["secret"] not in text
    assert not any("<b>Control" in page.text for page in pages)


def test_a_change_keeps_the_address_and_a_bad_one_is_named(client_as, destination_with):
    destination, client = destination_with(), client_as("admin")
    url = f"/api/destinations/{destination.pk}/"
    assert client.patch(url, {"name": "Desk", "kinds": ["fight"]}, format="json").json()["kinds"] == ["fight"]
    refusal = client.patch(url, {"channel": "apprise", "address": "gnome://"})
    assert refusal.json()["detail"].startswith("The address of “Desk” is refused. gnome:// acts on")
    assert client.patch(url, {"channel": "apprise"}).status_code == 400
    assert Destination.objects.values_list("address", "secret").get() == (
        destination.address,
        destination.secret,
    )
    assert client.post(f"{url}secret/").json()["secret"] != destination.secret


def test_the_record_of_alerts_outlives_their_destination(client_as, destination_with, raise_incident):
    destination, client = destination_with(), client_as("admin", "manager")
    raise_incident()
    send()
    raise_incident()
    send()
    client.delete(f"/api/destinations/{destination.pk}/")
    alerts = client.get("/api/alerts/").json()["results"]
    assert [(one["destination_name"], one["state"]) for one in alerts] == [
        ("Control room", "cancelled"),
        ("Control room", "sent"),
    ]


def test_the_first_acknowledgement_stands_until_the_incident_grows_worse(
    client_as, destination_with, raise_incident
):
    destination_with()
    incident, first, second = raise_incident(), client_as("manager"), client_as("manager")
    send()
    url = f"/api/incidents/{incident.pk}/acknowledgements/"
    assert list(first.get("/alerts/").context["open"]) == [incident]
    first.post(f"/incidents/{incident.pk}/acknowledge/")
    assert second.post(url).json()["by"] == str(first.user)
    assert not first.get("/alerts/").context["open"]

    escalate(incident)
    assert list(first.get("/alerts/").context["open"]) == [incident]
    second.post(url)
    assert [(one["severity"], one["by"]) for one in first.get(url).json()] == [
        ("warning", str(first.user)),
        ("critical", str(second.user)),
    ]


def test_administrators_see_no_incidents(client_as, destination_with, raise_incident):
    destination_with()
    raise_incident("Stairs")
    send()
    assert "Stairs" not in client_as("admin").get("/alerts/").text


def test_the_page_takes_as_many_queries_however_full(client_as, destination_with, raise_incident):
    client, counts = client_as("manager"), []
    for number in range(3):
        destination_with(name=f"Desk {number}")
        raise_incident(f"Camera {number}")
        send()
        with CaptureQueriesContext(connection) as queries:
            client.get("/alerts/")
        counts.append(len(queries))
    assert len(set(counts)) == 1
