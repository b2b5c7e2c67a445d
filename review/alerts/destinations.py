"""What an administrator does to a destination, alike for pages and the API."""

import secrets
from typing import Any

from django.db import transaction
from django.utils import timezone

from accounts import audit
from accounts.models import User
from footage.names import name_key, tidy
from review.alerts.addresses import apprise_name, webhook_name
from review.alerts.messages import test_message
from review.alerts.models import Delivery, Destination
from review.alerts.sending import attempt
from vision.errors import BadInput

MAX_DESTINATIONS = 100
AUDITED = ("shown_as", "kinds", "min_severity", "past_footage", "cool_down_min", "enabled")


def save_destination(destination: Destination, by: User, **given: Any) -> Destination:
    """A blank address keeps the present one. Cameras, if given, replace the choice: none means all."""
    cameras, is_new = given.pop("cameras", None), destination.pk is None
    if cameras is not None:
        given["all_cameras"] = not cameras
    if given.get("enabled") and not destination.enabled:
        given["listening_since"] = timezone.now()
    if "portal_url" in given:
        given["portal_url"] = given["portal_url"].rstrip("/")
    name = tidy(given.get("name", destination.name))
    given |= _addressed(
        destination, name, given.pop("address", ""), given.pop("channel", destination.channel)
    )
    with transaction.atomic():
        others = Destination.objects.exclude(pk=destination.pk)
        if not name or others.filter(key=name_key(name)).exists():
            raise BadInput(f"There is already a destination called “{name}”." if name else "Give it a name.")
        if others.count() >= MAX_DESTINATIONS:
            raise BadInput(f"There can be up to {MAX_DESTINATIONS} destinations.")
        for field, value in given.items():
            setattr(destination, field, value)
        # The sender writes to this row too.
        destination.save(update_fields=None if is_new else [*given, "key"])
        if cameras is not None:
            destination.cameras.set(cameras)
        details = {field: getattr(destination, field) for field in AUDITED}
        details["cameras"] = "all" if destination.all_cameras else list(map(str, destination.cameras.all()))
        audit.record(by, f"{'added' if is_new else 'changed'} alert destination", destination, **details)
    return destination


def _addressed(destination: Destination, name: str, address: str, channel: str) -> dict[str, Any]:
    if not address:
        if channel != destination.channel or not destination.address:
            raise BadInput(f"Give the address of “{name}”.")
        return {}
    is_webhook = channel == Destination.Channel.WEBHOOK
    try:
        shown_as = webhook_name(address) if is_webhook else apprise_name(address)
    except BadInput as error:
        raise BadInput(f"The address of “{name}” is refused. {error}") from None
    secret = (destination.secret or secrets.token_urlsafe(32)) if is_webhook else ""
    healthy = {"error": "", "failures": 0, "retry_at": None}
    return {"channel": channel, "address": address, "shown_as": shown_as, "secret": secret, **healthy}


@transaction.atomic
def renew_secret(destination: Destination, by: User) -> None:
    if destination.channel != Destination.Channel.WEBHOOK:
        raise BadInput("Only a webhook has a signing secret.")
    destination.secret = secrets.token_urlsafe(32)
    destination.save(update_fields=["secret"])
    audit.record(by, "renewed signing secret", destination)


def send_test(destination: Destination, by: User) -> None:
    """Sends now, and only once. If it works, whatever was waiting follows without its back-off."""
    delivery = Delivery(destination=destination, test=True)
    delivery.message = test_message(delivery, destination)
    delivery.save()
    audit.record(by, "tested alert destination", destination)
    if cause := attempt(destination, delivery):
        raise BadInput(destination.trouble(cause))


@transaction.atomic
def delete_destination(destination: Destination, by: User) -> None:
    unsent = destination.alerts.filter(delivery__sent_at=None).count()
    audit.record(by, "deleted alert destination", destination, unsent_alerts=unsent)
    destination.deliveries.filter(test=True).delete()
    destination.delete()
