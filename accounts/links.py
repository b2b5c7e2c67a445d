"""Single-use links: invitations, password resets, and the one that makes the first administrator."""

import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta

from axes.utils import reset as lift_lockout
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from accounts import people
from accounts.audit import record
from accounts.models import Link, User, digest_of
from accounts.roles import EVERYONE
from vision.errors import BadInput

INVITATION_LASTS = timedelta(days=7)
RESET_LASTS = timedelta(days=1)


@dataclass(frozen=True)
class Issued:
    """A new link. Only its digest is stored, so this is the one chance to show it."""

    path: str
    expires_at: datetime


@transaction.atomic
def issue(person: User | None, by: User | None = None) -> Issued:
    """Replaces the person's earlier link. With no person, the link makes the first administrator."""
    if person and not person.is_active:
        raise BadInput(f"{person} is deactivated. An administrator must reactivate them first.")
    is_reset = person is not None and person.has_usable_password()
    secret = secrets.token_urlsafe(32)
    expires_at = timezone.now() + (RESET_LASTS if is_reset else INVITATION_LASTS)
    Link.objects.filter(user=person).delete()
    Link.objects.create(digest=digest_of(secret), user=person, issued_by=by, expires_at=expires_at)
    if person:
        record(by, "made reset link" if is_reset else "made invitation link", person)
    return Issued(reverse("accounts:link", args=[secret]), expires_at)


def find(secret: str) -> Link | None:
    link = Link.objects.filter(digest=digest_of(secret), expires_at__gt=timezone.now()).first()
    return link if link and (link.user or people.needs_administrator()) else None


@transaction.atomic
def redeem(link: Link, password: str, username: str = "", name: str = "") -> User:
    deleted, _by_model = Link.objects.filter(pk=link.pk).delete()
    if not deleted:
        raise BadInput("This link has already been used.")
    person = link.user or people.add_person(username, EVERYONE, name, by=None)
    people.set_password(person, password)
    lift_lockout(username=person.username)
    return person
