"""Builds the engine for `pip install`, and puts it into the wheel as warpfold/engine."""

import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class EngineHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            raise RuntimeError("the engine is compiled, so install Warpfold without -e")
        self.prefix = tempfile.TemporaryDirectory()
        prefix = self.prefix.name
        if built := os.environ.get("WARPFOLD_BUILD"):
            command = ["cmake", "--install", built, "--prefix", prefix]
        else:
            command = [str(Path(self.root, "scripts/install")), "--engine", prefix]
        subprocess.run(command, check=True)
        for part in ("bin/warpfold", "lib/warpfold"):
            build_data["force_include"][str(Path(prefix, part))] = f"warpfold/engine/{part}"
        build_data["pure_python"] = False
        build_data["tag"] = f"py3-none-linux_{os.uname().machine}"
