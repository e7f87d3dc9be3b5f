import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("builders")
# Seeded, so that a failure repeats; untimed, so that a busy machine fails nothing.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=150,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
