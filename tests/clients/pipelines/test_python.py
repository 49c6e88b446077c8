"""The grpcio examples, alone and through nginx."""

import os
import subprocess
import sys
from subprocess import PIPE

import grpc
import pytest
from programs import EXAMPLES, PATIENCE, STUBS, nginx, running, wait_until
from spelld.v1.correction_pb2 import CorrectRequest
from spelld.v1.speller_pb2_grpc import SpellerServiceStub

AS_A_USER = {"env": os.environ | {"PYTHONPATH": STUBS}, "encoding": "utf-8"}


def command(example, *arguments):
    return [sys.executable, EXAMPLES / "python" / example, *arguments]


def run(example, *arguments, stdin=""):
    return subprocess.run(
        command(example, *arguments),
        input=stdin,
        capture_output=True,
        timeout=PATIENCE,
        check=False,
        errors="surrogateescape",
        **AS_A_USER,
    )


def test_a_call_gives_suggestions(spelld):
    lines = run("call.py", spelld.address, "recieve").stdout.splitlines()
    assert len(lines) == 3
    assert lines[0].startswith("receive\t")
    assert run("call.py", spelld.address, "hello").stdout == "hello is known\n"


def test_a_refused_call_says_why(spelld):
    result = run("call.py", spelld.address, "a" * 65)
    assert result.returncode == 1
    assert result.stderr.startswith("INVALID_ARGUMENT: ")
    assert "64" in result.stderr


def test_a_stream_keeps_every_record_in_order(spelld):
    text = "".join(f"{n} 🌻 we recieve it\n\n" for n in range(500)) + "no newline"
    result = run("stream.py", spelld.address, stdin=text)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout == text.replace("recieve", "receive")


def test_a_stream_goes_on_after_a_bad_record(spelld):
    too_long = "a " * (8 << 20) + "\n"
    result = run("stream.py", spelld.address, stdin=too_long + "we recieve it\n")
    assert result.returncode == 1
    assert result.stderr.startswith("line 1: ")
    assert result.stdout == too_long + "we receive it\n"


def test_a_stream_passes_on_a_line_that_is_not_utf8(spelld):
    result = run("stream.py", spelld.address, stdin="caf\udce9\nwe recieve it\n")
    assert (result.returncode, result.stderr) == (1, "line 1: not valid UTF-8\n")
    assert result.stdout == "caf\udce9\nwe receive it\n"


@pytest.mark.parametrize("stopped", [0, 1])
def test_nginx_sends_calls_to_the_replica_that_is_left(
    stopped, spelld, other_spelld, tmp_path
):
    replicas = [spelld, other_spelld]
    with (
        nginx(tmp_path, spelld.address, other_spelld.address) as proxy,
        grpc.insecure_channel(proxy.address) as channel,
    ):
        replicas[stopped].process.terminate()
        assert replicas[stopped].process.wait(PATIENCE) == 0
        for _ in range(4):
            reply = SpellerServiceStub(channel).Correct(CorrectRequest(word="teh"))
            assert reply.suggestions[0].word == "the"


def test_a_stream_through_nginx_may_finish_after_sigterm(spelld, tmp_path):
    def refuses_new_calls():
        with grpc.insecure_channel(spelld.address) as channel:
            call = SpellerServiceStub(channel).Correct.future(CorrectRequest(word="a"))
            return call.code() != grpc.StatusCode.OK

    with (
        nginx(tmp_path, spelld.address, spelld.address) as proxy,
        running(
            command("stream.py", proxy.address), stdin=PIPE, stdout=PIPE, **AS_A_USER
        ) as client,
    ):
        print("we recieve it", file=client.stdin, flush=True)
        assert client.stdout.readline() == "we receive it\n"
        spelld.process.terminate()
        wait_until(refuses_new_calls)
        assert client.communicate("teh end\n", PATIENCE)[0] == "the end\n"
        assert client.returncode == 0
        assert spelld.process.wait(PATIENCE) == 0
