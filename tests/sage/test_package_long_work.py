"""Ctrl-C, progress bars and a cluster.  Each interrupted call would take minutes or days."""

import signal
import subprocess
import sys

import pytest

from tests.support.given import needs_classes
from tests.support.package import ENVIRONMENT, python, velu8
from tests.support.runners import require_module
from tools.project import ROOT

INTERRUPTED = """
import gc, os, signal, threading, velu8
threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    {call}
except KeyboardInterrupt:
    print("interrupted", gc.isenabled(), velu8.isogeny((3, 0), (1, 0), 4, prime=431)[0])
"""
OWN = "velu8.CSIDH(ells=[3, 5, 7], bounds=1)"
LONG_CALLS = {
    "large exponents": f"{OWN}.action_vartime(0, [[2**31 - 1] * 3] * 64, threads=2)",
    "a long batch": "velu8.isogeny([3] * 10**4, 1, 65537, prime=2**521 - 1)",
    "one long item": "velu8.isogeny(3, 1, 16777213**9, [5] * 50, prime=2**4253 - 1)",
    "many keys": f"{OWN}.keygen(10**10)",
    "many keys from a source": f"{OWN}.keygen(10**10, rng=os.urandom)",
}


@needs_classes
@pytest.mark.parametrize("call", LONG_CALLS)
def test_ctrl_c_ends_a_call_and_the_package_works_on(call):
    result = subprocess.run(
        [sys.executable, "-c", INTERRUPTED.format(call=LONG_CALLS[call])],
        env=ENVIRONMENT,
        capture_output=True,
        text=True,
        timeout=60,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a job may ignore it
        check=False,
    )
    assert (result.returncode, result.stdout, result.stderr) == (
        0,
        "interrupted True (18, 0)\n",
        "",
    )


@needs_classes
def test_a_signals_own_exception_comes_out_of_a_seeded_keygen():
    code = f"""
import signal, velu8
signal.signal(signal.SIGALRM, lambda *_: 1 / 0)
for _ in range(20):
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.01)
        {OWN}.keygen(10**10, seed=b"")
    except ZeroDivisionError:
        print(end=".")
"""
    assert python(code).stdout == "." * 20


@needs_classes
def test_no_python_code_or_collection_runs_on_another_thread():
    code = """
import gc, threading, velu8
seen = set()
gc.callbacks.append(lambda *_: seen.add(threading.get_ident()))
gc.set_threshold(1)
for _ in range(30):
    velu8.isogeny([(3, 0)] * 20, (1, 0), 4, prime=431, threads=2)
print(seen == {threading.get_ident()})
"""
    assert python(code).stdout == "True\n"


@needs_classes
def test_a_call_works_while_python_exits():
    call = "print(velu8.isogeny((3, 0), (1, 0), 4, prime=431)[0])"
    assert python(f"import atexit, velu8; atexit.register(lambda: {call})").stdout == "(18, 0)\n"


@needs_classes
def test_a_bar_counts_items_and_the_strides_of_one(monkeypatch, capsys):
    require_module("tqdm")
    assert velu8.isogeny([(3, 0)] * 25, (1, 0), 4, prime=431, progress=True)[24][0] == (18, 0)
    assert "25.0/25.0" in capsys.readouterr().err
    shares = []
    monkeypatch.setattr("tqdm.auto.tqdm.update", lambda _, share: shares.append(share))
    velu8.CSIDH(ells=[3, 5, 7], bounds=1).action_vartime(0, [1000, 0, -7], progress=True)
    assert 0 < max(shares) < 1 and sum(shares) == pytest.approx(1)


@needs_classes
def test_the_sweep_runs_on_a_local_cluster():
    require_module("distributed")
    command = [sys.executable, ROOT / "examples/sweep.py"]
    printed = subprocess.check_output(command, env=ENVIRONMENT, text=True, timeout=300)
    assert printed.endswith("2401 keys reach 139 curves\n")  # PARI's class number for -4 * 9239
