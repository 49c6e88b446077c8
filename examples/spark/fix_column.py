"""Fixes a column of JSON Lines: fix_column.py HOST:PORT COLUMN INPUT OUTPUT

Each partition is one stream. A stream that breaks fails its task, and Spark then runs
the whole task again, so no row is lost or written twice.
"""

import sys
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

import grpc
from pyspark.sql import Row, SparkSession
from pyspark.sql.types import StringType, StructField, StructType
from spelld.v1.speller_pb2_grpc import SpellerServiceStub
from spelld.v1.text_pb2 import FixStreamRequest

address, column, source, destination = sys.argv[1:]


def fix_partition(rows: Iterable[Row]) -> Iterator[dict[str, Any]]:
    # Replies come in order, and flow control bounds how many rows wait here.
    waiting: deque[dict[str, Any]] = deque()

    def requests() -> Iterator[FixStreamRequest]:
        for row in rows:
            waiting.append(row.asDict())
            yield FixStreamRequest(text=row[column] or "")

    options = [("grpc.max_receive_message_length", -1)]
    with grpc.insecure_channel(address, options) as channel:
        for reply in SpellerServiceStub(channel).FixStream(requests()):
            row = waiting.popleft()
            if reply.edits:
                row[column] = reply.text
            yield row | {"spelld_error": reply.error.message or None}


spark = SparkSession.builder.appName("spelld").getOrCreate()
table = spark.read.json(source, mode="FAILFAST")
if (column, "string") not in table.dtypes:
    sys.exit(f"{source} has no column of strings named {column}")

schema = StructType([*table.schema, StructField("spelld_error", StringType())])
fixed = spark.createDataFrame(table.rdd.mapPartitions(fix_partition), schema)
fixed.write.json(destination, ignoreNullFields=False)
spark.stop()
