from dataclasses import replace

import pytest
from builders import write
from report_samples import FILES, enriched

from skillhub.registry.run import Request, run_scan
from skillhub.scan.batch import Options


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """The report on a registry with hostile, leaky, packed and shared files."""
    root = tmp_path_factory.mktemp("registry")
    skills = write(root / "skills", FILES)
    with run_scan(Request([str(skills)], Options(rules_only=True))) as report:
        yield replace(enriched(report), root=root)
