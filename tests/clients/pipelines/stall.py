"""Keeps a stream open for as long as a test needs, however fast its ends are."""

import select
import socket
import threading
from contextlib import suppress

# Far more than HTTP/2's own frames, and far less than a partition.
BYTES_BEFORE_STALL = 32 << 10


class Stall:
    """A relay for one connection, which passes on only the start of its requests.

    `midway` is set once the replica has answered many records, and cannot have had the
    rest. Later connections are refused, as they are by a replica that is stopping.
    """

    def __init__(self, replica):
        self.midway = threading.Event()
        listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{listener.getsockname()[1]}"
        threading.Thread(
            target=self.relay, args=(listener, replica), daemon=True
        ).start()

    def relay(self, listener, address):
        with listener:
            proxy, _ = listener.accept()
        with (
            proxy,
            socket.create_connection(address.split(":")) as replica,
            suppress(ConnectionError),
        ):
            allowance, answered = BYTES_BEFORE_STALL, 0
            while True:
                sources = [replica, proxy] if allowance else [replica]
                source = select.select(sources, [], [])[0][0]
                if not (data := source.recv(allowance or BYTES_BEFORE_STALL)):
                    return
                if source is proxy:
                    replica.sendall(data)
                    allowance -= len(data)
                else:
                    proxy.sendall(data)
                    answered += len(data)
                if not allowance and answered > BYTES_BEFORE_STALL / 2:
                    self.midway.set()
