"""Real servers and browsers for tests and benchmarks."""

import contextlib
import http.client
import json
import re
import shutil
import socket
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parent.parent
ES_LAB = (str(Path(sysconfig.get_path("scripts")) / "es-lab"),)
# The same command with small stand-ins for the pages and answers.
STAND_IN = (sys.executable, str(ROOT / "tests" / "stand_in.py"))


class Server:
    """An es-lab process on loopback. `url` ends in a slash. Use it in a `with` block."""

    def __init__(self, *options, port=0, command=ES_LAB, **popen):
        self._command = [*command, "--no-browser", *options]
        self._popen = popen
        self.port = port
        self.start()

    def start(self):
        """Returns once the server listens. After `stop`, it comes back on the same port."""
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            [*self._command, "--port", str(self.port)],
            stdout=subprocess.PIPE,
            stderr=self._log,
            text=True,
            **self._popen,
        )
        found = re.search(r"http://\S+:(\d+)/\S*", self.process.stdout.readline())
        if not found:
            raise RuntimeError(f"es-lab did not start:\n{self.log}")
        self.url, self.port = found[0], int(found[1])

    @property
    def log(self):
        self._log.seek(0)
        return self._log.read().decode()

    @property
    def workers(self):
        return psutil.Process(self.process.pid).children()

    @property
    def visitors(self):
        return json.loads(fetch(f"{self.url}healthz").body)["visitors"]

    def stop(self):
        self.process.terminate()
        self.process.wait(10)
        self.process.stdout.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
        self._log.close()


def fetch(url, method="GET", **headers):
    """The response as sent, with its `body`: nothing is followed or decompressed."""
    parts = urlsplit(url)
    with contextlib.closing(http.client.HTTPConnection(parts.netloc, timeout=30)) as connection:
        names = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request(method, url.partition(parts.netloc)[2], headers=names)
        response = connection.getresponse()
        response.body = response.read()
    return response


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(0.05)
    return result


def chromium_path():
    """The browser on PATH, or None for Playwright's own."""
    names = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
    return next(filter(None, map(shutil.which, names)), None)


@contextlib.contextmanager
def chromium(**options):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path(), **options)
        try:
            yield browser
        finally:
            browser.close()
