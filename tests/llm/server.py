"""A local stand-in for an LLM provider, which speaks Messages and Chat Completions on loopback.

with LlmServer(lambda prompt: '{"ramo": "direito_civil"}', latency=2, requests_per_minute=200) as server:
    subprocess.run(command, env=os.environ | server.environment("minimax"))
"""

import json
import math
import threading
import time
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-local-0123456789abcdef"


@dataclass(frozen=True)
class Reply:
    """A `body` (JSON or bytes) is sent as it is. With none, the other fields make one for the protocol."""

    status: int = 200
    headers: dict = field(default_factory=dict)
    body: object = None
    text: str = ""
    thinking: str | None = None
    cut_off: bool = False
    refusal: bool = False
    # Input and output tokens. True counts four characters a token, and None leaves the usage out.
    usage: tuple | bool | None = True
    hang_up: bool = False
    # Further fields of the body, which replace those made.
    fields: dict = field(default_factory=dict)


def error(status, message="error", code=None, headers=None):
    body = {"type": "error", "error": {"type": "api_error", "message": message, "code": code}}
    return Reply(status, headers or {}, body)


@dataclass
class Request:
    path: str
    headers: dict
    body: dict
    prompt: str
    arrived: float
    status: int | None = None
    usage: tuple = (0, 0)


class LlmServer:
    """`reply` takes the prompt and gives a text or a Reply. It, and each option, can be set at any time.

    The rate limit is counted over a sliding `window` of seconds. With `keep_text` off, requests are recorded
    without their prompt, headers and body, which suits a large run.
    """

    def __init__(
        self, reply=lambda prompt: "{}", latency=0, requests_per_minute=None, window=60, keep_text=True
    ):
        self.reply = reply
        self.latency = latency
        self.requests_per_minute = requests_per_minute
        self.window = window
        self.keep_text = keep_text
        self.requests = []
        self.most_at_once = 0
        self._at_once = 0
        self._admitted = deque()
        self._lock = threading.Lock()
        self._http = _Http(("127.0.0.1", 0), _Handler)
        self._http.llm = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    @property
    def prompts(self):
        return [request.prompt for request in self.requests]

    @property
    def refused(self):
        return sum(request.status == 429 for request in self.requests)

    def environment(self, provider="minimax"):
        """Points the provider here, and tells Lastro this server's rate limit."""
        rate = {"LASTRO_LLM_REQUESTS_PER_MINUTE": str(self.requests_per_minute or 600_000)}
        if provider == "compatible":
            return rate | {"LASTRO_LLM_BASE_URL": f"{self.url}/v1"}
        path = {"minimax": "/anthropic", "anthropic": "", "openai": "/v1", "groq": "/openai/v1"}[provider]
        return rate | {f"{provider.upper()}_API_KEY": KEY, f"{provider.upper()}_BASE_URL": self.url + path}

    def answer(self, path, headers, body):
        prompt = "\n\n".join(message["content"] for message in body["messages"])
        kept = (headers, body, prompt) if self.keep_text else ({}, {}, "")
        with self._lock:
            request = Request(path, *kept, arrived=time.monotonic())
            self.requests.append(request)
            wait = self._wait(request.arrived)
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        try:
            if wait:
                reply = error(429, "rate limit", headers={"Retry-After": str(math.ceil(wait))})
            else:
                reply = self.reply(prompt)
                time.sleep(self.latency)
        finally:
            with self._lock:
                self._at_once -= 1
        reply = Reply(text=reply) if isinstance(reply, str) else reply
        request.status = reply.status
        if reply.body is not None or reply.status != 200:
            return reply, reply.body or {}
        usage = (len(prompt) // 4 + 1, len(reply.text) // 4 + 1) if reply.usage is True else reply.usage
        request.usage = usage or (0, 0)
        shape = _message if path.endswith("/messages") else _completion
        echoed = {name: body[name] for name in ("model", "service_tier") if name in body}
        return reply, {"id": "reply", **echoed, **shape(reply, usage), **reply.fields}

    def _wait(self, now):
        if not self.requests_per_minute:
            return 0
        while self._admitted and self._admitted[0] <= now - self.window:
            self._admitted.popleft()
        if len(self._admitted) >= self.requests_per_minute * self.window / 60:
            return self._admitted[0] + self.window - now
        self._admitted.append(now)
        return 0


def _message(reply, usage):
    thinking = [{"type": "thinking", "thinking": reply.thinking, "signature": ""}] if reply.thinking else []
    return {
        "type": "message",
        "role": "assistant",
        "content": [*thinking, {"type": "text", "text": reply.text}],
        "stop_reason": "max_tokens" if reply.cut_off else "refusal" if reply.refusal else "end_turn",
        **({"usage": {"input_tokens": usage[0], "output_tokens": usage[1]}} if usage else {}),
    }


def _completion(reply, usage):
    message = {
        "role": "assistant",
        "content": None if reply.refusal else reply.text,
        "refusal": "I cannot help with that." if reply.refusal else None,
        "reasoning": reply.thinking,
    }
    return {
        "object": "chat.completion",
        "choices": [{"index": 0, "message": message, "finish_reason": "length" if reply.cut_off else "stop"}],
        **({"usage": {"prompt_tokens": usage[0], "completion_tokens": usage[1]}} if usage else {}),
    }


class _Http(ThreadingHTTPServer):
    request_queue_size = 256


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        try:
            super().handle()
        except ConnectionError:  # tests kill their clients
            self.close_connection = True

    def do_POST(self):
        length = int(self.headers["Content-Length"])
        if len(sent := self.rfile.read(length)) < length:
            raise ConnectionError
        if self.path.endswith(("/v1/messages", "/v1/chat/completions", "/v1/embeddings")):
            headers = {name.lower(): value for name, value in self.headers.items()}
            reply, body = self.server.llm.answer(self.path, headers, json.loads(sent))
        else:
            reply, body = Reply(404), b"no such path"
        if reply.hang_up:
            raise ConnectionError
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(reply.status)
        for name, value in {"Content-Type": "application/json", **reply.headers}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass
