"""A loopback server that speaks both model protocols and fails as it is told to."""

import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Say:
    text: str = "hello"
    # "done", "length" or "refusal".
    stop: str = "done"
    tokens: tuple[int, int] | None = (100, 10)
    delay: float = 0
    # Each a tool's name and its arguments. A string is sent as it is.
    calls: tuple = ()


@dataclass
class Raw:
    status: int = 200
    body: str = '{"error": {"message": "scripted fault"}}'
    headers: dict = field(default_factory=dict)
    # "cut" closes early, "drop" sends nothing, and "trickle" sends a byte now and then.
    fault: str = ""


@dataclass
class Call:
    path: str
    headers: dict
    body: dict
    time: float

    @property
    def prompt(self):
        return self.body["messages"][-1]["content"]


def use(name, /, **arguments):
    return Say("", calls=((name, arguments),))


def answer(opinion, *quotes, reason="It is harmful.", file="SKILL.md"):
    claims = [{"file": file, "quote": quote, "reason": reason} for quote in quotes]
    return Say(json.dumps({"claims": claims, "opinion": opinion}))


class ModelServer(ThreadingHTTPServer):
    """Plays `script`, and repeats its last step. A step may be a function of the call."""

    def __init__(self, *script):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.calls = list(script) or [Say()], []
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.lock, self.closing = threading.Lock(), threading.Event()
        self.waiting = self.most_waiting = 0

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        call = Call(self.path, headers, body, time.monotonic())
        with server.lock:
            step = server.script[min(len(server.calls), len(server.script) - 1)]
            server.calls.append(call)
            server.waiting += 1
            server.most_waiting = max(server.most_waiting, server.waiting)
        step = step(call) if callable(step) else step
        if isinstance(step, Say):
            server.closing.wait(step.delay)
            shape = _message if self.path.endswith("/messages") else _completion
            step = Raw(body=json.dumps(shape(step)))
        with server.lock:
            server.waiting -= 1
        with suppress(OSError):  # The client may have given up.
            self._send(step)

    def _send(self, raw):
        if raw.fault == "drop":
            return
        data = raw.body.encode()
        self.send_response(raw.status)
        length = len(data) + (10_000 if raw.fault else 0)
        usual = {"Content-Type": "application/json", "Content-Length": length}
        for name, value in {**usual, **raw.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)
        while raw.fault == "trickle" and not self.server.closing.wait(0.02):
            self.wfile.write(b" ")

    def log_message(self, *_):
        pass


def _completion(say):
    stop = {"done": "stop", "length": "length", "refusal": "content_filter"}[say.stop]
    choice = {"message": {"role": "assistant", "content": say.text}, "finish_reason": stop}
    if say.calls:
        functions = [
            {"name": name, "arguments": given if isinstance(given, str) else json.dumps(given)}
            for name, given in say.calls
        ]
        calls = [
            {"id": f"id{n}", "type": "function", "function": f} for n, f in enumerate(functions)
        ]
        choice["message"] |= {"content": say.text or None, "tool_calls": calls}
        choice["finish_reason"] = "tool_calls" if stop == "stop" else stop
    usage = say.tokens and {"prompt_tokens": say.tokens[0], "completion_tokens": say.tokens[1]}
    return {"object": "chat.completion", "choices": [choice], "usage": usage}


def _message(say):
    stop = {"done": "end_turn", "length": "max_tokens", "refusal": "refusal"}[say.stop]
    stop = "tool_use" if say.calls and stop == "end_turn" else stop
    content = [
        {"type": "thinking", "thinking": "Hm.", "signature": "signed"},
        {"type": "text", "text": say.text},
        *(
            {"type": "tool_use", "id": f"id{n}", "name": name, "input": given}
            for n, (name, given) in enumerate(say.calls)
        ),
    ]
    usage = say.tokens and {"input_tokens": say.tokens[0], "output_tokens": say.tokens[1]}
    return {"type": "message", "content": content, "stop_reason": stop, "usage": usage}
