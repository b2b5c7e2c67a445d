"""Tries URLs with every role, against a table that says who may use them.

A table maps a URL's name to {method: who}. `who` is roles separated by spaces, "everyone" or "public".
"""

from django.db import transaction
from django.urls import URLResolver, get_resolver, resolve, reverse
from rest_framework.test import APIClient

from accounts.roles import Role

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
ANONYMOUS = "anonymous"


def url_names(resolver=None, prefix=""):
    for pattern in (resolver or get_resolver()).url_patterns:
        if isinstance(pattern, URLResolver):
            yield from url_names(pattern, f"{prefix}{pattern.namespace}:" if pattern.namespace else prefix)
        else:
            yield f"{prefix}{pattern.name or pattern.pattern}"


def people_in(who):
    groups = {"everyone": Role.values, "public": [*Role.values, ANONYMOUS]}
    return set(groups[who]) if who in groups else {Role(name).value for name in who.split()}


def is_refusal(response):
    sent_to_sign_in = response.get("Location", "").startswith(reverse("accounts:sign_in") + "?next=")
    return response.status_code in (401, 403) or sent_to_sign_in


def faults_in(table, arguments, client_as):
    """Each answer that differs from the table, in words."""
    signed_in = {role: client_as(role).cookies.output(attrs=[], header="", sep=";") for role in Role.values}
    client = APIClient()
    for name, methods in table.items():
        url = reverse(name, kwargs=arguments.get(name))
        is_page = not hasattr(resolve(url).func, "cls")
        allowed_somehow = set().union(*map(people_in, methods.values()))
        for person, cookies in {**signed_in, ANONYMOUS: ""}.items():
            for method in METHODS:
                # A page answers a method that it does not expect as it would a GET.
                if is_page and method not in methods and person in allowed_somehow:
                    continue
                with transaction.atomic():
                    response = client.generic(method, url, HTTP_COOKIE=cookies)
                    transaction.set_rollback(True)
                refused = is_refusal(response) or response.status_code == 405
                allowed = person in people_in(methods.get(method, ""))
                if refused == allowed or response.status_code >= 500:
                    yield f"{method} {name} as {person}: {response.status_code}, but {allowed=}"
