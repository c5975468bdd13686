"""The library inside someone else's process.  Each program of host/ says what it does."""

import re

import pytest

from formats import sqisign_sets
from tests.packaging.tools import INCLUDE, output
from tools.project import BUILD, PRIMES, ROOT

ARCHIVE, SHARED = BUILD / "libvelu8.a", BUILD / "libvelu8.so"


@pytest.fixture
def program(tmp_path):
    def compiled(name, *inputs):
        source = ROOT / f"tests/packaging/host/{name}.c"
        output("cc", "-D_GNU_SOURCE", INCLUDE, source, *inputs, "-pthread", "-o", tmp_path / name)
        return tmp_path / name

    return compiled


@pytest.mark.needs("p434", "csidh512")
def test_a_cancellation_waits_until_each_call_has_returned(program):
    calls = "sike_find csidh_find pool_create sike_keygen sike_encaps csidh_keygen"
    calls += " csidh_keygen_from csidh_public sike_find cancelled\n"
    assert output(program("cancelled", ARCHIVE)) == calls


@pytest.mark.needs("p434", "csidh512")
@pytest.mark.parametrize("as_plugin", [False, True])
def test_unloading_frees_the_caches(program, as_plugin, tmp_path):
    library = tmp_path / "plugin.so" if as_plugin else SHARED
    if as_plugin:
        whole = ["-Wl,--whole-archive", ARCHIVE, "-Wl,--no-whole-archive"]
        output("cc", "-shared", *whole, "-pthread", "-o", library)
    no_thread_cache = {"GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}
    sets = ["csidh512", "csidh512-oayt", "csidh512-dummyfree", "ctidh511", "ctidh512"]
    sets += [name for name in PRIMES if re.fullmatch(r"(ctidh|sqale)\d+", name)]
    sets += [s.name for s in sqisign_sets.SETS.values() if s.prime in PRIMES]
    assert int(output(program("reload", "-ldl"), library, *sets, **no_thread_cache)) < 1000


@pytest.mark.needs("p434", "csidh512")
@pytest.mark.parametrize("inputs", [[ARCHIVE], [SHARED], [ARCHIVE, "-static"]], ids=len)
def test_calls_still_work_while_the_process_exits(program, inputs):
    output(program("at_exit", *inputs), MALLOC_PERTURB_=165, LD_LIBRARY_PATH=BUILD)


@pytest.mark.parametrize("inputs", [[ARCHIVE], [SHARED]], ids=["archive", "shared"])
def test_a_pool_minds_thread_local_storage_many_cpus_and_a_child_with_its_id(program, inputs):
    assert output(program("pools", *inputs), LD_LIBRARY_PATH=BUILD) == "3 3 1\n"


def test_every_object_is_marked_for_indirect_branch_tracking_and_shadow_stacks():
    members = output("readelf", "--notes", ARCHIVE).split("File: ")[1:]
    assert members
    assert [m.split()[0] for m in members if not re.search("feature: IBT, SHSTK", m)] == []
