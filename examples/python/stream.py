"""Fixes each line of standard input over one stream: stream.py HOST:PORT"""

import sys
from collections.abc import Iterator

import grpc
from spelld.v1.speller_pb2_grpc import SpellerServiceStub
from spelld.v1.text_pb2 import FixStreamRequest

(address,) = sys.argv[1:]
undecodable: dict[str, bytes] = {}


def requests() -> Iterator[FixStreamRequest]:
    """grpcio sends these from a thread of its own, without waiting for replies."""
    for number, line in enumerate(sys.stdin.buffer, start=1):
        request = FixStreamRequest(id=str(number))
        try:
            request.text = line.decode()
        except UnicodeDecodeError:
            # An empty record keeps the line's place among the replies.
            undecodable[request.id] = line
        yield request


# A reply holds its whole record, which may pass the default limit of 4 MB.
options = [("grpc.max_receive_message_length", -1)]
status = 0

with grpc.insecure_channel(address, options) as channel:
    try:
        for reply in SpellerServiceStub(channel).FixStream(requests()):
            kept = undecodable.pop(reply.id, None)
            if problem := "not valid UTF-8" if kept else reply.error.message:
                print(f"line {reply.id}: {problem}", file=sys.stderr)
                status = 1
            sys.stdout.buffer.write(kept or reply.text.encode())
            sys.stdout.buffer.flush()
    except grpc.RpcError as error:
        sys.exit(f"{error.code().name}: {error.details()}")

sys.exit(status)
