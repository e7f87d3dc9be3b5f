from junitparser import Failure, JUnitXml
from report_samples import MARKUP, written


def test_each_skill_is_a_test_that_fails_with_the_job(sample):
    [suite] = JUnitXml.fromstring(written("junit", sample).encode())
    cases = [case for case in suite if case.classname == "skillhub"]
    failed = [any(isinstance(outcome, Failure) for outcome in case.result) for case in cases]
    assert failed == [sample.fails(result) for result in sample.results]
    assert (suite.tests, suite.failures, suite.skipped) == (len(cases) + 2, sum(failed), 2)
    [[failure]] = [case.result for case in cases if "<img" in case.name]
    assert MARKUP in failure.message and MARKUP in failure.text
