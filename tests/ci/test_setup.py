"""ci/setup.sh on made-up machines, whose every program is a script that writes down its call."""

import shutil
import subprocess
import sys

import pytest
from builders import ROOT, manifest

PROGRAMS = {"bubblewrap": "bwrap", "libfaketime": "faketime", "nodejs": "node"}
SANDBOX = ("bwrap", "strace", "faketime")
CLEAN = {"skills/notes/SKILL.md": manifest("Take notes.", name="notes")}


class Machine:
    def __init__(self, folder, *programs, manager="apt-get", user=0, system="Linux", lacks=""):
        self.bin, self.log = folder / "bin", folder / "log"
        self.bin.mkdir()
        self.log.touch()
        for real in ("sh", "env", "cp", "readlink", "true", "git"):
            (self.bin / real).symlink_to(shutil.which(real))
        self.add("works", "")
        self.add("uname", f"echo {system}")
        self.add("id", f"echo {user}")
        self.add("cat", "echo 0")
        for program in programs:
            self.add(program, "")
        renames = " ".join(f"{package}) word={name};;" for package, name in PROGRAMS.items())
        if manager:
            self.add(
                manager,
                f'echo "{manager} $*" >> {self.log}\n'
                f'for word; do [ "$word" != "{lacks}" ] || exit 100; done\n'
                f"for word; do case $word in {renames} esac\n"
                f"cp {self.bin}/works {self.bin}/${{word%-default}}; done",
            )

    def add(self, name, script):
        (self.bin / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.bin / name).chmod(0o755)

    def add_sudo(self):
        self.add("sudo", f'shift; [ "$1" = true ] || printf "sudo " >> {self.log}; exec "$@"')

    def restrict_namespaces(self):
        profile = self.bin / "profile"
        self.add("cat", "echo 1")
        self.add("bwrap", f"[ -s {profile} ] || {{ echo 'uid map: Permission denied'; exit 1; }}")
        self.add("apparmor_parser", f"{shutil.which('cat')} > {profile}")
        return profile

    def set_up(self, *options):
        done = subprocess.run(
            [self.bin / "sh", ROOT / "ci/setup.sh", *options],
            env={"PATH": str(self.bin)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        return done.returncode, done.stderr

    @property
    def calls(self):
        return self.log.read_text().splitlines()


def test_a_ready_machine_is_left_alone_in_silence(tmp_path):
    machine = Machine(tmp_path, *SANDBOX)
    assert machine.set_up() == (0, "") and machine.calls == []


@pytest.mark.parametrize(
    ("manager", "call"),
    [
        ("apt-get", "apt-get install -qy --no-install-recommends bubblewrap faketime"),
        ("dnf", "dnf install -y bubblewrap libfaketime"),
        ("yum", "yum install -y bubblewrap libfaketime"),
        ("zypper", "zypper --non-interactive install bubblewrap libfaketime"),
        ("pacman", "pacman -S --needed --noconfirm bubblewrap libfaketime"),
        ("apk", "apk add bubblewrap libfaketime"),
    ],
)
def test_only_what_is_missing_is_installed_and_it_is_said(tmp_path, manager, call):
    machine = Machine(tmp_path, "strace", manager=manager)
    code, said = machine.set_up()
    assert (code, machine.calls[-1]) == (0, call) and call in said


def test_an_ordinary_user_installs_through_sudo(tmp_path):
    machine = Machine(tmp_path, *SANDBOX, user=1000)
    machine.add_sudo()
    assert machine.set_up("--tests")[0] == 0
    assert machine.calls == [
        "sudo apt-get update -q",
        "sudo apt-get install -qy --no-install-recommends nodejs npm curl",
    ]


@pytest.mark.parametrize("obstacle", ["no sudo", "a password", "--check"])
def test_what_cannot_be_installed_is_named_with_its_command(tmp_path, obstacle):
    machine = Machine(tmp_path, user=0 if obstacle == "--check" else 1000)
    if obstacle == "a password":
        machine.add("sudo", "exit 1")
    code, said = machine.set_up(*["--check"] * (obstacle == "--check"))
    assert (code, machine.calls) == (1, [])
    assert "run: apt-get install -qy --no-install-recommends bubblewrap strace faketime" in said


def test_a_package_that_the_system_lacks_loses_no_other(tmp_path):
    code, said = Machine(tmp_path, manager="dnf", lacks="libfaketime").set_up()
    assert code == 0 and "missing: libfaketime." in said


def test_an_unknown_package_manager(tmp_path):
    code, said = Machine(tmp_path, manager="").set_up()
    assert code == 1 and "missing: bubblewrap strace libfaketime." in said


def test_the_demo_goes_on_where_there_is_no_bubblewrap(tmp_path):
    machine = Machine(tmp_path, system="Darwin")
    machine.add("skillhub", "echo scanned")
    command = [shutil.which("make"), "--old-file=install", f"BIN={machine.bin}", "demo"]
    environment = {"PATH": str(machine.bin)}
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert done.returncode == 0 and "scanned" in done.stdout and "needs Docker" in done.stderr


def test_apparmor_is_changed_only_on_request(tmp_path):
    machine = Machine(tmp_path, *SANDBOX, user=1000)
    machine.add_sudo()
    profile = machine.restrict_namespaces()
    code, said = machine.set_up()
    assert code == 1 and "Permission denied" in said and "--allow-namespaces" in said
    assert not profile.exists()
    assert machine.set_up("--allow-namespaces")[0] == 0
    assert f'"{machine.bin.resolve()}/bwrap" flags=(unconfined)' in profile.read_text()


def test_the_action_fails_with_the_remedy(registry, tmp_path_factory, monkeypatch):
    machine = Machine(tmp_path_factory.mktemp("machine"), *SANDBOX)
    machine.add("bwrap", "echo 'No permissions to create a new namespace'; exit 1")
    (machine.bin / "bash").symlink_to(shutil.which("bash"))
    number = registry.open_pull(CLEAN)
    monkeypatch.setenv("PATH", str(machine.bin))
    run = registry.check(number, sandbox="true")
    assert run.code == 2 and "It needs user namespaces" in run.commands[-1]
    assert "bubblewrap was not set up" in registry.comments(number)[0]


@pytest.mark.parametrize(
    ("inputs", "outcome"),
    [
        ({"SANDBOX_DEPS": "true"}, []),
        ({"SANDBOX": "true"}, ["--sandbox-backend=bubblewrap", "--sandbox"]),
        (
            {"SANDBOX": "true", "SANDBOX_BACKEND": "docker", "SANDBOX_RUNTIME": "runsc"}
            | {"SANDBOX_IMAGE": "own:1", "SANDBOX_SECONDS": "20", "SANDBOX_DEPS": "true"},
            "--sandbox-backend=docker --sandbox-runtime=runsc --sandbox-image=own:1 "
            "--sandbox-seconds=20 --sandbox --sandbox-deps".split(),
        ),
        ({"SANDBOX": "true", "SANDBOX_SECONDS": "0"}, "must be 1 or more"),
        ({"SANDBOX": "true", "SANDBOX_RUNTIME": "runsc"}, "needs sandbox-backend: docker"),
    ],
)
def test_the_inputs_become_flags(inputs, outcome):
    program = (
        "import job, scanning, types\n"
        "print(scanning._options(types.SimpleNamespace(base='', publisher=''), job.read_inputs()))"
    )
    environment = {"PYTHONPATH": f"{ROOT}:{ROOT}/ci/action"}
    environment |= {f"INPUT_{name}": value for name, value in inputs.items()}
    command = [sys.executable, "-c", program]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert outcome in done.stderr if isinstance(outcome, str) else done.stdout == f"{outcome}\n"
