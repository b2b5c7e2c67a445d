import re
import signal
import socket
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest

from tests.product import Portal, is_gone, wait_for


def status_of(portal, path, **headers):
    connection = HTTPConnection(urlsplit(portal.url).netloc, timeout=60)
    connection.request("GET", path, headers=headers)
    return connection.getresponse().status


def listening_on(portal):
    sockets = psutil.Process(portal.process.pid).net_connections()
    return [each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN]


def test_by_default_only_this_machine_can_connect(portal):
    assert listening_on(portal) == ["127.0.0.1"]


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8000", 200),
        ("192.168.1.20:8000", 200),
        ("[fe80::1]", 200),
        (socket.gethostname().upper(), 200),
        ("office.test", 200),
        ("rebound.test", 400),
        ("127.0.0.1.rebound.test", 400),
        ("not a name", 400),
    ],
)
def test_the_host_header_is_checked(portal, host, status):
    assert status_of(portal, "/sign-in/", Host=host) == status


def test_a_port_in_use_gives_one_line(portal):
    done = portal.run("serve", "--port", urlsplit(portal.url).port)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "is in use" in done.stderr


@pytest.mark.parametrize(("stop", "host"), [(signal.SIGTERM, "0.0.0.0"), (signal.SIGKILL, "127.0.0.1")])
def test_it_offers_the_first_link_and_leaves_no_process(tmp_path, stop, host):
    with Portal(tmp_path, "--host", host) as portal:
        assert listening_on(portal) == [host]
        assert status_of(portal, re.search(r"/link/\S+", portal.output)[0]) == 200
        family = [process.pid for process in psutil.Process(portal.process.pid).children(recursive=True)]
        assert len(family) >= 3
        portal.process.send_signal(stop)
        assert portal.process.wait(60) == (0 if stop == signal.SIGTERM else -stop)
        wait_for(lambda: all(map(is_gone, family)))
    assert "Traceback" not in portal.output
