import pytest
from django.core.management import call_command
from django.test import Client
from django.urls import include, path

from accounts.guards import public
from portal.templatetags.portal import duration
from portal.urls import handler500  # noqa: F401
from vision.errors import BadInput


def test_the_api_description_is_valid_and_has_no_warning(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    assert "Roles: Administrator." in (tmp_path / "schema.yaml").read_text()


def test_models_match_their_migrations_and_the_system_checks_pass(db):
    call_command("makemigrations", "--check", "--dry-run", verbosity=0)
    call_command("check", "--fail-level", "WARNING")


def test_pages_allow_no_inline_or_outside_code(client, db):
    policy = client.get("/sign-in/")["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy


@pytest.mark.parametrize(
    ("role", "labels"),
    [
        ("annotator", ["Home", "Label", "Jobs", "API"]),
        (
            "manager",
            [
                "Home",
                "Timeline",
                "Incidents",
                "Review",
                "Captions",
                "Reports",
                "Alerts",
                "Cameras",
                "Upload",
                "Jobs",
                "API",
            ],
        ),
        ("admin", ["Home", "Alerts", "Cameras", "Jobs", "People", "Audit log", "API"]),
    ],
)
def test_the_navigation_shows_what_the_role_may_open(client_as, role, labels):
    assert [link["label"] for link in client_as(role).get("/").context["links"]] == labels


def raising(error):
    @public
    def view(request):
        raise error

    return view


urlpatterns = [
    path("broken/", raising(RuntimeError("a private detail"))),
    path("refused/", raising(BadInput("The line has no length."))),
    path("", include("portal.urls")),
]


@pytest.mark.urls(__name__)
def test_errors_in_a_page(client):
    client.raise_request_exception = False
    broken, refused = client.get("/broken/"), client.get("/refused/")
    assert (broken.status_code, refused.status_code) == (500, 400)
    assert "Something went wrong" in broken.text
    assert "a private detail" not in broken.text
    assert "The line has no length." in refused.text


def test_error_pages_say_what_to_do(client_as):
    annotator = client_as("annotator")
    assert "An administrator can give you" in annotator.get("/people/").text
    assert "Page not found" in annotator.get("/nowhere/").text
    assert "nothing at this address" in annotator.get("/api/nowhere/").json()["detail"]
    assert "reload the page" in Client(enforce_csrf_checks=True).post("/sign-in/").text


@pytest.mark.parametrize(
    "body", ["{", "[]", "[" * 100_000, '{"name": "\\ud800"}', '{"name": "\\u0000"}'], ids=len
)
def test_malformed_json_is_a_400(client_as, body):
    assert client_as("ml").post("/api/me/tokens/", body, content_type="application/json").status_code == 400


def test_json_past_the_limit_is_refused(client_as):
    refusal = client_as("ml").post("/api/me/tokens/", {"name": "x" * 2**24}, format="json")
    assert (refusal.status_code, refusal.json()) == (400, {"detail": "The request is too large."})


@pytest.mark.parametrize(
    ("seconds", "text"), [(0.2, "0 s"), (59.7, "1 min"), (61, "1 min 1 s"), (7290, "2 h 1 min"), (None, "")]
)
def test_duration(seconds, text):
    assert duration(seconds) == text
