"""The Panel session of one browser tab: a single invisible component that carries messages."""

from collections.abc import Callable
from typing import Any

import orjson
from bokeh.application.handlers import FunctionHandler
from bokeh.core.types import ID
from bokeh.document import Document
from bokeh.document.events import MessageSentEvent
from bokeh.protocol import Protocol
from bokeh.protocol.message import Message
from bokeh.server.tornado import BokehTornado
from bokeh.util.token import generate_session_id
from panel.custom import JSComponent
from panel.io.application import Application
from panel.models.esm import ESMEvent
from tornado.ioloop import IOLoop

FRAMES_PER_MESSAGE = 3

Frames = list[str | bytes]

_protocol = Protocol()


class Channel(JSComponent):
    """Never drawn: the page's script listens to its model."""

    _esm = "export function render() {}"


def _fill(document: Document) -> None:
    document.config.reconnect_session = False
    document.config.notifications = None
    Channel().server_doc(document, location=False)
    # Panel names stylesheets on its CDN, which a component that is never drawn has no use for.
    document.roots[0].update(stylesheets=[])


def start_panel(**settings: Any) -> BokehTornado:
    """Starts the Tornado application that holds the sessions, on the running event loop."""
    server = BokehTornado(
        Application(FunctionHandler(_fill)),
        keep_alive_milliseconds=0,
        check_unused_sessions_milliseconds=250,
        **settings,
    )
    server.initialize(IOLoop.current())
    server.start()
    return server


class Session:
    """Speaks Bokeh's protocol for one socket, and accepts only what the page sends.

    The session is made here, whatever token the browser offered. So no token expires, and any
    process or replica can take any socket.
    """

    def __init__(self, write: Callable[[Frames], None], on_text: Callable[[str], None]) -> None:
        self._write = write
        self._on_text = on_text
        self._frames: list[str] = []
        self._pulled = False

    async def open(self, server: BokehTornado) -> None:
        self._session = await server.applications["/"].create_session_if_needed(
            generate_session_id(signed=False)
        )
        self._session.block_expiration()
        self._send(_protocol.create("ACK"))

    def close(self) -> None:
        self._session.unblock_expiration()
        self._session.request_expiration()

    def receive(self, frame: str | bytes) -> None:
        """Raises ValueError for anything that the page would not send."""
        if not isinstance(frame, str):
            raise ValueError("binary frame")
        self._frames.append(frame)
        if len(self._frames) < FRAMES_PER_MESSAGE:
            return
        header, _, content = map(orjson.loads, self._frames)
        self._frames = []
        match header:
            case {"msgtype": "PATCH-DOC"} if self._pulled:
                self._on_text(_text_in(content))
            case {"msgtype": "SERVER-INFO-REQ", "msgid": str(request)}:
                self._send(_protocol.create("SERVER-INFO-REPLY", ID(request)))
            case {"msgtype": "PULL-DOC-REQ", "msgid": str(request)} if not self._pulled:
                self._pulled = True
                self._send(_protocol.create("PULL-DOC-REPLY", ID(request), self._session.document))
            case _:
                raise ValueError("unexpected message")

    def send(self, data: Any) -> None:
        """Any bytes in `data` travel as binary frames."""
        document = self._session.document
        event = MessageSentEvent(document, "bokeh_event", ESMEvent(document.roots[0], data))
        self._send(_protocol.create("PATCH-DOC", [event]))

    def _send(self, message: Message[Any]) -> None:
        frames: Frames = [message.header_json, message.metadata_json, message.content_json]
        for buffer in message.buffers:
            frames += [orjson.dumps(buffer.ref).decode(), buffer.to_bytes()]
        self._write(frames)


def _text_in(patch: Any) -> str:
    # Read by hand: Bokeh's own decoder would build any model that a client describes.
    match patch:
        case {
            "events": [
                {
                    "kind": "MessageSent",
                    "msg_data": {
                        "name": "data_event",
                        "values": {"entries": [["model", _], ["data", str(text)]]},
                    },
                }
            ]
        }:
            return text
    raise ValueError("not a message for the channel")
