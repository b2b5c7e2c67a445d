"""Which addresses alerts may go to, and how one is named without its secret. Nothing here connects."""

import ipaddress
import logging
import socket
from contextlib import suppress
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from vision.errors import BadInput

if TYPE_CHECKING:
    from apprise.plugins import NotifyBase

MAX_LENGTH = 2000
PORTAL_URL = r"^https?://[^\s@?#]+$"
# These reach the server's own desktop, log, printers or devices.
LOCAL_SCHEMES = {
    *("dbus", "kde", "qt", "glib", "gio", "gnome", "macosx", "swiftdialog", "windows"),
    *("syslog", "blink1", "cups", "cupss"),
}
# Cloud providers hand out the machine's credentials here, and at link-local addresses.
METADATA_HOSTS = {"metadata", "metadata.google.internal", "fd00:ec2::254", "100.100.100.200"}

# Both write whole URLs into their warnings.
for library in ("apprise", "urllib3"):
    logging.getLogger(library).propagate = False


def is_forbidden_host(host: str) -> bool:
    """The office's own network is allowed, since that is where a control room's systems are."""
    host = host.strip("[]").rstrip(".").lower().partition("%")[0]
    with suppress(OSError, ValueError):
        host = socket.inet_ntoa(
            socket.inet_aton(host)
        )  # One number, hexadecimal and octal are spellings too.
    with suppress(ValueError):
        address = ipaddress.ip_address(host)
        address = getattr(address, "ipv4_mapped", None) or address
        return address.is_link_local or address.is_unspecified or str(address) in METADATA_HOSTS
    return host in METADATA_HOSTS


def webhook_name(url: str) -> str:
    """Checks a web address, and names it by its host alone."""
    _check_spelling(url)
    try:
        parts = urlsplit(url)
        host, _ = parts.hostname or "", parts.port
        host.encode("idna")
    except ValueError:
        raise BadInput("The host or port of this address is not valid.") from None
    if parts.scheme not in ("http", "https") or not host or "\\" in parts.netloc:
        raise BadInput("A webhook's address starts with https:// or http:// and a host name.")
    _check_host(host)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}/…"


def apprise_name(url: str) -> str:
    """Checks an Apprise URL, and names it by its service. In many, what looks like the host is the secret."""
    service = apprise_service(url)
    host = service.host or ""
    is_server = "host" in service.template_tokens and "." in host and host in service.url(privacy=True)
    return f"{service.service_name} at {host}" if is_server else str(service.service_name)


def apprise_service(url: str) -> "NotifyBase":
    from apprise import Apprise, AppriseAsset

    _check_spelling(url)
    scheme = url.partition(":")[0].lower()
    if scheme in LOCAL_SCHEMES:
        raise BadInput(f"{scheme}:// acts on the server itself, so it cannot take alerts.")
    # With no time limit of its own, Apprise sends in the caller's thread and not in a pool that others share.
    asset = AppriseAsset(allow_path="", allow_url="", async_mode=False, service_timeout=0)
    asset.app_id = asset.app_desc = "CrowdLens"
    asset.image_url_mask = asset.image_url_logo = ""
    service = None
    with suppress(Exception):  # Hundreds of parsers are behind this, and their errors may quote the URL.
        service = Apprise.instantiate(url, asset)
    if service is None:
        advice = "For a plain web address, choose “Signed webhook”."
        if not scheme.startswith("http"):
            advice = "Check its scheme and its parts. It may not name a file on the server."
        raise BadInput(f"Apprise cannot use this address. {advice}")
    _check_host(service.host or "")
    # The URL could ask for redirects, or for a failure to count as sent.
    service.redirects, service.optional, service.retry = False, False, 0
    return service


def _check_spelling(url: str) -> None:
    if len(url) > MAX_LENGTH:
        raise BadInput(f"An address has at most {MAX_LENGTH:,} characters.")
    if not url.isprintable() or " " in url:
        raise BadInput("Give one address, with no spaces. A space inside a password is written %20.")


def _check_host(host: str) -> None:
    if is_forbidden_host(host):
        raise BadInput("Alerts cannot go to a link-local, unspecified or cloud metadata address.")
