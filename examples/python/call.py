"""Asks spelld about one word: call.py HOST:PORT WORD"""

import sys

import grpc
from spelld.v1.correction_pb2 import CorrectRequest, Options
from spelld.v1.speller_pb2_grpc import SpellerServiceStub

address, word = sys.argv[1:]
request = CorrectRequest(word=word, options=Options(limit=3))

with grpc.insecure_channel(address) as channel:
    try:
        reply = SpellerServiceStub(channel).Correct(request, timeout=5)
    except grpc.RpcError as error:
        sys.exit(f"{error.code().name}: {error.details()}")

if reply.known:
    print(f"{word} is known")
for suggestion in reply.suggestions:
    print(f"{suggestion.word}\t{suggestion.confidence:.2f}")
