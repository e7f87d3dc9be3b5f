"""What is particular to Docker. The contract tests run on it as well."""

import json
import os
import pickle
import re
import signal
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
import yaml
from engine_server import IMAGE_ID, OPERATIONS, Container, need_containers, running_engine

from skillhub.sandbox.backends import open_sandbox
from skillhub.sandbox.docker import engine as engine_module
from skillhub.sandbox.docker.image import DOCKERFILE, build_image, default_image
from skillhub.sandbox.docker.request import LABEL, container_request
from skillhub.sandbox.model import Command, Environment, Quota, Setup, UnavailableError
from skillhub.skill.model import File


@pytest.fixture
def engine(monkeypatch, tmp_path):
    proxies = {"proxies": {"default": {"httpProxy": "http://user:password@proxy.example"}}}
    (tmp_path / "config.json").write_text(json.dumps(proxies))
    with running_engine() as server:
        for name in ("DOCKER_TLS_VERIFY", "DOCKER_CERT_PATH"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))
        monkeypatch.setenv("DOCKER_HOST", server.url)
        yield server


def test_the_request_leaves_no_way_out(tmp_path):
    setup = Setup(
        files=[File("/data/a", b"")],
        environment=Environment(python=tmp_path, node=tmp_path / "missing"),
        quota=Quota(memory=100 << 20, processes=10, disk=20 << 20),
    )
    request = container_request(setup, IMAGE_ID, "runsc")
    host = request["HostConfig"]
    expected = {
        "NetworkMode": "none",
        "ReadonlyRootfs": True,
        "CapDrop": ["ALL"],
        "SecurityOpt": ["no-new-privileges"],
        "LogConfig": {"Type": "none"},
        "AutoRemove": True,
        "Runtime": "runsc",
        "Memory": 632 << 20,
        "MemorySwap": 632 << 20,
        "PidsLimit": 138,
    }
    assert {name: host[name] for name in expected} == expected
    assert not {"SYS_ADMIN", "NET_RAW", "MKNOD", "DAC_READ_SEARCH"} & {*host["CapAdd"]}
    assert [(m["Source"], m["ReadOnly"]) for m in host["Mounts"]] == [(str(tmp_path), True)]
    assert {"/data", "/tmp", "/workspace"} <= {*host["Tmpfs"]}
    for options in host["Tmpfs"].values():
        assert int(re.search(r"size=(\d+)", options)[1]) <= 20 << 20
        assert {"exec", "nosuid", "nodev"} <= {*options.split(",")}


def test_a_session_runs_unprivileged_and_leaves_nothing(engine, monkeypatch):
    need_containers()
    pickled = pickle.dumps(open_sandbox(runtime="runsc"))
    monkeypatch.setenv("DOCKER_HOST", "unix:///nonexistent/docker.sock")
    data = os.urandom(3 << 20)
    with pickle.loads(pickled).open(Setup(files=[File("/workspace/big", data)])) as session:
        run = session.run(Command(["sh", "-c", "id -un; grep CapEff /proc/self/status"]))
        assert session.get("/workspace/big")[0].data == data and len(engine.containers) == 1
    assert run.stdout.split() == [b"user", b"CapEff:", b"0" * 16]
    assert engine.containers == {}
    request = engine.bodies("/containers/create")[-1]
    assert (request["Image"], request["HostConfig"]["Runtime"]) == (IMAGE_ID, "runsc")
    assert "password" not in json.dumps(request)


def test_the_container_ends_with_a_killed_host_even_if_a_fork_lives_on(engine):
    need_containers()
    program = (
        "import os, sys; from skillhub.sandbox import backends, model\n"
        "with backends.open_sandbox('docker').open(model.Setup()) as session:\n"
        "    if not os.fork(): print(flush=True); sys.stdin.read(); os._exit(0)\n"
        "    session.run(model.Command(['sleep', '900'], seconds=900))"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program], **pipes) as host:
        try:
            assert host.stdout.readline()
            (container,) = engine.containers.values()
        finally:
            host.send_signal(signal.SIGKILL)
        assert container.gone.wait(120)


def test_a_rootless_engine_gets_a_user_in_its_range(engine):
    need_containers()
    engine.info["SecurityOptions"] = ["name=seccomp,profile=builtin", "name=rootless"]
    with open_sandbox("docker").open(Setup(sinkhole=False)) as session:
        assert 0 < int(session.run(Command(["id", "-u"])).stdout) < 65536


@pytest.mark.parametrize(
    ("change", "options", "said"),
    [
        (lambda e: setattr(e, "version", "1.40"), {}, "Update to 20.10"),
        (lambda e: e.info.update(OSType="windows"), {}, "no Linux containers"),
        (lambda e: e.info.update(PidsLimit=False), {}, "cannot enforce PidsLimit"),
        (lambda e: None, {"runtime": "kata"}, "no runtime 'kata'.*runc, runsc"),
        (lambda e: e.images.clear(), {}, "skillhub doctor --build-image"),
        (lambda e: None, {"image": "own:1"}, "no image 'own:1'"),
        (
            lambda e: e.images.update(own={"Id": IMAGE_ID, "Config": {"Volumes": {"/v": {}}}}),
            {"image": "own"},
            "declares the volume /v",
        ),
        (lambda e: e.refusals.update({"/info": "out of order"}), {}, "not work: out of order"),
        (lambda e: e.refusals.update({"/containers/create": "disk full"}), {}, "start: disk full"),
        (lambda e: e.refusals.update({"/containers/{id}/attach": "busy"}), {}, "start: busy"),
        (lambda e: e.refusals.update({"/containers/{id}/start": "no python3"}), {}, "no python3"),
    ],
)
def test_each_obstacle_is_named_and_leaves_no_container(engine, change, options, said):
    change(engine)
    with pytest.raises(UnavailableError, match=said):
        open_sandbox("docker", **options)
    assert engine.containers == {}


def test_the_last_words_of_a_container_are_given(engine):
    need_containers()
    engine.command = ["sh", "-c", "echo too old a Python >&2"]
    with pytest.raises(UnavailableError, match="too old a Python"):
        open_sandbox("docker")


def test_no_engine_and_no_sdk(tmp_path, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none")
    with pytest.raises(UnavailableError, match=r"no Docker engine answers: .*DOCKER_HOST"):
        open_sandbox("docker")
    monkeypatch.setattr(engine_module, "find_spec", lambda name: None)
    with pytest.raises(UnavailableError, match=r"pip install .*\[docker]"):
        open_sandbox("docker")


def test_only_our_own_abandoned_containers_are_removed(engine):
    ours = {"Labels": {LABEL: "1"}}
    engine.containers |= {
        "old": Container(ours, 0),
        "new": Container(ours),
        "other": Container({}, 0),
    }
    engine.refusals["/containers/create"] = "stop here"
    with pytest.raises(UnavailableError):
        open_sandbox("docker")
    assert {*engine.containers} == {"new", "other"}


def test_the_image_is_built_from_the_shipped_dockerfile(engine):
    engine.images.clear()
    engine.build_error, lines = "no route to the registry", []
    with pytest.raises(UnavailableError, match="not built: no route to the registry"):
        build_image(lines.append)
    engine.build_error = ""
    build_image(lines.append)
    assert engine.dockerfile == DOCKERFILE.read_bytes() and [*engine.images] == [default_image()]
    assert lines == ["Step 1/4"] * 2


def strict(schema, definitions):
    """With references and allOf resolved, and with no field allowed that it does not name."""
    if "$ref" in schema:
        return strict(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    if "allOf" in schema:
        parts = [strict(part, definitions) for part in schema["allOf"]]
        if len(parts) == 1:
            return parts[0]
        fields = {name: one for part in parts for name, one in part.get("properties", {}).items()}
        return {"type": "object", "properties": fields, "additionalProperties": False}
    if "properties" in schema:
        fields = {name: strict(one, definitions) for name, one in schema["properties"].items()}
        return {**schema, "properties": fields, "additionalProperties": False}
    return (
        {**schema, "items": strict(schema["items"], definitions)} if "items" in schema else schema
    )


@pytest.mark.slow
def test_the_requests_fit_the_specification(engine, tmp_path):
    if not (path := os.environ.get("SKILLHUB_TEST_DOCKER_SPEC")):
        pytest.skip("SKILLHUB_TEST_DOCKER_SPEC names no copy of moby's api/swagger.yaml")
    need_containers()
    spec = yaml.safe_load(Path(path).read_bytes())
    build_image(print)
    with open_sandbox(runtime="runsc").open(Setup(environment=Environment(tmp_path, tmp_path))):
        pass

    def check(value, schema):
        known = {"definitions": spec["definitions"]}
        jsonschema.Draft4Validator(strict(schema, spec["definitions"]) | known).validate(value)

    assert {call[:2] for call in engine.calls} == {*OPERATIONS}
    for method, route, query, body in engine.calls:
        declared = spec["paths"][route][method.lower()].get("parameters", [])
        assert {*query} <= {one["name"] for one in declared if one["in"] == "query"}, route
        if isinstance(body, dict):
            schema = next(one["schema"] for one in declared if one["in"] == "body")
            check(body, schema)
            with pytest.raises(jsonschema.ValidationError):
                check({**body, "HostConfig": {"ReadOnlyRootfs": True}}, schema)
    check(engine.info, spec["definitions"]["SystemInfo"])
    check(engine.images[default_image()], spec["definitions"]["ImageInspect"])
