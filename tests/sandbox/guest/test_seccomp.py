"""The filters, run by a small interpreter, so that every machine and every call is covered."""

import errno
import struct

import pytest

from skillhub.sandbox.guest import seccomp

ALLOW, FAIL, NOTIFY = 0x7FFF0000, 0x50000, 0x7FC00000
I386, ARM = 0x40000003, 0x40000028
# The arguments that make a call refused, and some that do not.
REFUSED = {
    "clone": [(0x10000000,), (0x20000,), (0x800000,)],
    "unshare": [(0x10000000,), (0x40000000,), (0x80,)],
    "seccomp": [(1, 8), (1, 9)],
    "socket": [(40, 1), (17, 3), (38, 5), (16, 3, 12), (1 << 32 | 40,)],
    "socketpair": [(30, 1)],
    "ptrace": [(0,), (1,), (16,), (0x4206,), (1 << 32 | 16,)],
}
ALLOWED = {
    "clone": [(0x3D0F00,), (0x1200011,), (0x4111,)],
    "unshare": [(0x400,)],
    "seccomp": [(1, 0)],
    "socket": [(1, 1), (2, 1, 6), (10, 2), (16, 3, 0)],
    "prctl": [(15,)],
}
machines = pytest.mark.parametrize("machine", seccomp.MACHINES)


def verdict(program, convention, number, arguments=()):
    data = struct.pack("II8x6Q", number, convention, *(*arguments, *[0] * 6)[:6])
    steps, at, value = list(struct.iter_unpack("HBBI", program)), 0, 0
    while True:
        operation, if_true, if_false, operand = steps[at]
        at += 1
        if operation == 0x06:
            return operand
        if operation == 0x20:
            (value,) = struct.unpack_from("I", data, operand)
        else:
            holds = {0x15: value == operand, 0x25: value > operand, 0x45: value & operand}
            at += if_true if holds[operation] else if_false


def verdicts(machine, *call):
    """That of the whole filter, and that of the other two together, where the strictest wins."""
    pair = seccomp.reporting_filter(machine), seccomp.remaining_filter(machine)
    return verdict(seccomp.whole_filter(machine), *call), min(verdict(p, *call) for p in pair)


@machines
def test_both_ways_of_filtering_refuse_the_same_calls(machine):
    convention = seccomp.MACHINES[machine][0]
    for name, error in seccomp.ERRORS.items():
        for arguments in REFUSED.get(name, [()]):
            whole, pair = verdicts(machine, convention, seccomp.number_of(name, machine), arguments)
            assert whole == FAIL | error and pair in (whole, NOTIFY), (name, arguments)


@machines
def test_everyday_calls_pass(machine):
    convention = seccomp.MACHINES[machine][0]
    for name, cases in ALLOWED.items():
        for arguments in cases:
            call = convention, seccomp.number_of(name, machine), arguments
            assert verdicts(machine, *call) == (ALLOW, ALLOW), (name, arguments)
    assert verdicts(machine, convention, 436) == (ALLOW, ALLOW)


@machines
def test_other_conventions_and_unknown_calls_are_refused(machine):
    own, absent = seccomp.MACHINES[machine][0], FAIL | errno.ENOSYS
    for call in ((I386, 1), (ARM, 1), (own, 0x40000001)):
        assert verdicts(machine, *call) == (absent, NOTIFY)
    for number in (435, 452, 999):
        assert verdicts(machine, own, number) == (absent, absent)
