"""Does on the Library's pages what their scripts would, for one who has no browser."""

import signal
import subprocess
from types import SimpleNamespace
from urllib.parse import quote

from lastro.pipeline.review.upload_estimate import estimate_uploads
from tests.forks import Fork
from tests.web.visitors import Page, data_of, eventually

PORTUGUESE = {"Accept-Language": "pt-BR"}


class Forked(Fork):
    """The `subprocess.Popen` of a `lastro` command, less the seconds that a new interpreter takes."""

    def __init__(self, command, stdout, env=(), **_):
        super().__init__("lastro", *command[command.index("lastro") + 1 :], variables=dict(env))
        self._file = None if stdout == subprocess.PIPE else stdout

    def __exit__(self, *exception):
        if self._file:
            self._file.write(self.stdout.read())
        super().__exit__(*exception)

    def terminate(self):
        self.send_signal(signal.SIGTERM)


def start_quickly(monkeypatch, popen=Forked):
    """Forks the commands that the server starts, and estimates in this process."""
    quick = SimpleNamespace(Popen=popen, PIPE=subprocess.PIPE, DEVNULL=subprocess.DEVNULL)
    monkeypatch.setattr("lastro.web.local_runs.subprocess", quick)
    monkeypatch.setattr("lastro.web.outgoing.subprocess", quick)
    monkeypatch.setattr("lastro.web.pages.uploads.estimate", estimate_uploads)


def offer(client, files, headers=None, **batch):
    """Uploads the files, by path, and gives their estimate."""
    sent = []
    for path, content in files.items():
        reply = client.post(
            "/actions/uploads",
            content=content,
            headers={
                "Content-Type": "application/octet-stream",
                "X-File-Name": quote(path.rpartition("/")[2]),
            },
        ).json()
        sent.append({"path": path} | reply.get("data", {"refusal": reply.get("error", {}).get("message")}))
    return Page(client.post("/actions/estimate", json={"files": sent, **batch}, headers=headers))


def submit(client, page, action, **typed):
    """Sends the page's first form for that action, as it stands but for what is typed."""
    address, form = page.forms(f"/actions/{action}")[0]
    body = {}
    for control in (each for each in form.inputs if each.name):
        if "data-list" in control.attrib:
            body.setdefault(control.name, []).append(control.value)
        else:
            body[control.name] = control.checked if control.get("type") == "checkbox" else control.value or ""
    return client.post(address, json=body | typed)


def options_of(estimate):
    """By its words, the value of each choice that is offered for a file that is there already."""
    return {" ".join(each.text.split()): each.get("value") for each in estimate.root.iter("option")}


def add(client, files, **batch):
    """Accepts the files as the estimate proposes, and waits for their run."""
    sources = data_of(submit(client, offer(client, files, **batch), "start"))["sources"]
    settled(client)
    return sources


def settled(client, headers=None):
    """The list of runs, once none is at work."""

    def runs():
        page = Page(client.get("/runs", headers=headers))
        return page.root.xpath("//*[@data-active='0']") and page

    return eventually(runs)


def states_of(runs):
    return runs.root.xpath("//li/@data-state")


def act(client, action, **body):
    return client.post(f"/actions/{action}", json=body)
