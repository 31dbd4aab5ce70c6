import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

QUIET = ["background-networking", "component-update", "sync", "quic"]


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """The address of `springline serve`, started outside the checkout. A logged traceback fails."""
    folder = tmp_path_factory.mktemp("server")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [
        shutil.which("springline", path=Path(sys.executable).parent),
        "serve",
        f"--port={port}",
        "--sites=.",
    ]
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
    try:
        for _ in range(600):
            assert process.poll() is None, (folder / "log").read_text()
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}"
    finally:
        process.kill()
        process.wait()
    assert "Traceback" not in (folder / "log").read_text()


@pytest.fixture(scope="session")
def browser():
    path = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    if path is None and not os.environ.get("CI"):
        pytest.skip("Chromium is not on PATH. Install it, or name it in CHROMIUM.")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[f"--disable-{each}" for each in QUIET])


@pytest.fixture
def tabs(browser, server):
    """A browser window. No page in it may ask for anything from another address."""
    context = browser.new_context(base_url=server, viewport={"width": 1400, "height": 1600})
    outside = []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    context.route(lambda url: not url.startswith(server), refuse)
    yield context
    context.close()
    assert not outside


@pytest.fixture
def page(tabs):
    return tabs.new_page()
