"""The `runner` fixture, the markers, and the summary of which back ends ran and how."""

import os
from collections import Counter, defaultdict

import pytest

from tests.support.runners import BEST, EMU, RUNNERS, SKIPPED_CASES, Runner
from tools.project import BUILD, build_lacks
from tools.runners import NOT_INSTALLED, cpu_lacks

pytest.register_assert_rewrite("tests.protocols.csidh_checks")

ESSENTIAL = ("test_kernels", "test_vectors")


def pytest_addoption(parser):
    parser.addoption("--everything", action="store_true", help="leave out no test to save time")
    parser.addoption(
        "--only-left-out", action="store_true", help="run only what is left out otherwise"
    )


def pytest_configure(config):
    if any(" 0\n" in path.read_text() for path in BUILD.glob("gen/backends.h")):
        raise pytest.UsageError("the tests need every back end: build with BACKENDS=all")
    # Child processes get the module path of pyproject.toml, and the build folder's full name.
    os.environ["PYTHONPATH"] = os.pathsep.join(map(str, config.getini("pythonpath")))
    os.environ["VELU8_BUILD"] = str(BUILD)
    config.addinivalue_line("markers", "lengthy: too long for emulated IFMA in `make check`")
    config.addinivalue_line(
        "markers",
        "repeated(*runners): it runs the code of another test again, so `make check` leaves it "
        "out; if back ends or runners are named, only on those, and never on the CPU's best",
    )
    config.addinivalue_line("markers", "needs(*primes): skip unless the build has these primes")


def pytest_make_parametrize_id(val):
    return val.id if isinstance(val, Runner) else None


@pytest.fixture(params=RUNNERS)
def runner(request):
    """Each way to run a back end.  A test may parametrize `runner` itself, to take fewer."""
    return request.param


def runner_of(item):
    return item.callspec.params.get("runner") if hasattr(item, "callspec") else None


def why_left_out(item):
    """Of `make check`.  An emulator adds little where a faster runner has the same back end."""
    runner = runner_of(item)
    if item.path.name.startswith("long_"):
        return None
    for mark in item.iter_markers("repeated"):
        if not mark.args or (runner != BEST and {runner.backend, runner.id} & {*mark.args}):
            return "it repeats another test's code paths; `make test-long` runs it"
    if not runner:
        return None
    native, essential = not cpu_lacks(runner.backend), item.path.name.startswith(ESSENTIAL)
    if native and (runner.slow or (runner.emulated and not essential)):
        return f"this CPU runs {runner.backend} itself"
    if runner.slow and not EMU.skip_reason and not essential:
        return "this CPU emulates ifma faster than Bochs does"
    if runner.emulated and item.get_closest_marker("lengthy"):
        return "too long for emulated IFMA; `make test-long` runs it"
    return None


def pytest_collection_modifyitems(config, items):
    if config.getoption("only_left_out"):
        config.hook.pytest_deselected(items=[item for item in items if not why_left_out(item)])
        items[:] = filter(why_left_out, items)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    if runner := runner_of(item):
        item.user_properties.append(("runner", runner.id))
        if runner.skip_reason:
            pytest.skip(runner.skip_reason)
    if reason := build_lacks(*(name for mark in item.iter_markers("needs") for name in mark.args)):
        pytest.skip(reason)
    everything = item.config.getoption("everything") or item.config.getoption("only_left_out")
    if not everything and (reason := why_left_out(item)):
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
