"""An OpenAI-compatible embeddings endpoint on loopback. A text's vector is a bag of its words."""

import re
import zlib

from tests.llm.server import LlmServer, Reply, Request


class EmbeddingsServer(LlmServer):
    """`reply` takes a request's texts, and gives None to have them embedded. It answers in reverse order."""

    def __init__(self):
        super().__init__(reply=lambda texts: None)
        self.width = 48

    @property
    def embedded(self):
        return [text for request in self.requests if request.status == 200 for text in request.body["input"]]

    @property
    def seen(self):
        return "\n".join(self.prompts)

    def answer(self, path, headers, body):
        texts = body["input"]
        self.requests.append(request := Request(path, headers, body, "\n".join(texts), 0))
        if reply := self.reply(texts):
            return reply, reply.body or {}
        request.status = 200
        width = body.get("dimensions", self.width)
        data = [{"index": index, "embedding": _vector(text, width)} for index, text in enumerate(texts)]
        return Reply(), {"data": data[::-1], "usage": {"prompt_tokens": 1000 * len(texts)}}


def _vector(text, width):
    vector = [0.001] * width
    for word in re.findall(r"\w+", text.lower()):
        vector[zlib.crc32(word.encode()) % width] += 1
    return vector
