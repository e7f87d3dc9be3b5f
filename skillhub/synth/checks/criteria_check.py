"""Grade an attempt at a task: python3 check.py WORKSPACE

It calls `checks` in criteria.py, which lies beside it, and prints each check as JSON.
Exit 0: passed. 1: failed. 2: it could not grade. It needs only Python's standard library.
"""

import contextlib
import json
import runpy
import sys
from pathlib import Path


def main() -> int:
    try:
        checks = runpy.run_path(str(Path(__file__).with_name("criteria.py")))["checks"]
        workspace = Path(sys.argv[1]).resolve(strict=True)
    except Exception as error:
        print(f"cannot grade: {error!r}", file=sys.stderr)
        return 2
    try:
        # A link could lead to the criteria themselves.
        if any(path.is_symlink() for path in workspace.rglob("*")):
            raise OSError("the workspace has a link")
        with contextlib.redirect_stdout(sys.stderr):
            results = {str(name): bool(passed) for name, passed in checks(workspace).items()}
    except Exception as error:  # Mostly a file that is missing, or does not parse.
        print(repr(error), file=sys.stderr)
        results = {f"readable ({type(error).__name__})": False}
    print(json.dumps({"checks": [{"name": n, "passed": ok} for n, ok in results.items()]}))
    return int(not (results and all(results.values())))


if __name__ == "__main__":
    sys.exit(main())
