"""Tags and filters that every template has without loading them."""

from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlsplit

from django import template
from django.http import HttpRequest
from django.urls import is_valid_path, reverse
from django.utils.html import format_html

from accounts.guards import page_roles
from accounts.models import User

register = template.Library()

NAVIGATION = (
    ("Home", "home", "home"),
    ("Timeline", "review:timeline", "clock"),
    ("Incidents", "incidents:inbox", "bell-alert"),
    ("Review", "review:index", "play-circle"),
    ("Captions", "captioning:search", "chat-bubble-bottom-center-text"),
    ("Reports", "reports:index", "document-chart-bar"),
    ("Alerts", "alerts:index", "megaphone"),
    ("Cameras", "footage:cameras", "video-camera"),
    ("Upload", "footage:upload", "arrow-up-tray"),
    ("Label", "annotation:home", "tag"),
    ("Label review", "annotation:review_queue", "check-badge"),
    ("Datasets", "annotation:datasets", "rectangle-stack"),
    ("Progress", "annotation:progress", "chart-bar"),
    ("Training", "runs:list", "beaker"),
    ("Models", "registry:list", "cube"),
    ("Jobs", "jobs:list", "queue-list"),
    ("People", "accounts:people", "users"),
    ("Audit log", "accounts:audit", "clipboard-document-list"),
    ("API", "api_page", "code-bracket"),
)


@register.filter
def may_open(user: User, url: str) -> bool:
    """Whether a link to this page would work for the user."""
    match = is_valid_path(urlsplit(url).path)
    return user.has_role(*page_roles(match.func)) if match else False


@register.inclusion_tag("parts/navigation.html")
def navigation(request: HttpRequest, user: User) -> dict[str, Any]:
    links = [{"label": label, "url": reverse(name), "icon": icon} for label, name, icon in NAVIGATION]
    links = [link for link in links if may_open(user, link["url"])]
    above = [link["url"] for link in links if request.path.startswith(link["url"]) and link["url"] != "/"]
    return {"links": links, "current": max(above, key=len, default=request.path)}


@register.filter
def moment(when: datetime | None, style: str = "") -> str:
    """A time that the browser rewrites in its reader's zone. Footage times use the site's zone instead."""
    if when is None:
        return ""
    when = when.astimezone(UTC)
    text = f"{when.day} {when:%b %Y, %H:%M:%S} UTC"
    return format_html('<time datetime="{}" data-local="{}">{}</time>', when.isoformat(), style, text)


@register.filter
def duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    minutes, whole_seconds = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    parts = [(hours, "h"), (minutes, "min")] if hours else [(minutes, "min"), (whole_seconds, "s")]
    return " ".join(f"{amount} {unit}" for amount, unit in parts if amount) or "0 s"
