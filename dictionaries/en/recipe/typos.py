"""Reads the misspellings of the `typos-dict` crate, at the version in `Cargo.lock`."""

import json
import re
import subprocess
from pathlib import Path

# Entries that have one correction.
ENTRY = re.compile(r'InsensitiveStr::\w+\("([^"]+)"\),\s*&\[\s*"([^"]+)",?\s*\]')


def read_typos(workspace: Path) -> list[tuple[str, str]]:
    """Gives each misspelling with its correction."""
    command = ["cargo", "metadata", "--locked", "--format-version=1"]
    packages = json.loads(subprocess.check_output(command, cwd=workspace))["packages"]
    (manifest,) = (p["manifest_path"] for p in packages if p["name"] == "typos-dict")
    source = Path(manifest).parent / "src/word_codegen.rs"
    return sorted(ENTRY.findall(source.read_text("utf-8")))
