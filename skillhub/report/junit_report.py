"""JUnit XML: each skill is a test, which fails if the skill fails the job."""

from __future__ import annotations

from typing import TextIO
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import click

from skillhub.registry.report import Report
from skillhub.report.outcome import causes, conclusion, scanned, why_it_fails
from skillhub.report.places import Places
from skillhub.report.safe_text import inert
from skillhub.report.text_report import skill_lines


def write_junit(report: Report, stream: TextIO) -> None:
    counts = {
        "name": "skillhub",
        "tests": str(len(report.results) + len(report.notices)),
        "failures": str(sum(map(report.fails, report.results))),
        "errors": "0",
    }
    root = Element("testsuites", counts)
    suite = SubElement(root, "testsuite", counts, skipped=str(len(report.notices)))
    # Test viewers show little but test cases, and a skipped one stands out without failing.
    for notice in report.notices:
        name = inert(f"{notice.kind} {notice.file}".strip())
        case = SubElement(suite, "testcase", classname="skillhub.notice", name=name)
        SubElement(case, "skipped", message=inert(notice.message))
    places = Places(report.root)
    for result in report.results:
        file = inert(places.of(result.path, "").path)
        case = SubElement(
            suite, "testcase", classname="skillhub", name=inert(result.path), file=file
        )
        if why := why_it_fails(report, result):
            message = inert(f"{result.name[:80]} fails the job: {why}")
            body = SubElement(case, "failure", message=message, type=causes(report, result)[0])
        else:
            body = SubElement(case, "system-out")
        body.text = click.unstyle("\n".join(skill_lines(result, verbose=True, alone=True)))
    SubElement(suite, "system-out").text = f"{scanned(report)}. {conclusion(report)}"
    indent(root)
    stream.write('<?xml version="1.0" encoding="UTF-8"?>\n')
    stream.write(tostring(root, "us-ascii").decode() + "\n")
