import hashlib
import unicodedata
from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.utils import timezone

from accounts.roles import Role

NAME_LENGTH = 150


def digest_of(secret: str) -> str:
    """What is stored of a link or token. These are long and random, so a fast hash is enough."""
    return hashlib.sha256(secret.encode()).hexdigest()


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username=User.normalize_username(username or ""))

    def create_user(self, username: str, password: str | None = None, **fields: object) -> "User":
        user = self.model(username=User.normalize_username(username), **fields)
        user.set_password(password)
        user.save()
        return user

    def with_role(self, role: Role) -> models.QuerySet["User"]:
        # SQLite has no JSON containment, so this matches the quoted name in the list's text.
        return self.filter(is_active=True, roles__icontains=f'"{role.value}"')


class User(AbstractBaseUser):
    username = models.CharField("sign-in name", max_length=NAME_LENGTH, unique=True)
    name = models.CharField("full name", max_length=NAME_LENGTH, blank=True)
    roles = models.JSONField(default=list)
    is_active = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)

    USERNAME_FIELD = "username"
    objects: ClassVar[UserManager] = UserManager()

    class Meta:
        ordering = ["-is_active", "username"]

    def __str__(self) -> str:
        return self.name or self.username

    @classmethod
    def normalize_username(cls, username: str) -> str:
        return " ".join(unicodedata.normalize("NFKC", username).casefold().split())

    def has_role(self, *roles: Role) -> bool:
        """Whether this person holds any of the roles."""
        return self.is_active and any(role in self.roles for role in roles)

    @property
    def role_labels(self) -> list[str]:
        return [role.label for role in Role if role in self.roles]

    @property
    def status(self) -> str:
        if not self.is_active:
            return "deactivated"
        return "active" if self.has_usable_password() else "invited"


class Link(models.Model):
    """A single-use link that sets a person's password. With no person, it makes the first administrator."""

    digest = models.CharField(max_length=64, unique=True)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="links")
    issued_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="issued_links")
    expires_at = models.DateTimeField()


class Token(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)
    used_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name


class AuditQuerySet(models.QuerySet["AuditEntry"]):
    def matching(self, search: str) -> "AuditQuerySet":
        entries = self.select_related("user")
        for word in search[:200].split()[:10]:
            # SQLite ignores the case of ASCII letters only, so the usual spellings are each tried.
            spellings = {word, word.lower(), word.upper(), word.capitalize()}
            fields = ("action", "subject", "user__username", "user__name")
            tests = [(f"{field}__icontains", spelling) for field in fields for spelling in spellings]
            entries = entries.filter(models.Q(*tests, _connector=models.Q.OR))
        return entries


class AuditEntry(models.Model):
    """Who did what. The subject is kept as text, so that the entry outlives it."""

    at = models.DateTimeField(default=timezone.now)
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    action = models.CharField(max_length=60)
    subject = models.TextField()
    subject_key = models.CharField(max_length=100, blank=True, db_index=True)
    details = models.JSONField(default=dict, encoder=DjangoJSONEncoder)

    objects = AuditQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]

    def readable_details(self) -> list[tuple[str, str]]:
        return [
            (name.replace("_", " "), ", ".join(map(str, value)) if isinstance(value, list) else str(value))
            for name, value in self.details.items()
        ]
