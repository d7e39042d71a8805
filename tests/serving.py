"""A real `nimber serve` on a free port of loopback, for the tests of the server and of the page."""

import json
import re
import subprocess
from contextlib import contextmanager
from http.client import HTTPConnection

import psutil
from processes import PATIENCE, patiently, started


class Served:
    def __init__(self, process):
        self.process = process
        self.address, port = re.search(r"http://127\.0\.0\.1:(\d+)/", patiently(process.stdout.readline)).group(0, 1)
        self.port = int(port)

    def request(self, method, path, body=None, **headers):
        """The status, the headers and the body of the response."""
        connection = HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        try:
            connection.request(method, path, body, {"Content-Type": "application/json"} | headers)
            response = connection.getresponse()
            return response.status, response.headers, response.read()
        finally:
            connection.close()

    def ask(self, question, **fields):
        status, _, body = self.request("POST", f"/api/{question}", json.dumps(fields))
        assert status == 200
        return json.loads(body)

    def workers(self):
        return psutil.Process(self.process.pid).children(recursive=True)


@contextmanager
def serving(*options):
    with started(
        "-m", "nimber", "serve", "--port", 0, *options, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        try:
            yield Served(process)
        finally:
            process.terminate()
            errors = process.communicate(timeout=PATIENCE)[1]
    assert "Traceback" not in errors, errors
