"""The Spark job on two executors, held to `spelld fix`."""

import json
import os
import random
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
from programs import EXAMPLES, PATIENCE, SPELLD, STUBS, nginx, running, wait_until
from stall import Stall

PARTITIONS = 4
ROWS_EACH = 1500
# Late in its partition, so that a stalled stream has answered many records before it.
BAD_ID = 5000
PHRASES = [
    "we recieve teh parcel",
    "the delivry was late",
    "nothing is wrong here",
    "Ask in Varker Street",
    "see https://example.org/teh",
    "🌻 a beautifull gardn",
    "cafe\u0301 and naïve, definately",
    "日本語 и русский",
    'a "quoted"\ttab,\r\na new line and a \\',
    "nul \0 and \u2028 seperate",
]


@dataclass
class Table:
    folder: Path
    expected: list


def read_lines(data):
    return [json.loads(line) for line in data.splitlines()]


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    rng = random.Random(7)
    rows = [
        {"id": n, "comment": ". ".join(rng.sample(PHRASES, 3)), "shop": "teh shop"}
        for n in range(PARTITIONS * ROWS_EACH)
    ]
    for row in rng.sample(rows, 200):
        row["comment"] = rng.choice([None, "", " "])
    rows[BAD_ID]["comment"] = "teh " * (4 << 20) + "and too long"

    folder = tmp_path_factory.mktemp("table")
    lines = [json.dumps(row, ensure_ascii=False).encode() + b"\n" for row in rows]
    for part in range(PARTITIONS):
        (folder / f"{part}.jsonl").write_bytes(b"".join(lines[part::PARTITIONS]))

    fix = [SPELLD, "fix", "--jsonl", "comment"]
    fixed = subprocess.run(fix, input=b"".join(lines), capture_output=True, check=False)
    assert f"line {BAD_ID + 1}: ".encode() in fixed.stderr
    expected = read_lines(fixed.stdout)
    changed = sum(a != b for a, b in zip(rows, expected, strict=True))
    assert len(rows) / 2 < changed < len(rows)
    return Table(folder, expected)


@contextmanager
def job(address, table, folder):
    (folder / "events").mkdir()
    settings = {
        "spark.ui.enabled": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.log.level": "WARN",
        "spark.local.dir": folder,
        # No task starts before both executors have.
        "spark.cores.max": 2,
        "spark.scheduler.minRegisteredResourcesRatio": 1,
        "spark.scheduler.maxRegisteredResourcesWaitingTime": f"{PATIENCE}s",
        # Each file is a partition.
        "spark.sql.files.openCostInBytes": "128m",
        "spark.eventLog.enabled": "true",
        "spark.eventLog.dir": folder / "events",
        "spark.eventLog.compress": "false",
        "spark.eventLog.rolling.enabled": "false",
    }
    command = ["spark-submit", "--master", "local-cluster[2,1,1024]"]
    for name, value in settings.items():
        command += ["--conf", f"{name}={value}"]
    command += ["--py-files", STUBS, EXAMPLES / "spark/fix_column.py"]
    command += [address, "comment", table.folder, folder / "fixed"]
    environment = os.environ | {
        "SPARK_LOCAL_IP": "127.0.0.1",
        # The optimising compiler costs a short job more than it saves.
        "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
    }
    environment.pop("PYTHONPATH", None)
    with running(command, cwd=folder, env=environment) as process:
        yield process
        assert process.wait(PATIENCE) == 0


def fixing_tasks(folder):
    """Each attempt at a task of the last stage, as its executor and its success."""
    (log,) = (folder / "events").glob("app-*")
    events = read_lines(log.read_bytes())
    ends = [event for event in events if event["Event"] == "SparkListenerTaskEnd"]
    return [
        (end["Task Info"]["Executor ID"], not end["Task Info"]["Failed"])
        for end in ends
        if end["Stage ID"] == ends[-1]["Stage ID"]
    ]


def assert_same_as_spelld_fix(table, folder):
    parts = (folder / "fixed").glob("part-*")
    rows = [row for part in parts for row in read_lines(part.read_bytes())]
    rows.sort(key=lambda row: row["id"])
    errors = {row["id"]: row.pop("spelld_error") for row in rows}
    assert [id for id, error in errors.items() if error] == [BAD_ID]
    assert "16" in errors[BAD_ID]
    pairs = zip(rows, table.expected, strict=True)
    assert [row["id"] for row, expected in pairs if row != expected] == []


def test_the_job_equals_spelld_fix(spelld, table, tmp_path):
    with job(spelld.address, table, tmp_path):
        pass
    assert_same_as_spelld_fix(table, tmp_path)
    tasks = fixing_tasks(tmp_path)
    assert len(tasks) == PARTITIONS
    assert set(tasks) == {("0", True), ("1", True)}


def test_the_job_survives_sigterm_to_a_replica(spelld, other_spelld, table, tmp_path):
    stall = Stall(spelld.address)
    with nginx(tmp_path, stall.address, other_spelld.address) as proxy:
        with job(proxy.address, table, tmp_path) as spark:
            wait_until(lambda: stall.midway.is_set() or spark.poll() is not None)
            assert stall.midway.is_set()
            signalled = time.time()
            spelld.process.terminate()
            assert spelld.process.wait(PATIENCE) == 0
        calls = proxy.calls()

    assert_same_as_spelld_fix(table, tmp_path)
    (cut,) = [call for call in calls if call.replica == stall.address]
    assert cut.start < signalled < cut.end
    assert sum(call.replica == other_spelld.address for call in calls) == PARTITIONS
    outcomes = [succeeded for _, succeeded in fixing_tasks(tmp_path)]
    assert sorted(outcomes) == [False] + [True] * PARTITIONS
