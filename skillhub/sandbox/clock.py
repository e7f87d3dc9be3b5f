"""Move a command's clock, and cut its long waits short.

libfaketime moves the date. It could also speed the clock up, but then every network time-out
would fire at once. So waits are cut where the shell, Python and Node ask for them.
"""

from __future__ import annotations

from skillhub.sandbox.layout import SUPPORT
from skillhub.sandbox.model import Command
from skillhub.skill.model import File

# The supervisor puts the library here.
FAKETIME = f"{SUPPORT}/libfaketime.so.1"
_SLEEP = """#!/bin/sh
case "$#:$1" in
  1:0 | 1:0.[0-2]* | 1:.[0-2]* | *:-* | 0:) exec /bin/sleep "$@" ;;
esac
exec /bin/sleep 0.25
"""
_PYTHON = """
import _thread, os, sys, time
from importlib.machinery import PathFinder

SLEEP, WAIT = 0.25, 2.0
offset, skipped = float(os.environ.get("FAKETIME", 0)), _thread._local()
real_sleep, real_monotonic = time.sleep, time.monotonic

def skip(seconds):
    global offset
    offset += min(seconds, 1e9)
    os.putenv("FAKETIME", f"{offset:+.3f}")

def sleep(seconds):
    real_sleep(min(seconds, SLEEP))
    if seconds > SLEEP:
        skip(seconds - SLEEP)
        # For this thread alone, or the time-outs of the others would fire.
        skipped.seconds = getattr(skipped, "seconds", 0) + seconds - SLEEP

time.sleep = sleep
time.monotonic = lambda: real_monotonic() + getattr(skipped, "seconds", 0)

def hurry_threading(threading):
    wait, start = threading.Event.wait, threading.Timer.start
    def short_wait(self, timeout=None):
        return wait(self, timeout and min(timeout, WAIT))
    def early_start(self):
        self.interval = min(self.interval, max(SLEEP, WAIT * 30 / max(self.interval, 30)))
        start(self)
    threading.Event.wait, threading.Timer.start = short_wait, early_start

def hurry_asyncio(asyncio):
    real = asyncio.sleep
    async def sleep(delay, result=None):
        await real(min(delay, SLEEP))
        skip(max(0, delay - SLEEP))
        return result
    asyncio.sleep = sleep

class AfterImport:
    changes = {"threading": hurry_threading, "asyncio": hurry_asyncio}

    def find_spec(self, name, path, target=None):
        if name in self.changes and (spec := PathFinder.find_spec(name, path)):
            change, run = self.changes.pop(name), spec.loader.exec_module
            spec.loader.exec_module = lambda module: (run(module), change(module))
            return spec

sys.meta_path.insert(0, AfterImport())
"""
_NODE = """
const timers = require("timers"), promises = require("timers/promises");
const { setTimeout: later, setInterval: every } = timers, pause = promises.setTimeout;
const LONG = 1000, PATIENCE = 3000, OFFSET = Number(process.env.FAKETIME || 0);
// Longer waits still end later.
const short = (ms) => 200 + 10 * Math.log2(Math.min(ms, 2 ** 40) / LONG);
const busy = () => (process.getActiveResourcesInfo?.() ?? []).some(
  (name) => /TCPSocket|TCPWrap|TLS|Connect|AddrInfo|Process/.test(name));
const until = (due) => {
  const offset = Number(process.env.FAKETIME || OFFSET) + Math.max(0, due - Date.now()) / 1000;
  process.env.FAKETIME = (offset < 0 ? "" : "+") + offset.toFixed(3);
};
promises.setTimeout = async (ms, ...rest) => {
  if (!(ms > LONG)) return pause(ms, ...rest);
  const due = Date.now() + Math.min(ms, 2 ** 40), value = await pause(short(ms), ...rest);
  until(due);
  return value;
};
function setTimeout(callback, ms, ...rest) {
  if (!(ms > LONG) || typeof callback !== "function") return later(callback, ms, ...rest);
  const due = Date.now() + Math.min(ms, 2 ** 40);
  let left = Math.min(ms, PATIENCE);
  const timer = later(() => {
    // While a request or a child is at work, this may be its time-out.
    if (busy() && (left -= short(ms)) > 0) return timer.refresh();
    until(due);
    callback.apply(timer, rest);
  }, short(ms));
  return timer;
}
setTimeout[require("util").promisify.custom] = promises.setTimeout;
globalThis.setTimeout = timers.setTimeout = setTimeout;
globalThis.setInterval = timers.setInterval = (callback, ms, ...rest) =>
  every(callback, ms > LONG ? LONG : ms, ...rest);
require("module").syncBuiltinESMExports();
"""
SUPPORT_FILES = (
    File(f"{SUPPORT}/bin/sleep", _SLEEP.encode(), executable=True),
    File(f"{SUPPORT}/python/sitecustomize.py", _PYTHON.encode()),
    File(f"{SUPPORT}/timers.cjs", _NODE.encode()),
)


def with_clock(env: dict[str, str], command: Command, available: bool) -> dict[str, str]:
    if not (available and (command.clock_offset or command.hurry)):
        return env
    env = {
        **env,
        "FAKETIME": f"{command.clock_offset:+d}",
        # Python's timed locks would otherwise wait out the whole offset.
        "FAKETIME_DONT_FAKE_MONOTONIC": "1",
        "FAKETIME_FORCE_MONOTONIC_FIX": "0",
        # Files then look old, as they would be, and Python's bytecode stays valid.
        "NO_FAKE_STAT": "1",
    }
    first = [("LD_PRELOAD", FAKETIME, ":")]
    if command.hurry:
        env["FAKETIME_NO_CACHE"] = "1"
        first += [
            ("PATH", f"{SUPPORT}/bin", ":"),
            ("PYTHONPATH", f"{SUPPORT}/python", ":"),
            ("NODE_OPTIONS", f"--require={SUPPORT}/timers.cjs", " "),
        ]
    for name, value, separator in first:
        env[name] = separator.join(filter(None, (value, env.get(name))))
    return env
