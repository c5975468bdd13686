"""The `runner` fixture, the `needs` marker, and the summary of which back ends ran and how."""

import os
from collections import Counter, defaultdict

import pytest
from runners import EMU, NOT_INSTALLED, RUNNERS, SKIPPED_CASES, Runner, build_lacks

ALWAYS_IN_BOCHS = ("test_kernels", "test_vectors", "long_")


def pytest_configure(config):
    config.addinivalue_line("markers", "needs(*primes): skip unless the build has these primes")


def pytest_make_parametrize_id(val):
    return val.id if isinstance(val, Runner) else None


@pytest.fixture(params=RUNNERS)
def runner(request):
    """Each way to run a back end.  A test may parametrize `runner` itself, to take fewer."""
    return request.param


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    runner = item.callspec.params.get("runner") if hasattr(item, "callspec") else None
    if runner:
        item.user_properties.append(("runner", runner.id))
        if runner.skip_reason:
            pytest.skip(runner.skip_reason)
        if runner.slow and not EMU.skip_reason and not item.path.name.startswith(ALWAYS_IN_BOCHS):
            pytest.skip("this CPU runs the vector back ends itself")
    if reason := build_lacks(*(name for mark in item.iter_markers("needs") for name in mark.args)):
        pytest.skip(reason)


def skip_reason(report):
    return report.longrepr[2].removeprefix("Skipped: ")


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    report = (yield).get_result()
    if report.when == "call":
        if report.passed and SKIPPED_CASES:
            reason = f"none failed, but it skipped {', '.join(dict.fromkeys(SKIPPED_CASES))}"
            report.outcome, report.longrepr = "skipped", (*report.location[:2], reason)
        SKIPPED_CASES.clear()
    if report.skipped and os.environ.get("CI") == "true" and NOT_INSTALLED in str(report.longrepr):
        report.outcome, report.longrepr = "failed", f"CI=true, but {skip_reason(report)}"


def pytest_terminal_summary(terminalreporter):
    counts, reasons = defaultdict(Counter), {}
    for outcome in ("passed", "failed", "error", "skipped"):
        for report in terminalreporter.stats.get(outcome, []):
            if name := dict(getattr(report, "user_properties", ())).get("runner"):
                counts[name][outcome] += 1
                if report.skipped:
                    reasons[name] = skip_reason(report)
    if counts:
        terminalreporter.section("back ends, and how they ran")
    for name, count in sorted(counts.items()):
        line = ", ".join(f"{number} {outcome}" for outcome, number in count.items())
        if set(count) == {"skipped"}:
            line = f"NOT RUN: {reasons[name]}"
        terminalreporter.line(f"{name:16}{line}")
