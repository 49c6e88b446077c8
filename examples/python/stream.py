"""Fixes each line of standard input over one stream: stream.py HOST:PORT"""

import sys

import grpc
from spelld.v1.speller_pb2_grpc import SpellerServiceStub
from spelld.v1.text_pb2 import FixStreamRequest

(address,) = sys.argv[1:]
# grpcio sends these from a thread of its own, without waiting for replies.
requests = (
    FixStreamRequest(id=str(number), text=line)
    for number, line in enumerate(sys.stdin, start=1)
)
# A reply holds its whole record, which may pass the default limit of 4 MB.
options = [("grpc.max_receive_message_length", -1)]
status = 0

with grpc.insecure_channel(address, options) as channel:
    try:
        for reply in SpellerServiceStub(channel).FixStream(requests):
            if reply.HasField("error"):
                print(f"line {reply.id}: {reply.error.message}", file=sys.stderr)
                status = 1
            print(reply.text, end="", flush=True)
    except grpc.RpcError as error:
        sys.exit(f"{error.code().name}: {error.details()}")

sys.exit(status)
