#!/usr/bin/env python3
"""Builds spelld and its plugins, packs them under `target/`, and prints the archive's path."""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
RUST_PLUGINS = ["damerau-levenshtein", "jaro-winkler", "keyboard"]
# Each keeps its path, so that the docs' links lead to it.
COPIED = [
    "README.md",
    "CHANGELOG.md",
    "LICENSE-MIT",
    "LICENSE-APACHE",
    "docs",
    "examples",
    "proto",
    "crates/plugin/include",
    "dictionaries/aliases/NOTICE",
    "dictionaries/code",
    "dictionaries/en/NOTICE",
    "dictionaries/en/README.md",
    "plugins/keyboard/src",
    "plugins/ocr",
    "tests/clients/browser/grpc-web-client.js",
]
LICENCE_FILES = ("licen", "copying", "copyright", "notice", "unlicense")


def run(*command: str | Path) -> str:
    return subprocess.check_output(command, cwd=ROOT, text=True)


def copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        shutil.copytree(source, target)
    else:
        shutil.copy(source, target)


def add_programs(built: Path, folder: Path) -> None:
    """The plugins go beside the binary, which is where it looks for them."""
    packages = ["spelld", *(f"spelld-metric-{name}" for name in RUST_PLUGINS)]
    run("cargo", "build", "--release", "--locked", *(f"-p{name}" for name in packages))
    copy(built / "spelld", folder / "spelld")
    for name in RUST_PLUGINS:
        library = f"libspelld_metric_{name.replace('-', '_')}.so"
        copy(built / library, folder / library)
    flags = ["-O2", "-shared", "-fPIC", "-Icrates/plugin/include"]
    ocr = folder / "libspelld_metric_ocr.so"
    run(os.environ.get("CC", "cc"), *flags, "plugins/ocr/ocr.c", "-o", ocr)


def add_licences(packages: list[dict[str, Any]], folder: Path) -> None:
    """Copies the terms of every crate that is linked in, and says where its source is."""
    tree = run("cargo", "tree", "-pspelld", "-enormal", "--prefix=none", "--locked")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    index = ["crate\tlicence\tsource\n"]
    for package in packages:
        name, version = package["name"], package["version"]
        if package["source"] and (name, f"v{version}") in linked:
            source = package["repository"] or f"cargo info {name}@{version}"
            index.append(f"{name} {version}\t{package['license']}\t{source}\n")
            for file in Path(package["manifest_path"]).parent.iterdir():
                if file.name.lower().startswith(LICENCE_FILES):
                    copy(file, folder / f"{name}-{version}" / file.name)
    (folder / "INDEX.tsv").write_text("".join(index), "utf-8")


def dead_links(folder: Path) -> list[str]:
    """The relative links in the folder's Markdown that lead to nothing."""
    return [
        f"{page.relative_to(folder)}: {link}"
        for page in sorted(folder.rglob("*.md"))
        for link in re.findall(r"\]\(([^):#]+)[)#]", page.read_text("utf-8"))
        if not (page.parent / link).exists()
    ]


def without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member


def main() -> None:
    host = run("rustc", "--print", "host-tuple").strip()
    arguments = ["--format-version=1", "--locked", f"--filter-platform={host}"]
    metadata = json.loads(run("cargo", "metadata", *arguments))
    packages, target = metadata["packages"], Path(metadata["target_directory"])
    version = next(each["version"] for each in packages if each["name"] == "spelld")
    name = f"spelld-{version}-{host}"
    archive = target / f"{name}.tar.gz"
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary) / name
        add_programs(target / "release", folder)
        for path in COPIED:
            copy(ROOT / path, folder / path)
        if dead := dead_links(folder):
            sys.exit("\n".join(["these links lead outside the archive:", *dead]))
        # After that check: others' licence files link to what is theirs.
        add_licences(packages, folder / "licenses/crates")
        with tarfile.open(archive, "w:gz") as file:
            file.add(folder, name, filter=without_owner)
    print(archive)


if __name__ == "__main__":
    main()
