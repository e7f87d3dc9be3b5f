"""NVIDIA's SkillSpector as a peer of `skillhub bench detect`, with no model.

Run it with the Python of the environment that has the scanner:

    --peer 'skillspector=unshare -n ENV/bin/python benches/peers/spector.py'

It calls the scanner's Python API, because its command takes seconds to start for each skill.
"""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import Any

from confine import confine

# Its command line exits with 1 above the first score, and it advises caution above the second.
BLOCK_ABOVE, REVIEW_ABOVE = 50, 20


def judge(folder: Path) -> dict[str, Any]:
    from skillspector.graph import graph

    result = graph.invoke({"input_path": str(folder), "output_format": "json", "use_llm": False})
    score = result["risk_score"]
    # Not its recommendation: that is also "caution" when a lookup fails for lack of a network.
    answer = {"block": score > BLOCK_ABOVE, "review": score > REVIEW_ABOVE, "score": score}
    if result.get("execution_successful") is False:
        answer["error"] = "the scan did not finish"
    elif "runtime_limit" in str(result.get("analysis_completeness")):
        # Its limits are in wall time, so a busy machine cuts its analysis short.
        answer["error"] = "the scanner reached its own time limit"
    return answer


def main() -> None:
    folders = sorted(Path(sys.argv[1]).iterdir())
    confine(cpu_seconds=180 + 5 * len(folders))
    for folder in folders:
        try:
            answer = judge(folder)
        except ImportError:
            raise
        except Exception as error:
            answer = {"error": f"{type(error).__name__}: {error}"[:200]}
        print(json.dumps({"skill": folder.name, **answer}), flush=True)


if __name__ == "__main__":
    main()
