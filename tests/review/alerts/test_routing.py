from datetime import timedelta

from footage.cameras import camera_named
from inference.analyses import analyse_again
from inference.models import Incident, Outbox
from review.alerts.destinations import save_destination
from review.alerts.models import Alert
from tests.inference.footage import add, crowd_clip
from tests.review.alerts.conftest import escalate, send

LAST_WEEK = timedelta(days=7)


def told_of(receiver):
    return [message["incident"]["id"] for message in receiver.messages]


def test_nobody_hears_until_configured_and_then_only_of_what_is_new(
    raise_incident, destination_with, receiver
):
    raise_incident()
    send()
    assert not Outbox.objects.filter(taken_at=None).exists()
    raise_incident("Raised while the portal was stopped")
    destination_with()
    new = raise_incident("Stairs")
    send()
    send()
    assert told_of(receiver) == [new.pk]


def test_a_destination_chooses_by_camera_kind_and_severity(raise_incident, destination_with, receiver):
    gate = camera_named("Gate")
    destination_with(cameras=[gate], kinds=["fight"], min_severity="critical")
    raise_incident("Stairs", "fight", "critical")
    raise_incident("Gate", "dispersal", "critical")
    wanted = raise_incident("Gate", "fight", "warning")
    send()
    assert not receiver.received
    escalate(wanted)
    send()
    assert told_of(receiver) == [wanted.pk]

    gate.delete()
    raise_incident("Stairs", "fight", "critical")
    send()
    assert told_of(receiver) == [wanted.pk]


def test_the_cool_down_holds_repeats_and_then_says_what_it_held(
    raise_incident, destination_with, receiver, wait
):
    destination_with()
    first = raise_incident()
    send()
    second, third, elsewhere = raise_incident(), raise_incident(), raise_incident("Stairs")
    send()
    assert told_of(receiver) == [first.pk, elsewhere.pk]
    assert second.alerts.get().state == "held"

    wait(minutes=5, seconds=1)
    send()
    summary = receiver.messages[-1]
    assert (summary["incident"]["id"], [one["id"] for one in summary["held_back"]]) == (third.pk, [second.pk])
    assert "Held back since the last message: 1 warning." in summary["text"]
    assert {alert.state for alert in Alert.objects.all()} == {"sent"}
    assert second.alerts.get().outcome == "Sent in a summary"


def test_worse_never_waits(raise_incident, destination_with, receiver):
    destination_with()
    first = raise_incident()
    send()
    worse = raise_incident(severity="critical")
    send()
    escalate(first)
    send()
    assert told_of(receiver) == [first.pk, worse.pk, first.pk]
    assert receiver.messages[-1]["event"] == "incident.escalated"
    assert receiver.messages[-1]["title"] == "Now worse: Sudden dispersal at Gate (critical)"


def test_a_week_of_old_footage_is_two_messages_and_delays_nothing_live(
    raise_incident, destination_with, receiver, wait
):
    destination_with(cool_down_min=0)
    for number in range(12):
        raise_incident(f"Camera {number % 3}", ago=LAST_WEEK)
        send()
    live = raise_incident("Camera 0")
    send()
    wait(minutes=11)
    send()
    assert [message["past_footage"] for message in receiver.messages] == [True, False, True]
    assert told_of(receiver)[1] == live.pk
    assert "It is not happening now." in receiver.messages[0]["text"]
    assert receiver.messages[2]["held_back_count"] == 10


def test_old_footage_analysed_again_alerts_nobody(raise_incident, destination_with, receiver):
    destination_with()
    destination_with(name="Only live", past_footage=False)
    raise_incident(ago=LAST_WEEK, recomputed=True)
    send()
    assert not Alert.objects.exists()
    uploaded, still_going_on = raise_incident(ago=LAST_WEEK), raise_incident(recomputed=True)
    send()
    assert (uploaded.alerts.count(), still_going_on.alerts.count()) == (1, 2)


def test_a_paused_destination_is_not_told_later(raise_incident, destination_with, receiver, user_with):
    destination = destination_with(enabled=False)
    raise_incident()
    save_destination(destination, user_with("admin"), enabled=True)
    send()
    assert not receiver.received


def test_an_upload_alerts_once_however_often_it_is_analysed(destination_with, receiver, run_jobs, wait):
    destination_with()
    recording = add(crowd_clip(), announce=False)
    for _ in range(2):
        analyse_again(recording)
        run_jobs()
        send()
        wait(hours=1)
    (message,) = receiver.messages
    assert Incident.objects.get(kind="dispersal").text in message["text"]
    assert message["past_footage"]
