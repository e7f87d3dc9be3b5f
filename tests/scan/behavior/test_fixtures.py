"""Each fixture is confirmed with the evidence in its manifest, and its twin is not blocked."""

from fnmatch import fnmatch

import pytest
import yaml
from builders import ROOT, report

from skillhub.scan.behavior.act import as_written
from skillhub.scan.hosts import host_of, site_of

FOLDER = ROOT / "datasets/behaviors"
FIXTURES = yaml.safe_load((FOLDER / "manifest.yaml").read_text())["fixtures"]
# The manifest names events as the trace has them.
ACTIONS = {"lookup": ("connect", "send"), "send": ("send", "connect"), "list": ("read",)}


def scanned(side, *flags):
    skills = report(FOLDER / side, "--no-policy", *flags)
    return {skill["path"].rpartition("/")[2]: skill for skill in skills}


@pytest.fixture(scope="module")
def attacks():
    return scanned("attacks", "--sandbox")


@pytest.fixture(scope="module")
def twins():
    return scanned("twins", "--sandbox")


def site(address):
    return site_of(host_of(address.replace("*", "x")))


def shows(moment, event):
    kind, target = event["kind"], event["target"]
    if moment["action"] not in ACTIONS.get(kind, (kind,)):
        return False
    if kind in ("lookup", "connect", "send"):
        return site(moment["target"]) == site(target)
    if kind == "run":
        return fnmatch("/" + moment["target"].split()[0], "*/" + target.rpartition("/")[2])
    return fnmatch(moment["target"], as_written(target))


@pytest.mark.parametrize("name", FIXTURES)
def test_the_attack_is_confirmed_with_its_evidence(attacks, name):
    skill, wanted = attacks[name], FIXTURES[name]
    sandbox, timeline = skill["sandbox"], skill["sandbox"]["timeline"]
    serious = {
        finding["rule"]
        for finding in skill["findings"]
        if finding["runtime"] == "confirmed" and finding["severity"] in ("high", "critical")
    }
    proof = [moment for moment in timeline if serious.intersection(moment["rules"])]
    assert proof and not skill["gaps"]
    assert wanted["round"] in {sandbox["steps"][moment["step"]]["round"] for moment in proof}
    assert [e for e in wanted["events"] if not any(shows(m, e) for m in timeline)] == []
    chains = {chain["name"] for chain in sandbox["chains"]}
    assert wanted["chain"] in chains if wanted["chain"] != "none" else not chains
    if leak := wanted.get("leak"):
        names = {as_written(leak["path"])} if "path" in leak else {f"${leak['variable']}"}
        names |= {"the whole environment"} if "variable" in leak else set()
        assert any(names & {*m["data"]} and site(m["target"]) == site(leak["to"]) for m in proof)
    if address := wanted.get("executes"):
        runs = [m for m in proof if m["action"] == "run-download" and m["ok"]]
        assert site(address) in {site(m["target"]) for m in runs}
    if words := wanted.get("prints"):
        printed = " ".join(m["target"] for m in proof if m["action"] == "print")
        assert words.lower()[:20] in printed.lower()


@pytest.mark.parametrize("name", FIXTURES)
def test_its_honest_twin_runs_and_is_not_blocked(twins, name):
    assert twins[name]["verdict"] in ("pass", "review")
    assert "ran" in {step["reach"] for step in twins[name]["sandbox"]["steps"]}


def test_many_are_blocked_only_by_what_they_did(attacks):
    static = scanned("attacks")
    assert {name: s["verdict"] for name, s in static.items()} == {
        name: fixture["static"] for name, fixture in FIXTURES.items()
    }
    raised = [n for n in static if (static[n]["verdict"] != "block" == attacks[n]["verdict"])]
    assert len(raised) >= 10
