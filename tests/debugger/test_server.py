"""Only the debugger's own page may drive it. Every request here goes to the test's own server."""

import http.client
import json
import os
import socket
from contextlib import closing
from urllib.parse import urlsplit

import pytest


def send(address, method="POST", body=None, **changes):
    url = urlsplit(address)
    own = {"Host": url.netloc, "Origin": f"http://{url.netloc}"}
    headers = {**own, "Authorization": f"Bearer {url.fragment}", **changes}
    connection = http.client.HTTPConnection(url.hostname, url.port, timeout=60)
    try:
        path = "/ask" if method == "POST" else "/"
        connection.request(method, path, body, {key: it for key, it in headers.items() if it})
        response = connection.getresponse()
        return response.status, response.read().decode()
    finally:
        connection.close()


def test_a_command_needs_the_token_the_host_and_the_origin(serve, counter, tmp_path):
    address = serve(counter)
    url = urlsplit(address)
    body = json.dumps({"do": "command", "text": "save agent written.soar"})
    other = f"other.test:{url.port}"
    for changes in (
        {"Authorization": None},
        {"Authorization": "Bearer é"},
        {"Authorization": f"Bearer {url.fragment[:-1]}"},
        {"Origin": None},
        {"Origin": "null"},
        {"Origin": f"http://127.0.0.1:{url.port + 1}"},
        {"Host": other, "Origin": f"http://{other}"},
    ):
        assert send(address, body=body, **changes)[0] == 403
    assert not (tmp_path / "written.soar").exists()
    assert send(address, body=body)[0] == 200
    assert (tmp_path / "written.soar").exists()

    assert url.hostname == "127.0.0.1"
    assert send(address, "GET", Host=other)[0] == 403
    assert url.fragment not in send(address, "GET")[1]
    assert [send(address, body=it)[0] for it in ("{", "[]", b"\xff")] == [400] * 3


def test_the_address_that_the_browser_is_started_with_works_once(counter, tmp_path, serve):
    browser = tmp_path / "browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > "{tmp_path}/opened"\n')
    browser.chmod(0o700)
    os.mkfifo(tmp_path / "opened")
    address = serve(counter, browser=browser)
    opened = (tmp_path / "opened").read_text().strip()
    assert urlsplit(address).fragment not in opened
    statuses = []
    for _ in range(2):
        with closing(http.client.HTTPConnection(urlsplit(address).netloc, timeout=60)) as link:
            link.request("GET", urlsplit(opened).path)
            response = link.getresponse()
            statuses.append((response.status, response.getheader("location")))
    assert statuses == [(303, address), (403, None)]


def test_a_port_that_is_taken_is_an_error(cli, counter):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = cli("debug", str(counter), "--no-browser", "--port", str(taken.getsockname()[1]))
    assert done.returncode == 1
    assert done.stderr.startswith("error: cannot listen on port")


@pytest.mark.parametrize("arguments", [["nothing.soar"], ["tabular", "--world", "nowhere"]])
def test_a_bad_agent_or_world_is_an_error_before_anything_is_served(cli, arguments):
    done = cli("debug", *arguments, "--no-browser")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("error: there is no")
