"""Adding people and changing what they may do. Pages, the API and commands all come through here."""

from collections.abc import Collection

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import transaction
from django.db.models import QuerySet

from accounts.audit import record
from accounts.models import NAME_LENGTH, User
from accounts.roles import Role
from vision.errors import BadInput


def administrators() -> QuerySet[User]:
    """Those who can sign in today: an invitation that is never taken up would leave nobody in charge."""
    return User.objects.with_role(Role.ADMIN).exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX)


def needs_administrator() -> bool:
    return not administrators().exists()


def free_username(text: str) -> str:
    username = User.normalize_username(text)
    if not username or not username.isprintable() or len(username) > NAME_LENGTH:
        raise BadInput(f"A sign-in name has 1 to {NAME_LENGTH} characters, all of them visible.")
    if User.objects.filter(username=username).exists():
        raise BadInput(f"The sign-in name “{username}” is taken.")
    return username


@transaction.atomic
def add_person(username: str, roles: Collection[str], name: str = "", *, by: User | None) -> User:
    """The person has no password until they open a link."""
    person = User.objects.create_user(free_username(username), name=name, roles=_in_order(roles))
    record(by, "added person", person, username=person.username, roles=person.roles)
    return person


@transaction.atomic
def change_person(
    person: User, *, by: User | None, name: str | None = None, roles: Collection[str] | None = None
) -> None:
    person.refresh_from_db()
    if name is not None and name != person.name:
        record(by, "renamed person", person, name=name)
        person.name = name
    if roles is not None and set(roles) != set(person.roles):
        if Role.ADMIN not in roles:
            _step_down(person)
        record(by, "changed roles", person, before=person.roles, after=_in_order(roles))
        person.roles = _in_order(roles)
    person.save(update_fields=["name", "roles"])


@transaction.atomic
def set_active(person: User, active: bool, *, by: User | None) -> None:
    """Deactivation ends every way in for good, so someone who comes back needs a new link."""
    person.refresh_from_db()
    if active == person.is_active:
        return
    if not active:
        _step_down(person)
        # Sessions are signed with the password's hash, so this ends them all.
        person.set_unusable_password()
        person.tokens.all().delete()
        person.links.all().delete()
    person.is_active = active
    person.save(update_fields=["is_active", "password"])
    record(by, "reactivated person" if active else "deactivated person", person)


def set_password(person: User, password: str) -> None:
    """Also ends the person's sessions, and any link that would set another password."""
    person.set_password(password)
    with transaction.atomic():
        if not User.objects.filter(pk=person.pk, is_active=True).update(password=person.password):
            raise BadInput("This account has been deactivated.")
        person.links.all().delete()
        record(person, "set password", person)


def _step_down(person: User) -> None:
    if list(administrators().select_for_update()) == [person]:
        raise BadInput(
            f"{person} is the only administrator who can sign in. Give someone else that role first."
        )
    # A former administrator could otherwise come back through a link that they had kept.
    person.issued_links.all().delete()


def _in_order(roles: Collection[str]) -> list[str]:
    return [role for role in Role.values if role in roles]
