"""No library reports on its user."""

import os
import socket
import subprocess
import sys

import pytest
from huggingface_hub import constants

from topiclens.encoder import open_encoder

ENCODING = """
from topiclens.encoder import open_encoder
open_encoder("default").load()
open_encoder("default").vectors(["The battery lasts."])
from huggingface_hub import constants
assert constants.HF_HUB_DISABLE_TELEMETRY
"""


def test_encoding_makes_no_request_and_no_device_id(tmp_path):
    """onnxruntime would wait 12 seconds before its first report, but it stores its device id and its queue at once."""
    open_encoder("default").load()
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        environment = {
            "HOME": str(tmp_path),
            "HF_HUB_CACHE": constants.HF_HUB_CACHE,
            "HTTPS_PROXY": f"http://127.0.0.1:{proxy.getsockname()[1]}",
            "PYTHONPATH": os.pathsep.join(sys.path),
            "TOPICLENS_VECTORS": os.environ["TOPICLENS_VECTORS"],
        }
        subprocess.run([sys.executable, "-c", ENCODING], env=environment, check=True, timeout=120)
        proxy.setblocking(False)
        with pytest.raises(BlockingIOError):
            proxy.accept()
    assert list(tmp_path.rglob("*")) == []
