"""A loopback relay that fails in the ways a classroom network does."""

import contextlib
import socket
import socketserver
import threading
import time


class _Link(socketserver.BaseRequestHandler):
    def handle(self):
        network = self.server
        self.lost = network.silent
        network.links.append(self)
        with contextlib.suppress(OSError):
            request = self.request.recv(1 << 16)
            if network.down:
                return
            if b"upgrade: websocket" in request.lower():
                network.websocket_attempts += 1
                if network.blocks_websockets:
                    self.request.sendall(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n")
                    return
                time.sleep(network.websocket_delay)
            with socket.create_connection(("127.0.0.1", network.upstream_port)) as server:
                if not self.lost:
                    server.sendall(request)
                threading.Thread(
                    target=self.pass_on, args=(self.request, server), daemon=True
                ).start()
                self.pass_on(server, self.request)

    def pass_on(self, source, sink):
        with contextlib.suppress(OSError):
            while chunk := source.recv(1 << 14):
                if not self.lost:
                    time.sleep(len(chunk) / self.server.bytes_per_second)
                    sink.sendall(chunk)
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)


class Network(socketserver.ThreadingTCPServer):
    """Relays `url` to a port on loopback, inside a `with` block."""

    daemon_threads = True
    request_queue_size = 64
    down = silent = blocks_websockets = False
    websocket_delay = websocket_attempts = 0
    bytes_per_second = float("inf")

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), _Link)
        self.upstream_port = port
        self.port = self.server_address[1]
        self.url = f"http://127.0.0.1:{self.port}/"
        self.links = []
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def cut(self):
        """Both ends learn that their connections are gone."""
        self.down = True
        for link in self.links:
            with contextlib.suppress(OSError):
                link.request.shutdown(socket.SHUT_RDWR)

    def go_silent(self):
        """Connections carry nothing more, even after `restore`, and nobody is told."""
        self.silent = True
        for link in self.links:
            link.lost = True

    def restore(self):
        self.down = self.silent = self.blocks_websockets = False

    def __exit__(self, *_):
        self.shutdown()
        self.cut()
        self.server_close()
