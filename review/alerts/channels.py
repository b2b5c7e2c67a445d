"""Hands one message to one address. Errors are in our own words, since libraries' texts quote the URL."""

import hashlib
import hmac
import json
import re
import time
from http import HTTPStatus

from review.alerts.addresses import apprise_service
from review.alerts.models import Delivery, Destination

TIMEOUT_S = 10
# Chat services read these as calls to a whole room, even in plain text.
MENTION = re.compile(r"@(?=everyone|here|channel|all|room)|(?<=<)[@!]", re.IGNORECASE)
WORD_JOINER = "\u2060"
APPRISE_TYPES = {"notice": "info", "warning": "warning", "critical": "failure"}


def send(destination: Destination, delivery: Delivery) -> str:
    """Returns why it failed, as words that follow the address's name, or nothing."""
    channel = _post if destination.channel == Destination.Channel.WEBHOOK else _notify
    try:
        return channel(destination, delivery)
    except Exception as error:
        return f"could not be used ({type(error).__name__})"


def signature(secret: str, timestamp: str, body: bytes) -> str:
    return "sha256=" + hmac.new(secret.encode(), timestamp.encode() + b"." + body, hashlib.sha256).hexdigest()


def _post(destination: Destination, delivery: Delivery) -> str:
    import requests

    body, timestamp = json.dumps(delivery.message).encode(), str(int(time.time()))
    headers = {
        "Content-Type": "application/json",
        "User-Agent": "CrowdLens",
        "CrowdLens-Delivery": str(delivery.pk),
        "CrowdLens-Timestamp": timestamp,
        "CrowdLens-Signature": signature(destination.secret, timestamp, body),
    }
    try:
        # Streamed, so that the reply's body, which could be endless, is never read.
        with requests.post(
            destination.address, body, headers=headers, timeout=TIMEOUT_S, allow_redirects=False, stream=True
        ) as reply:
            return "" if 200 <= reply.status_code < 300 else _answered(reply.status_code)
    except requests.Timeout:
        return f"did not answer within {TIMEOUT_S:g} s"
    except requests.exceptions.SSLError:
        return "has no certificate that this server trusts"
    except requests.ConnectionError:
        return "could not be reached"


def _notify(destination: Destination, delivery: Delivery) -> str:
    from apprise import Apprise

    service = apprise_service(destination.address)
    title, text = (MENTION.sub(rf"\g<0>{WORD_JOINER}", delivery.message[part]) for part in ("title", "text"))
    with Apprise(service, asset=service.asset).notify(
        text, title, APPRISE_TYPES[delivery.severity], body_format="text", interpret_escapes=False
    ) as result:
        if result:
            return ""
        status = re.search(r"error=([1-5]\d\d)\b", " ".join(entry.message for entry in result.logs()))
    return _answered(int(status[1])) if status else "could not be reached, or refused the message"


def _answered(code: int) -> str:
    if 300 <= code < 400:
        return f"answered {code}, a redirect, which is not followed"
    phrase = next((status.phrase for status in HTTPStatus if status == code), "")
    return f"answered {code} {phrase}".rstrip()
