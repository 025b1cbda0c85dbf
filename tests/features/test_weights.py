"""Getting the weights, against a stand-in for the hub on this computer's loopback address."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import astuple
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from safetensors.numpy import save

from photosorter.features import weights

MODEL = save({"ramp": np.arange(6_000_000, dtype=np.float32)})
PINNED = weights.Weights("someone/model", "a" * 40, hashlib.sha256(MODEL).hexdigest(), len(MODEL))
# The hub's client reads its address on import, so each download has a process of its own.
READ = """
import json, sys
from pathlib import Path
from photosorter.errors import Cancelled
from photosorter.features import weights

pinned, home, cancel = json.loads(sys.argv[1])
told = {"progress": []}

def progress(done, total):
    told["progress"].append([done, total])
    if cancel and done:
        raise Cancelled

try:
    told["last"] = float(weights.read(weights.Weights(*pinned), Path(home), progress)["ramp"][-1])
except (Cancelled, weights.WeightsUnavailable) as error:
    told["error"] = f"{type(error).__name__}: {error}"
print(json.dumps(told | {"imported hub": "huggingface_hub" in sys.modules}))
"""


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append((self.path, self.headers))
        resumed = self.server.ranges and self.headers["Range"]
        self.body = self.server.body[int(resumed[6:-1]) if resumed else 0 :]
        self.send_response(206 if resumed else self.server.status)
        self.send_header("X-Repo-Commit", PINNED.revision)
        self.send_header("ETag", f'"{PINNED.sha256}"')
        self.send_header("Content-Length", str(len(self.body)))
        if resumed:
            self.send_header("Content-Range", f"bytes {resumed[6:]}{len(MODEL) - 1}/{len(MODEL)}")
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        try:
            self.wfile.write(self.body)
        except ConnectionError:
            self.close_connection = True

    def log_message(self, *_):
        """Quietly."""


class HubBehindSocks(Hub):
    """Greets as a SOCKS 5 proxy does, and then answers for the hub itself."""

    def handle(self):
        self.rfile.read(self.rfile.read(2)[1])
        self.wfile.write(b"\5\0")
        assert self.rfile.read(10)[:8] == b"\5\1\0\1" + bytes([127, 0, 0, 1])
        self.wfile.write(b"\5\0\0\1" + bytes(6))
        super().handle()


@contextmanager
def serving(handler):
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        server.status, server.body, server.requests, server.ranges = 200, MODEL, [], True
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()


@pytest.fixture
def hub():
    with serving(Hub) as server:
        yield server


@pytest.fixture
def home(tmp_path):
    return tmp_path / "models"


@pytest.fixture
def read(hub, home, tmp_path):
    def run(cancel=False, proxy=""):
        plain = (
            k for k in os.environ if not (k.startswith(("HF_", "SSL_")) or "_proxy" in k.lower())
        )
        environment = {name: os.environ[name] for name in plain} | {
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "HF_HOME": str(tmp_path / "hub"),
            "HF_TOKEN": "made-up-for-this-test",
            **({"all_proxy": proxy} if proxy else {"no_proxy": "127.0.0.1"}),
        }
        command = [sys.executable, "-c", READ, json.dumps([astuple(PINNED), str(home), cancel])]
        done = subprocess.run(command, env=environment, capture_output=True, timeout=120)
        assert done.stderr == b""
        return json.loads(done.stdout)

    return run


def kept(home):
    return [path for path in home.iterdir() if path.suffix != ".lock"]


def test_weights_are_downloaded_once_with_progress(read, hub, home):
    first = read()
    done, totals = np.array(first["progress"]).T
    assert first["last"] == 5_999_999
    assert done[0] == 0 < done[-2] < done[-1] == len(MODEL)
    assert (np.diff(done) >= 0).all() and (totals == len(MODEL)).all()
    assert kept(home) == [PINNED.path(home)]

    hub.requests.clear()
    assert read() == {"last": 5_999_999, "progress": [], "imported hub": False}
    assert hub.requests == []


def test_a_download_asks_for_the_pinned_file_and_tells_nothing_else(read, hub):
    read()
    assert {path for path, _ in hub.requests} == {
        f"/someone/model/resolve/{PINNED.revision}/model.safetensors"
    }
    for _, headers in hub.requests:
        assert "Authorization" not in headers
        assert "agent/" not in headers["User-Agent"]


@pytest.mark.parametrize("scheme", ["socks5", "socks"])
def test_a_download_goes_through_a_socks_proxy(read, hub, scheme):
    with serving(HubBehindSocks) as proxy:
        told = read(proxy=f"{scheme}://127.0.0.1:{proxy.server_port}/")
    assert told.get("last") == 5_999_999, told
    assert proxy.requests and not hub.requests


def test_a_file_with_the_wrong_checksum_is_not_kept(read, hub, home):
    hub.body = MODEL[:-1] + b"!"
    assert "wrong checksum" in read()["error"]
    assert kept(home) == []


@pytest.mark.parametrize("status", [403, 404])
def test_a_refusal_is_one_line_with_its_cause(read, hub, home, status):
    hub.status = status
    error = read()["error"]
    assert error.startswith("WeightsUnavailable: Could not download someone/model")
    assert str(status) in error and "\n" not in error
    assert kept(home) == []


@pytest.mark.parametrize("ranges", [True, False], ids=["resumed", "sent whole"])
def test_a_cancelled_download_stops_early_and_goes_on_from_there(read, hub, home, ranges):
    assert read(cancel=True)["error"].startswith("Cancelled")
    (partial,) = kept(home)
    held, hub.ranges = partial.stat().st_size, ranges
    assert 0 < held < 500_000 and not PINNED.path(home).exists()
    assert read()["last"] == 5_999_999
    assert hub.requests[-1][1]["Range"] == f"bytes={held}-"
    assert kept(home) == [PINNED.path(home)]


def test_two_programs_that_want_the_weights_download_them_once(read, hub):
    with ThreadPoolExecutor() as pool:
        assert [told["last"] for told in pool.map(read, [False, False])] == [5_999_999] * 2
    assert len(hub.requests) == 2  # one HEAD and one GET


def test_damaged_weights_are_downloaded_again(read, home):
    home.mkdir()
    PINNED.path(home).write_bytes(bytes(len(MODEL)))
    assert read()["last"] == 5_999_999


def test_weights_from_a_chosen_folder_need_no_internet(read, hub, home, tmp_path):
    chosen = tmp_path / "stick"
    (chosen / "inner").mkdir(parents=True)
    (chosen / "another.safetensors").write_bytes(b"something else")
    (chosen / "inner" / "renamed.safetensors").write_bytes(MODEL)
    weights.adopt(PINNED, chosen, home)
    assert read()["last"] == 5_999_999
    assert hub.requests == []
    assert (chosen / "inner" / "renamed.safetensors").read_bytes() == MODEL


def test_a_folder_without_the_weights_says_where_to_get_them(home, tmp_path):
    (tmp_path / "model.safetensors").write_bytes(MODEL[:-1] + b"!")
    with pytest.raises(weights.WeightsUnavailable, match=PINNED.address):
        weights.adopt(PINNED, tmp_path, home)
    assert not home.exists()


def test_telemetry_is_off_before_the_libraries_load_whatever_the_environment_says():
    script = """
import os, sys
import photosorter.features
assert not {"onnxruntime", "huggingface_hub"} & set(sys.modules)
assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
from huggingface_hub import constants
assert constants.HF_HUB_DISABLE_TELEMETRY
"""
    asked_for = {"ORT_DISABLE_TELEMETRY": "0", "HF_HUB_DISABLE_TELEMETRY": "0"}
    subprocess.run([sys.executable, "-c", script], env=os.environ | asked_for, check=True)
