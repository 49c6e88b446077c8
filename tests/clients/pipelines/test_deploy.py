"""Lints the deployment files, and runs the spelld command line of each.

No container engine, systemd or cluster takes part. The absolute paths move under a
folder of the test's, and the listeners to free ports on loopback.
"""

import json
import re
import secrets
import shlex
import subprocess

import grpc
import pytest
import yaml
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub
from programs import EXAMPLES, SPELLD, daemon, replace, wait_until
from spelld.v1.correction_pb2 import CorrectRequest, Options
from spelld.v1.speller_pb2_grpc import SpellerServiceStub

DOCKERFILE = EXAMPLES / "deploy/Dockerfile"
UNIT = EXAMPLES / "deploy/spelld.service"
MANIFEST = EXAMPLES / "deploy/kubernetes.yaml"
TOKEN = secrets.token_hex(32)


def line_after(start, path):
    joined = path.read_text().replace("\\\n", " ")
    return re.search(f"^{start}(.*)", joined, re.MULTILINE)[1]


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o600)
    path.write_text(text)


def daemon_under(root, arguments, **options):
    def move(argument):
        argument = re.sub(r"[\d.]+:\d+$", "127.0.0.1:0", argument)
        return re.sub(r"(?:^|(?<==))(?=/)", str(root), argument)

    return daemon(map(move, arguments), **options)


def best(channel, word, dictionary="shop", token=None):
    request = CorrectRequest(word=word, options=Options(dictionary=dictionary))
    metadata = [("authorization", f"Bearer {token}")] if token else []
    reply = SpellerServiceStub(channel).Correct(request, metadata=metadata)
    return reply.suggestions[0].word if reply.suggestions else None


def assert_needs_token(channel):
    with pytest.raises(grpc.RpcError) as refusal:
        best(channel, "teh", "en")
    assert refusal.value.code() == grpc.StatusCode.UNAUTHENTICATED


def test_the_dockerfile_passes_hadolint():
    subprocess.run(["hadolint", DOCKERFILE], check=True)


def test_the_manifest_fits_the_schema():
    validate = ["kubernetes-validate", "--strict", MANIFEST]
    result = subprocess.run(validate, capture_output=True, text=True, check=True)
    assert result.stdout.count(" passed for resource ") == 2


def test_systemd_accepts_the_unit(tmp_path):
    unit = tmp_path / UNIT.name
    unit.write_text(replace(UNIT.read_text(), {"/usr/local/bin/spelld": SPELLD}))
    verify = ["systemd-analyze", "verify", "--recursive-errors=no", unit]
    result = subprocess.run(verify, capture_output=True, text=True, check=True)
    assert UNIT.name not in result.stderr


def test_the_units_command_serves_the_stack(tmp_path):
    write(tmp_path / "etc/spelld/products.txt", "zorblax\n")
    _, *arguments = shlex.split(line_after("ExecStart=", UNIT))
    with (
        daemon_under(tmp_path, arguments) as spelld,
        grpc.insecure_channel(spelld.address) as channel,
    ):
        assert best(channel, "zorblx") == "zorblax"
        assert best(channel, "recieve") == "receive"


def make_secrets(folder):
    """Writes a token, a key and a certificate, and returns a client's trust in that."""
    write(folder / "token", TOKEN + "\n")
    subprocess.run(
        shlex.split(
            "openssl req -x509 -newkey rsa:2048 -nodes -keyout tls.key -out tls.crt"
            " -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1"
        ),
        cwd=folder,
        check=True,
    )
    return grpc.ssl_channel_credentials((folder / "tls.crt").read_bytes())


def test_the_images_command_needs_tls_and_the_token(tmp_path):
    trust = make_secrets(tmp_path / "run/secrets/spelld")
    with (
        daemon_under(tmp_path, json.loads(line_after("CMD", DOCKERFILE))) as spelld,
        grpc.secure_channel(spelld.address, trust) as channel,
    ):
        assert best(channel, "recieve", "en", TOKEN) == "receive"
        assert_needs_token(channel)


def project(volume, version, products):
    """Fills or updates a ConfigMap's volume as the kubelet does, by a swap of links."""
    write(volume / f"..{version}/products.txt", products)
    (volume / "..data_tmp").symlink_to(f"..{version}")
    (volume / "..data_tmp").rename(volume / "..data")
    if not (volume / "products.txt").exists():
        (volume / "products.txt").symlink_to("..data/products.txt")


def health_address(spelld):
    lines = (line for line in spelld.process.stderr if "health checks on" in line)
    return re.search(r"127\.0\.0\.1:\d+", next(lines))[0]


def test_the_pods_command_passes_its_probes_and_follows_its_volume(tmp_path):
    deployment, *_ = yaml.safe_load_all(MANIFEST.read_text())
    (container,) = deployment["spec"]["template"]["spec"]["containers"]
    mounts = {
        mount["name"]: tmp_path / mount["mountPath"].lstrip("/")
        for mount in container["volumeMounts"]
    }
    trust = make_secrets(mounts["secrets"])
    project(mounts["dictionaries"], 1, "zorblax\n")

    with (
        daemon_under(tmp_path, container["args"], stderr=subprocess.PIPE) as spelld,
        grpc.secure_channel(spelld.address, trust) as channel,
        grpc.insecure_channel(health_address(spelld)) as kubelet,
    ):
        for kind in ["startup", "readiness", "liveness"]:
            probe = container[f"{kind}Probe"]["grpc"]
            assert f"--health-listen=0.0.0.0:{probe['port']}" in container["args"]
            request = HealthCheckRequest(service=probe.get("service"))
            health = HealthStub(kubelet).Check(request)
            assert health.status == HealthCheckResponse.SERVING
        with pytest.raises(grpc.RpcError, match="UNIMPLEMENTED"):
            best(kubelet, "teh", token=TOKEN)
        assert_needs_token(channel)
        assert best(channel, "zorblx", token=TOKEN) == "zorblax"
        project(mounts["dictionaries"], 2, "zorblax\nquuxinator\n")
        wait_until(lambda: best(channel, "quuxinatr", token=TOKEN) == "quuxinator")
