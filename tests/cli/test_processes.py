"""What only a process of its own can show: imports, the network, and being killed."""

import json
import os
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from photosorter.features.networks.network import NETWORK
from photosorter.library.runtime import configuration
from tests.benchmarks import faults
from tests.conftest import MODELS
from tests.library.owner import run, save

# A socket is refused, as well as noted, so that even a failing test sends nothing. Asking for
# the computer's own name opens none, and `platform.system()` does that on Windows.
WATCHED = """
import contextlib, json, sys
sockets = []

def watch(event, details):
    if event.startswith("socket.") and event != "socket.gethostname":
        sockets.append(event)
        raise OSError("no network in this test")

sys.addaudithook(watch)
from photosorter import cli
for words in json.loads(sys.argv[1]):
    with contextlib.suppress(SystemExit):
        assert cli.run(words) == 0
print(json.dumps([sockets, list(sys.modules)]))
"""


def modules_after(*commands):
    """Fails if any of them opens a socket."""
    argv = [sys.executable, "-c", WATCHED, json.dumps(commands, default=str)]
    sockets, modules = json.loads(subprocess.check_output(argv).splitlines()[-1])
    assert sockets == []
    return set(modules)


def test_label_and_help_load_nothing_heavy(folder):
    answers = (["label", folder, how] for how in ("--none", "--favourite"))
    assert not modules_after(["--help"], ["--version"], *answers) & {"numpy", "PIL", "PySide6"}


def test_with_weights_from_a_folder_no_command_needs_qt_or_the_network(
    tmp_path, monkeypatch, network_ready
):
    monkeypatch.setenv("PHOTOSORTER_MODELS", str(tmp_path / "models"))
    folder = tmp_path / "photos"
    photos = [save(folder / f"{k}/{n}.jpg", k, n) for k in ("cat", "dog") for n in range(2)]
    run("label", photos[0], "--album", "Cats")
    loaded = modules_after(
        ["sort", folder, "--weights", MODELS],
        ["ask", folder],
        ["similar", photos[0], folder, "--reduce", "none"],
        ["export", folder, tmp_path / "out", "--zip"],
        ["evaluate", folder, "--clicks", "1"],
        ["restore"],
    )
    assert not loaded & {"PySide6", "huggingface_hub", "sklearn", "scipy"}
    assert NETWORK.weights.matches(NETWORK.weights.path(configuration.models_folder()))


class Refusing(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_error(404)

    do_GET = do_HEAD

    def log_message(self, *_):
        """Quietly."""


def test_without_weights_a_scan_says_why_and_what_to_do(folder, tmp_path):
    with HTTPServer(("127.0.0.1", 0), Refusing) as hub:
        thread = threading.Thread(target=hub.serve_forever, args=(0.01,))
        thread.start()
        env = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
        env |= {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HOME": str(tmp_path)}
        env |= {"PHOTOSORTER_MODELS": str(tmp_path / "models")}
        argv = [sys.executable, "-m", "photosorter", "scan", folder]
        done = subprocess.run(argv, env=env, capture_output=True, text=True)
        hub.shutdown()
        thread.join()
    (line,) = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (1, "")
    assert re.search("Could not download.*--weights.*--features codebook", line)


def test_without_the_visual_cpp_runtime_a_scan_says_where_to_get_it(folder, tmp_path):
    failure = "DLL load failed while importing onnxruntime_pybind11_state"
    (tmp_path / "onnxruntime.py").write_text(f"raise ImportError({failure!r})")
    script = "from photosorter.cli import main; main()"
    argv = [sys.executable, "-c", script, "scan", folder]
    done = subprocess.run(argv, cwd=tmp_path, capture_output=True, text=True)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1 and "vc_redist.x64.exe" in line


def test_kills_lose_no_answer_and_damage_no_file(tmp_path):
    assert faults.run(tmp_path, kills=3, seed=1) == {"label": 1, "scan": 1, "export": 1}


def test_the_documented_example_runs(folder, tmp_path, monkeypatch, network_ready):
    page = (Path(__file__).parents[2] / "docs/api.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    exec(re.search("```python\n(.*?)```", page, re.DOTALL)[1], {})
    copies = [path.name for path in tmp_path.glob("for friends/Cats/*.jpg")]
    assert len(copies) > 3
    assert all(name.startswith("cat") for name in copies)
