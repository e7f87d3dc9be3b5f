"""The benchmark's JSON report. Its fields are described in docs/measuring.md."""

import json
from dataclasses import asdict
from typing import TextIO

from skillhub import __version__
from skillhub.bench.results import Benchmark

SCHEMA_VERSION = 1


def write_json(benchmark: Benchmark, stream: TextIO) -> None:
    report = {"schema_version": SCHEMA_VERSION, "tool_version": __version__, **asdict(benchmark)}
    # ASCII only, and nothing that a CI log would take for a command.
    stream.write(json.dumps(report, allow_nan=False).replace("##", "#\\u0023") + "\n")
