"""The system calls that a command is refused, and the filters that refuse them."""

from __future__ import annotations

import os
import struct
from errno import EAFNOSUPPORT, ENOSYS, EPERM

# The name that the kernel gives each machine's calling convention, and its column in NUMBERS.
MACHINES = {"x86_64": (0xC000003E, 0), "aarch64": (0xC00000B7, 1)}
_FORBIDDEN = {
    "unshare": (272, 97),
    "clone": (56, 220),
    "setns": (308, 268),
    "ptrace": (101, 117),
    "process_vm_readv": (310, 270),
    "process_vm_writev": (311, 271),
    "pidfd_getfd": (438, 438),
    "seccomp": (317, 277),
    "bpf": (321, 280),
    "keyctl": (250, 219),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "userfaultfd": (323, 282),
    "perf_event_open": (298, 241),
    "mount": (165, 40),
    "umount2": (166, 39),
    "pivot_root": (155, 41),
    "chroot": (161, 51),
    "open_tree": (428, 428),
    "move_mount": (429, 429),
    "fsopen": (430, 430),
    "fsconfig": (431, 431),
    "fsmount": (432, 432),
    "fspick": (433, 433),
    "mount_setattr": (442, 442),
    "open_by_handle_at": (304, 265),
    "fanotify_init": (300, 262),
    "syslog": (103, 116),
    "init_module": (175, 105),
    "finit_module": (313, 273),
    "delete_module": (176, 106),
    "kexec_load": (246, 104),
    "kexec_file_load": (320, 294),
}
# Programs do without these on a kernel that lacks them. io_uring would act unseen by the tracer,
# and the others hold memory that is counted for no process.
_ABSENT = {
    "io_uring_setup": (425, 425),
    "io_uring_enter": (426, 426),
    "io_uring_register": (427, 427),
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "msgget": (68, 186),
    "semget": (64, 190),
}
_SOCKETS = {"socket": (41, 198), "socketpair": (53, 199)}
NUMBERS = {**_FORBIDDEN, **_ABSENT, **_SOCKETS, "prctl": (157, 167)}
ERRORS = (
    dict.fromkeys(_FORBIDDEN, EPERM)
    | dict.fromkeys(_ABSENT, ENOSYS)
    | dict.fromkeys(_SOCKETS, EAFNOSUPPORT)
)
FOREIGN = "foreign_abi"
NEW_LISTENER = 8

_CLONE3 = 435
# Newer calls may open or change files in ways that the tracer does not know. fchmodat2 is next.
_LAST_KNOWN = 451
_X32 = 0x40000000
_NAMESPACES, _NEW_TIME, _UNTRACED = 0x7E020000, 0x80, 0x800000
_TRACE_ME, _ATTACH, _SEIZE = 0, 16, 0x4206
_UNIX, _INET, _INET6, _NETLINK = 1, 2, 10, 16
_SET_DUMPABLE = 4
_LOAD, _EQUAL, _ABOVE, _ANY_BIT, _RETURN = 0x20, 0x15, 0x25, 0x45, 0x06
_ALLOW, _FAIL, _NOTIFY = 0x7FFF0000, 0x50000, 0x7FC00000


def number_of(name: str, machine: str = "") -> int:
    return NUMBERS[name][MACHINES[machine or os.uname().machine][1]]


def name_of(convention: int, number: int) -> str:
    if convention == MACHINES[os.uname().machine][0]:
        for name in ERRORS:
            if number_of(name) == number:
                return name
    return FOREIGN


def whole_filter(machine: str = "") -> bytes:
    """Refuses everything by itself."""
    rules = {name: _rule(name, _FAIL | error) for name, error in ERRORS.items()}
    return _program(machine, rules, _FAIL | ENOSYS, last=True)


def reporting_filter(machine: str = "") -> bytes:
    """Hands refusals to a listener. The tracer runs under it too, so its own calls are spared."""
    rules = {name: _rule(name, _NOTIFY) for name in ERRORS if name != "process_vm_readv"}
    rules["ptrace"] = _if_among((_TRACE_ME, _ATTACH, _SEIZE), _NOTIFY, _ALLOW)
    return _program(machine, rules, _NOTIFY, last=False)


def remaining_filter(machine: str = "") -> bytes:
    """Refuses what `reporting_filter` spares."""
    rules = {
        "ptrace": _if_among((_TRACE_ME, _ATTACH, _SEIZE), _ALLOW, _FAIL | EPERM),
        "process_vm_readv": _give(_FAIL | EPERM),
    }
    return _program(machine, rules, _ALLOW, last=True)


def _program(machine: str, rules: dict[str, bytes], foreign: int, last: bool) -> bytes:
    convention = MACHINES[machine or os.uname().machine][0]
    code = _step(_LOAD, 4) + _step(_EQUAL, convention, 1) + _give(foreign)
    # A tracer skips a call by giving it the number -1.
    code += _step(_LOAD, 0) + _when(_EQUAL, 0xFFFFFFFF, _give(_ALLOW))
    code += _when(_ANY_BIT, _X32, _give(foreign))
    if last:
        # A filter cannot read clone3's flags. The C library falls back on clone.
        code += _when(_EQUAL, _CLONE3, _give(_FAIL | ENOSYS))
        code += _when(_ABOVE, _LAST_KNOWN, _give(_FAIL | ENOSYS))
        # It would hide the process from the tracer. Key agents insist on it, so it seems to work.
        rules = {**rules, "prctl": _if_among((_SET_DUMPABLE,), _FAIL | 0, _ALLOW)}
    for name, rule in rules.items():
        code += _when(_EQUAL, number_of(name, machine), rule)
    return code + _give(_ALLOW)


def _rule(name: str, refusal: int) -> bytes:
    match name:
        case "clone":
            return _if_any_bit(0, _NAMESPACES | _UNTRACED, refusal)
        case "unshare":
            return _if_any_bit(0, _NAMESPACES | _NEW_TIME, refusal)
        case "seccomp":
            return _if_any_bit(1, NEW_LISTENER, refusal)
        case "socket" | "socketpair":
            only_routes = _if_among((0,), _ALLOW, refusal, argument=2)
            others = _if_among((_UNIX, _INET, _INET6), _ALLOW, refusal)
            return _argument(0) + _when(_EQUAL, _NETLINK, only_routes) + others
    return _give(refusal)


def _if_any_bit(argument: int, bits: int, action: int) -> bytes:
    return _argument(argument) + _when(_ANY_BIT, bits, _give(action)) + _give(_ALLOW)


def _if_among(values: tuple[int, ...], action: int, otherwise: int, argument: int = 0) -> bytes:
    tests = b"".join(_when(_EQUAL, value, _give(action)) for value in values)
    return _argument(argument) + tests + _give(otherwise)


def _argument(index: int) -> bytes:
    """Its lower half. The kernel ignores or rejects the upper half of each that is tested here."""
    return _step(_LOAD, 16 + 8 * index)


def _when(test: int, value: int, body: bytes) -> bytes:
    return _step(test, value, 0, len(body) // 8) + body


def _give(action: int) -> bytes:
    return _step(_RETURN, action)


def _step(operation: int, value: int, if_true: int = 0, if_false: int = 0) -> bytes:
    return struct.pack("HBBI", operation, if_true, if_false, value)
