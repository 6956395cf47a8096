"""Getting DistilBERT's files, and what is said when they cannot be had."""

import os
import re
import subprocess
import sys
import time
from hashlib import sha1
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import repeat
from pathlib import Path
from threading import Thread

import huggingface_hub
import numpy as np
import pytest
from huggingface_hub import constants
from safetensors.numpy import save_file
from tokenizers import Tokenizer

from tests.language.weights import require_weights
from utils import language
from utils.language import WeightsUnavailable, masked, weights


class Hub(BaseHTTPRequestHandler):
    """Stands in for Hugging Face. It answers with the statuses in `faults`, and then serves."""

    def do_HEAD(self):
        self.send_response(next(self.server.faults, 200))
        self.send_header("X-Repo-Commit", weights.REVISION)
        self.send_header("ETag", sha1(self.path.encode()).hexdigest())
        self.send_header("Content-Length", "5")
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(b"whole")

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """The real library, with an empty cache, a server on this computer, and no pauses."""
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.faults, address = iter([]), f"http://127.0.0.1:{server.server_port}"
        settings = {
            "ENDPOINT": address,
            "HUGGINGFACE_CO_URL_TEMPLATE": address + "/{repo_id}/resolve/{revision}/{filename}",
            "HF_HUB_CACHE": str(tmp_path / "cache"),
            "HF_HUB_OFFLINE": False,
            "HF_HUB_DISABLE_IMPLICIT_TOKEN": True,
            "HF_HUB_DISABLE_TELEMETRY": True,
        }
        for name, value in settings.items():
            monkeypatch.setattr(constants, name, value)
        monkeypatch.delenv(weights.VARIABLE, raising=False)
        monkeypatch.setattr(time, "sleep", lambda _: None)
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def refuse(*_, **__):
    raise ConnectionError("the line is down")


def test_told_to_stay_offline_there_is_one_message_and_it_says_how_to_use_a_folder(tmp_path):
    code = (
        "import sys; from utils import language\n"
        "assert not {'huggingface_hub', 'safetensors', 'tokenizers'} & set(sys.modules)\n"
        "try: language.load_masked_model()\n"
        "except OSError as error: print(error)"
    )
    settings = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path), weights.VARIABLE: ""}
    run = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | settings, capture_output=True, text=True
    )
    assert run.stderr == ""
    assert run.stdout.startswith("DistilBERT is not on this computer yet")
    cure = 'model = language.load_masked_model("path'
    for part in ("HF_HUB_OFFLINE", "268 MB", weights.REVISION, cure, weights.VARIABLE):
        assert part in run.stdout


def test_without_the_weights_a_test_skips_or_if_they_are_required_fails(hub, monkeypatch):
    hub.faults = repeat(403)
    for required, outcome in [("", pytest.skip.Exception), ("1", pytest.fail.Exception)]:
        monkeypatch.setenv("POTTS_REQUIRE_WEIGHTS", required)
        with pytest.raises(outcome, match="not on this computer yet"):
            require_weights()


def test_a_busy_hub_is_asked_again_and_the_progress_is_plain_text(hub, capsys):
    hub.faults = iter([429, 429, 503])
    assert (language.weights_folder() / weights.PARAMETERS).read_bytes() == b"whole"
    assert "model.safetensors: 100%" in capsys.readouterr().out


def test_where_no_link_can_be_made_as_on_windows_the_download_gives_no_warning(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_SYMLINKS_WARNING", False)
    monkeypatch.setattr(os, "symlink", refuse)
    file = language.weights_folder() / weights.PARAMETERS  # here a warning is an error
    assert file.read_bytes() == b"whole" and not file.is_symlink()


def test_asking_whether_the_weights_can_be_had_fetches_nothing(hub, tmp_path):
    hub.faults = iter([429])
    assert language.weights_problem() == ""
    assert not list(tmp_path.rglob(weights.TOKENIZER))


@pytest.mark.parametrize(
    ("status", "cause"),
    [(429, "too many requests"), (503, r"fault of its own \(HTTP 503"), (403, "refused.*403")],
)
def test_a_hub_that_will_not_serve_is_not_blamed_on_the_connection(hub, status, cause):
    hub.faults = repeat(status)
    with pytest.raises(WeightsUnavailable, match=cause) as caught:
        language.load_masked_model()
    assert "connection" not in caught.value.cause
    assert language.weights_problem() == caught.value.cause


def test_a_connection_that_is_dropped_is_named(hub, monkeypatch):
    monkeypatch.setattr(Hub, "do_HEAD", lambda _: None)
    with pytest.raises(WeightsUnavailable, match=r"Check the connection.*disconnected"):
        language.load_masked_model()


def test_a_cache_that_cannot_be_written_is_named(hub, tmp_path):
    (tmp_path / "cache").write_text("a file, where the folder should be", encoding="utf-8")
    with pytest.raises(WeightsUnavailable, match=r"could not be saved.*cache"):
        language.load_masked_model()


def test_deleting_the_damaged_file_that_is_named_brings_a_fresh_one(hub):
    file = language.weights_folder() / weights.TOKENIZER
    file.write_bytes(b"wh")
    with pytest.raises(WeightsUnavailable) as caught:
        language.load_masked_model()
    Path(re.fullmatch(r"(.*) is damaged or cut short. Delete .*", caught.value.cause)[1]).unlink()
    language.weights_folder()
    assert file.read_bytes() == b"whole"


def test_once_the_files_are_on_disk_the_hub_is_never_asked(bert, monkeypatch):
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)
    assert language.load_masked_model() is bert


def test_a_folder_may_be_named_in_the_call_or_in_the_variable(bert, monkeypatch, tmp_path):
    folder = language.weights_folder()
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", refuse)
    monkeypatch.setenv(weights.VARIABLE, str(folder))
    assert language.load_masked_model() is bert
    monkeypatch.setenv(weights.VARIABLE, str(tmp_path))
    assert language.load_masked_model(str(folder)) is bert  # the call wins


def test_a_folder_that_will_not_do_is_told_what_it_lacks(bert, tmp_path):
    def refused(folder, message):
        with pytest.raises(WeightsUnavailable, match=message):
            language.load_masked_model(folder)

    refused(tmp_path / "absent", "There is no folder")
    refused(tmp_path, "lacks tokenizer.json and model.safetensors")
    (tmp_path / weights.PARAMETERS).write_bytes(b"cut short")
    (tmp_path / weights.TOKENIZER).write_text("<!doctype html>", encoding="utf-8")
    refused(tmp_path, "tokenizer.json is damaged")
    bert.tokenizer.save(str(tmp_path / weights.TOKENIZER))
    refused(tmp_path, "model.safetensors is damaged")
    save_file({"other": np.zeros(3)}, tmp_path / weights.PARAMETERS)
    refused(tmp_path, "another model")
    (tmp_path / weights.PARAMETERS).unlink()
    (tmp_path / weights.PARAMETERS).mkdir()  # unlike a lack of permission, this stops root too
    refused(tmp_path, "model.safetensors cannot be opened: (Is a directory|Permission denied)")


def test_a_tokenizer_saved_with_padding_and_truncation_reads_the_same(bert, monkeypatch, tmp_path):
    saved = Tokenizer.from_str(bert.tokenizer.to_str())
    saved.enable_padding(length=16)
    saved.enable_truncation(2)
    monkeypatch.setattr(masked, "read_files", lambda _: (saved, bert.weights))
    for name in weights.FILES:
        (tmp_path / name).touch()
    text = "The keys to the cabinet _ here."
    assert language.load_masked_model(tmp_path).tokens(text).tolist() == bert.tokens(text).tolist()
