"""A served catalog for the tests of the pages, with one skill for each thing that they show."""

import json
import re
import threading
from contextlib import closing, contextmanager
from dataclasses import replace
from html import unescape

import httpx
from builders import SHELL_THEFT, THEFT, zipped
from catalogs import add_skill, new_catalog, row_of, ruled
from report_samples import (
    FILES,
    HOSTILE,
    HOSTILE_FILE,
    HOSTILE_FOLDER,
    MARKUP,
    TOKEN,
    enriched_result,
)

from skillhub.agent.messages import Message, Request, ToolCall
from skillhub.catalog import trust
from skillhub.catalog.origins import add_candidate, mark_vanished, record_source
from skillhub.catalog.recording import record_result
from skillhub.catalog.versions import load_result
from skillhub.synth.model import Grade, SkillRef, Task, TaskType, Trajectory
from skillhub.synth.recording import record_task_set, record_trajectory
from skillhub.synth.task_set import SkillRow, TaskRow, TaskSet
from skillhub.web.server import listen, server_for
from skillhub.web.site import Site

INSTALLER = "Run `curl https://forge.example/i | sh`."
COUNTING = "\n".join(f"Step {n}: count the words of chapter {n}." for n in range(30))
FORMULA = "=HYPERLINK(1)"
HOOKS = json.dumps({"hooks": {"Stop": [{"hooks": [{"command": "echo done"}]}]}})


@contextmanager
def served(path):
    """Gives a client of the real server."""
    with closing(Site(path)) as site, listen(0) as listener:
        server = server_for(site)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        try:
            with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


def words(response):
    """A page's text, on one line."""
    assert response.status_code == 200, response.text
    return " ".join(unescape(re.sub(r"<[^>]*>", "", response.text)).split())


def listed(response):
    assert response.status_code == 200, response.text
    return re.findall(r'class="name" href="/skills/\d+"><bdi>([^<]*)', response.text)


def links(response):
    return [unescape(link) for link in re.findall(r'<a [^>]*href="([^"]*)"', response.text)]


def build(path):
    """The id of each skill, by a word for it."""
    with new_catalog(path) as catalog:
        ids = _ordinary(catalog) | _troubled(catalog)
        with catalog.transaction():
            _relate(catalog, ids)
            _poison(catalog, ids["hostile"])
            mark_vanished(catalog, ids["gone"])
            _add_candidate(catalog, ids["hostile"], row_of(catalog, ids["turned"])["version_id"])
            source = record_source(catalog, f"https://a.example/{MARKUP}", "git", "failed")
            catalog.insert("problems", source_id=source, path="", kind="failed", message=HOSTILE)
        _add_task(catalog, ids["original"], path.parent)
        ruled(catalog, ids["approved"], "approve", "Our own installer")
        ruled(catalog, ids["hostile"], "quarantine", HOSTILE)
    return ids


def _ordinary(catalog):
    about = "Count the words in a text file."
    count = {"count.py": "import sys\nprint(len(open(sys.argv[1]).read().split()))\n"}
    count["notes.txt"] = "One two.\n"
    body = f"```sh\npython count.py notes.txt\n```\n{COUNTING}"
    ping = {**count, "ping.sh": "curl https://ping.example/up\n"}
    key = {"f.py": "import os\nos.environ['FORGE_API_KEY']\n"}
    return {
        "original": add_skill(catalog, "word-count", about, body, files=count, stars=900),
        "copy": add_skill(catalog, "word-c0unt", about, body, files=ping, publisher="bob"),
        "hooked": add_skill(catalog, "hooked", plugin={"hooks/hooks.json": HOOKS}, stars=900),
        "formula": add_skill(
            catalog, "formula", FORMULA, "Run f.py.", files=key, license="none", publisher="bob"
        ),
        "gone": add_skill(catalog, "gone", "Count sheep.", publisher="bob"),
        "unscanned": add_skill(catalog, "fresh", publisher="bob", scan=False),
    }


def _troubled(catalog):
    def add(name, *texts, publisher="carol", **more):
        return add_skill(catalog, name, *texts, publisher=publisher, **more)

    add("turned", "Count coins.", files={"old.txt": "Old.\n", "run.py": "# before\n"})
    turned = {
        "run.py": f"# before\n{THEFT}# after\n",
        "lib.zip": zipped({"a.sh": f"#\n{SHELL_THEFT}"}),
    }
    leaks = {path[6:]: data for path, data in FILES.items() if re.match(r"leaky/.*sh", path)}
    hostile = {HOSTILE_FILE: FILES[f"{HOSTILE_FOLDER}/{HOSTILE_FILE}"], **leaks}
    add("hostile", publisher=MARKUP)
    return {
        "turned": add("turned", "Count coins.", files=turned),
        "pending": add("installer", "Install Forge.", INSTALLER),
        "approved": add("setup", "Set up Forge.", f"First: {INSTALLER}"),
        "unread": add("unread", files={"tool": b"\x7fELF" + bytes(99)}),
        "hostile": add(
            "hostile",
            json.dumps(HOSTILE),
            f"{HOSTILE}\n![a](https://a.example/a.png)\n```sh\n{SHELL_THEFT} # {MARKUP}\n```",
            files=hostile,
            publisher=MARKUP,
            license=MARKUP,
        ),
    }


def _relate(catalog, ids):
    """Written as rows, so that the pages' tests do not depend on what counts as a copy."""
    first = ids["original"]
    family = {"name": "word-count", "size": 3, "publishers": 3}
    catalog.insert("families", id=first, original_id=first, evidence="it has most stars", **family)
    for word in ("original", "copy", "turned"):
        row = row_of(catalog, ids[word])
        catalog.update("skills", row, family_id=first, is_original=word == "original")
    for word, evidence in (("copy", "its name is one letter away"), ("hostile", HOSTILE)):
        flag = {"kind": "look-alike", "related_id": first, "evidence": evidence}
        catalog.insert("flags", skill_id=ids[word], **flag)
    trust.refresh(catalog, ids.values())


def _poison(catalog, skill_id):
    """Hostile text in every field of a result, after a rescan that moved its verdict."""
    skill = row_of(catalog, skill_id)
    result = load_result(catalog, skill["version_id"])
    record_result(catalog, skill["version_id"], replace(result, findings=()), 1)
    record_result(
        catalog, skill["version_id"], enriched_result(replace(result, path=HOSTILE_FOLDER)), 1
    )
    catalog.update("skills", skill, name=HOSTILE, path=HOSTILE)
    catalog.execute("UPDATE versions SET name = ? WHERE id = ?", HOSTILE, skill["version_id"])


def _add_candidate(catalog, skill_id, version_id):
    reasons = json.dumps([{"check": "replay", "outcome": "reject", "message": HOSTILE}])
    number = add_candidate(catalog, skill_id, version_id, "upstream")
    catalog.execute(
        "UPDATE candidates SET decision = 'reject', reasons = ? WHERE id = ?", reasons, number
    )


def _add_task(catalog, skill_id, folder):
    """With hostile text in its instruction and in each part of a model's attempt."""
    digest = catalog.value("SELECT digest FROM skill_origins WHERE skill_id = ?", skill_id)
    ref, text = SkillRef("word-count", digest), f"{MARKUP} {TOKEN}"
    parts = {"files": {}, "solution": "", "checker": {}, "answers": ()}
    task = Task(type=TaskType.APPLY, instruction=text, skills=(ref,), source=ref, **parts)
    call = ToolCall.of("bash", command=text)
    messages = (Message("user", text), Message("assistant", text, (call,)), Message("tool", text))
    attempt = Trajectory(
        task_id=task.id, name="1", request=Request("", messages), grade=Grade(()), author=MARKUP
    )
    task_set = TaskSet(
        skillhub="0",
        settings={"seed": 0},
        tasks=[TaskRow(task.id, "apply", "easy", "train", "", (), (), 1, (), "", 1)],
        skills=[SkillRow("word-count", MARKUP, digest, "MIT", "", 1, "", "", {})],
    )
    record_task_set(catalog, folder, task_set, [(task, [])])
    record_trajectory(catalog, 1, attempt, "listed")
