"""Fetches the pinned source packages, checks them and unpacks them."""

import hashlib
import subprocess
import sys
import zipfile
from pathlib import Path


def unpack_debian(name: str, version: str, sha256: str, work: Path) -> Path:
    """Returns the folder, under `work`, that holds the Debian package's files."""
    folder = work / name
    package = _download(["apt-get", "download", f"{name}={version}"], sha256, folder)
    subprocess.run(["dpkg-deb", "--extract", package, folder], check=True)
    return folder


def unpack_wheel(name: str, version: str, sha256: str, work: Path) -> Path:
    """Returns the folder, under `work`, that holds the Python wheel's files."""
    folder = work / name
    command = [sys.executable, "-m", "pip", "download", f"{name}=={version}"]
    command += ["--quiet", "--no-deps", "--only-binary=:all:"]
    # Only data is read, so every machine can take the one wheel that is pinned.
    command += ["--platform=manylinux2014_x86_64", "--python-version=3.11"]
    with zipfile.ZipFile(_download(command, sha256, folder)) as wheel:
        wheel.extractall(folder)
    return folder


def _download(command: list[str], sha256: str, folder: Path) -> Path:
    folder.mkdir()
    subprocess.run(command, cwd=folder, check=True)
    (package,) = folder.iterdir()
    found = hashlib.sha256(package.read_bytes()).hexdigest()
    if found != sha256:
        raise ValueError(f"{package.name} has SHA-256 {found}, expected {sha256}")
    return package
