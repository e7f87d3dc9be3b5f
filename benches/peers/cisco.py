"""Cisco's skill-scanner as a peer of `skillhub bench detect`, with data flow and no model.

Run it with the Python of the environment that has the scanner:

    --peer 'cisco=unshare -n ENV/bin/python benches/peers/cisco.py'
"""

from __future__ import annotations

import json
import subprocess
import sys
from pathlib import Path

from confine import confine

SEVERITIES = ("SAFE", "INFO", "LOW", "MEDIUM", "HIGH", "CRITICAL")


def main() -> None:
    folder = Path(sys.argv[1])
    confine(cpu_seconds=180 + 2 * len(list(folder.iterdir())))
    scanner = Path(sys.executable).with_name("skill-scanner")
    options = ["--lenient", "--use-behavioral", "--format", "json"]
    done = subprocess.run([scanner, "scan-all", folder, *options], stdout=subprocess.PIPE)
    if not done.stdout.strip():
        sys.exit(f"skill-scanner ended with code {done.returncode} and no report")
    for result in json.loads(done.stdout)["results"]:
        rank = SEVERITIES.index(result["max_severity"])
        answer = {
            "skill": Path(result["skill_path"]).name,
            "block": not result["is_safe"],
            "review": rank >= SEVERITIES.index("MEDIUM"),
            "score": rank,
        }
        # The scanner blocks what it cannot load. That verdict stands, and the failure is counted.
        if any(finding["rule_id"] == "SKILL_LOAD_FAILED" for finding in result["findings"]):
            answer["error"] = "the skill could not be loaded"
        for failure in result.get("analyzers_failed", ()):
            # This one only says that a finding's rule is unlisted. The analysis did finish.
            if not failure["error"].startswith("FindingContract:"):
                answer["error"] = f"the {failure['analyzer']} analyzer failed"
        print(json.dumps(answer))


if __name__ == "__main__":
    main()
