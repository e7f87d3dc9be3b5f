"""Grade an attempt at a task of several parts: python3 check.py WORKSPACE

Each folder beside this file is the checker for the workspace's folder of the same name.
Exit 0: passed. 1: failed. 2: it could not grade. It needs only Python's standard library.
"""

import json
import subprocess
import sys
from pathlib import Path


def main() -> int:
    checks = []
    for program in sorted(Path(__file__).parent.glob("*/check.py")):
        part = program.parent.name
        folder = Path(sys.argv[1], part)
        if folder.is_symlink() or not folder.is_dir():
            checks.append({"name": part, "passed": False, "message": "its folder is missing"})
            continue
        done = subprocess.run(
            [sys.executable, program, folder], stdout=subprocess.PIPE, check=False
        )
        if done.returncode not in (0, 1):
            return 2
        checks += [c | {"name": f"{part}.{c['name']}"} for c in json.loads(done.stdout)["checks"]]
    print(json.dumps({"checks": checks}))
    return int(not (checks and all(check["passed"] for check in checks)))


if __name__ == "__main__":
    sys.exit(main())
