"""`kiai serve` as a process."""

import socket
import sys
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest

fetch = build_opener(ProxyHandler({})).open


@pytest.mark.skipif(sys.platform == "win32", reason="there is no SIGTERM")
def test_it_stops_cleanly_and_logs_no_link(serve, course):
    server = serve(course.folder)
    first = course.links()
    with pytest.raises(HTTPError, match="403") as refused:
        fetch(f"{server.address}staff/enter", f"link={first[0]}".encode())
    refused.value.close()
    server.terminate()
    log = server.said + server.stderr.read()
    assert (server.wait(), log.splitlines()[-1]) == (0, "Stopped.")
    assert not any(link.partition("#")[2] in log for link in [*first, course.staff_link()])
    assert not list(course.folder.glob("*.sqlite-*"))
    serve(course.folder)
    assert [x.partition("#")[2] for x in course.links()] == [x.partition("#")[2] for x in first]


def test_behind_a_proxy(serve, course):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    serve(course.folder, "--port", port, "--url", "https://ai.example.org/week9")
    link = course.links()[0]
    assert link.startswith("https://ai.example.org/week9/sheet/")
    with fetch(link.replace("https://ai.example.org", f"http://127.0.0.1:{port}")) as page:
        text = page.read().decode()
    assert 'src="/week9/static/door.js"' in text
    assert 'action="/week9/sheet/' in text


def test_a_course_at_the_root_of_its_address(serve, term):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    serve(term.home, "--port", port, "--url", "https://ai.example.org/")
    for path in ("/", "/week1/"):
        with fetch(f"http://127.0.0.1:{port}{path}") as page:
            assert f'href="{path}static/web.css"' in page.read().decode()


def test_what_cannot_be_served_gets_a_message(course, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in course.run("serve", "--port", taken.getsockname()[1], code=1).stderr
    assert "not an assignment" in course.run("serve", course.home, "--port", 0, code=1).stderr
    assert "no links yet" in course.run("serve", course.folder, "--replace-link", "staff", code=1).stderr
    assert "https://" in course.run("serve", "--url", "ai.example.org", code=2).stderr
    spec = course.home / "exam.toml"
    spec.write_text('[exam]\nversions = 1\n[[exercise]]\nid = "bellman"\n')
    course.run("sheet", spec, "--out", course.home / "exam", "--format", "txt")
    assert "is an exam" in course.run("serve", course.home / "exam", "--port", 0, code=1).stderr
    monkeypatch.setitem(sys.modules, "flask", None)
    assert "web extra" in course.run("serve", code=1).stderr
