import re
from pathlib import Path

import pytest
from django.utils import timezone

from review.alerts import channels, sending
from review.alerts.destinations import save_destination
from review.alerts.models import Alert, Delivery, Destination
from tests.product import wait_for
from tests.review.alerts.conftest import send
from tests.review.alerts.receiver import TOKEN, Receiver


def test_a_webhook_is_verified_by_the_code_in_the_docs(raise_incident, destination_with, receiver):
    page = (Path(__file__).parents[3] / "docs" / "alerts.md").read_text()
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], documented := {})
    destination = destination_with(portal_url="http://office.test:8000/")
    incident = raise_incident('東門 <b>"&')
    send()
    (_, headers, body), (message,) = *receiver.received, receiver.messages
    assert documented["is_genuine"](destination.secret, headers, body)
    assert not documented["is_genuine"](destination.secret, headers, body.replace(b"warning", b"notice"))
    assert not documented["is_genuine"]("another secret", headers, body)
    assert headers["CrowdLens-Delivery"] == message["id"]
    assert message["incident"]["camera"] == '東門 <b>"&'
    assert message["incident"]["url"] == f"http://office.test:8000/incidents/{incident.pk}/"


def test_names_stay_text_in_apprise(raise_incident, destination_with, receiver):
    destination_with("apprise", address=receiver.addresses["apprise"] + "?format=html")
    raise_incident("<i>Gate</i> @everyone")
    send()
    text = receiver.messages[0]["message"]
    assert "&lt;i&gt;Gate" in text
    assert "<i>" not in text
    assert "@everyone" not in text


@pytest.mark.parametrize("channel", ["webhook", "apprise"])
def test_a_failure_is_retried_with_back_off_until_it_works(
    channel, raise_incident, destination_with, receiver, wait, caplog
):
    destination = destination_with(channel, address=receiver.addresses[channel] + "?optional=yes")
    receiver.status = 503
    incident = raise_incident()
    tries = []
    for _ in range(4):
        send()
        tries.append(len(receiver.received))
        wait(seconds=6)
    assert tries == [1, 2, 2, 3]
    destination.refresh_from_db()
    assert re.fullmatch(
        r"“Control room” \(.*127\.0\.0\.1.*\) answered 503 Service Unavailable\.", destination.trouble()
    )
    assert "Control room" in caplog.text
    assert TOKEN not in caplog.text

    receiver.status = 200
    wait(days=30)
    send()
    send()
    assert len(receiver.received) == 4
    assert len({one.body for one in receiver.received}) == 1
    assert incident.alerts.get().outcome == "Sent, at attempt 4"
    assert not Destination.objects.failing().exists()


@pytest.mark.parametrize("channel", ["webhook", "apprise"])
def test_a_redirect_is_not_followed(channel, raise_incident, destination_with, receiver):
    destination_with(channel, address=receiver.addresses[channel] + "?redirect=yes")
    receiver.status = 307
    raise_incident()
    send()
    assert len(receiver.received) == 1
    assert "redirect, which is not followed" in Alert.objects.get().outcome


def test_a_new_alert_waits_neither_for_the_back_off_nor_behind_a_refused_one(
    raise_incident, destination_with, receiver
):
    destination_with()
    receiver.status = lambda body: 400 if b"Gate" in body else 200
    refused = raise_incident("Gate")
    send()
    taken = raise_incident("Stairs")
    send()
    assert (refused.alerts.get().state, taken.alerts.get().state) == ("retrying", "sent")


def test_what_waited_for_a_wrong_address_goes_to_the_right_one(
    raise_incident, destination_with, receiver, user_with
):
    with Receiver() as wrong:
        wrong.status = 404
        destination = destination_with(to=wrong)
        raise_incident()
        send()
    save_destination(destination, user_with("admin"), address=receiver.addresses["webhook"])
    send()
    assert receiver.messages == wrong.messages


def test_a_sender_that_died_is_taken_over(raise_incident, destination_with, receiver, wait):
    destination_with()
    Destination.objects.update(busy_until=timezone.now() + sending.LEASE)
    raise_incident()
    send()
    assert not receiver.received
    wait(seconds=61)
    send()
    assert len(receiver.received) == 1


def test_silence_ends_in_a_timeout(raise_incident, destination_with, receiver, monkeypatch):
    monkeypatch.setattr(channels, "TIMEOUT_S", 0.05)
    destination_with()
    receiver.awake.clear()
    raise_incident()
    send()
    assert Delivery.objects.get().error == "did not answer within 0.05 s"


def test_a_silent_address_holds_up_no_other(transactional_db, raise_incident, destination_with, receiver):
    with Receiver() as silent:
        silent.awake.clear()
        destination_with(to=silent, name="A silent one")
        destination_with()
        raise_incident()
        threads = sending.dispatch()
        wait_for(lambda: receiver.received and silent.received)
        threads += sending.dispatch()
        assert Delivery.objects.get(destination__name="A silent one").attempts == 0
        silent.awake.set()
        for thread in threads:
            thread.join()
    assert (len(silent.received), len(receiver.received)) == (1, 1)
