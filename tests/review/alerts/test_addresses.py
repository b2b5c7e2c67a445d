"""These only read addresses. Nothing here connects."""

import pytest

from review.alerts.addresses import apprise_name, apprise_service, is_forbidden_host, webhook_name
from vision.errors import BadInput

SECRET = "s3cr3tt0k3nabcdef"


@pytest.mark.parametrize(
    "host",
    [
        "169.254.1.2",
        "0xa9fe0102",
        "2851995906",
        "[::ffff:169.254.1.2]",
        "fe80::1%eth0",
        "0.0.0.0",
        "Metadata.",
    ],
)
def test_forbidden_hosts_in_any_spelling(host):
    assert is_forbidden_host(host)


@pytest.mark.parametrize(
    "host", ["10.0.0.7", "127.0.0.1", "control.example", "[2001:db8::1]", "123456789", ""]
)
def test_an_office_network_is_allowed(host):
    assert not is_forbidden_host(host)


@pytest.mark.parametrize(
    ("name", "url", "shown"),
    [
        (
            webhook_name,
            f"HTTPS://user:{SECRET}@hooks.example:8443/{SECRET}?k={SECRET}",
            "https://hooks.example:8443/…",
        ),
        (apprise_name, f"mailtos://user:{SECRET}@mail.example", "E-Mail at mail.example"),
        (apprise_name, f"gotifys://push.example/{SECRET}", "Gotify at push.example"),
        (apprise_name, f"tgram://123456789:{SECRET}/42", "Telegram"),
        (apprise_name, f"ntfy://{SECRET}", "ntfy"),
        (apprise_name, f"pover://{SECRET}@{SECRET}", "Pushover"),
    ],
)
def test_an_address_is_named_without_its_secret(name, url, shown):
    assert name(url) == shown


@pytest.mark.parametrize(
    ("name", "url", "cause"),
    [
        (apprise_name, "syslog://", "acts on the server itself"),
        (apprise_name, "DBus://", "acts on the server itself"),
        (apprise_name, f"nosuch://{SECRET}", "cannot use this address"),
        (apprise_name, f"https://hooks.example/{SECRET}", "Signed webhook"),
        (apprise_name, f"json://a.example/{SECRET} syslog://", "one address"),
        (apprise_name, f"json://169.254.1.2/{SECRET}", "link-local"),
        (webhook_name, f"http://169.254.1.2/{SECRET}", "link-local"),
        (webhook_name, f"file:///{SECRET}", "starts with https://"),
        (webhook_name, f"http://hooks.example:{SECRET}/", "port"),
        (webhook_name, f"http://a.example/{SECRET * 200}", "at most"),
    ],
)
def test_a_refusal_gives_its_cause_and_no_secret(name, url, cause, caplog):
    with pytest.raises(BadInput, match=cause) as refusal:
        name(url)
    assert SECRET not in str(refusal.value) + caplog.text


def test_an_address_cannot_read_a_file_of_the_server(tmp_path):
    (template := tmp_path / "template.json").write_text("{}")
    service = apprise_service("workflows://flows.example/id/signature")
    assert not service.asset.path_filter.is_allowed(str(template))
