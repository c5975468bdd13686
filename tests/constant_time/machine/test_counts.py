"""The counts of operations in the tables, on which every cost rests, against the calls made."""

import pytest

from tests.support.cases import LEAST, each_prime
from tests.support.runners import require_module
from tools.project import BUILD
from tools.runners import NEEDS


def wrong_counts(prime, backend, edit=lambda kernel: kernel):
    """Returns the kernels whose counts are wrong, and how many kernels there are."""
    objects = require_module("tests.constant_time.machine.objects")
    image = objects.Image(objects.objects_of(BUILD, prime, backend))
    tracer = require_module("tests.constant_time.machine.counts").Tracer(image, backend)
    wrong, total = [], 0
    for table in objects.tables_of(image):
        for kernel in map(edit, table.kernels()):
            if table.module == "field" and not is_priced_formula(table.field, kernel.name):
                continue
            total += 1
            once, each_pass = kernel.counts[:8], kernel.counts[8:]
            for passes in (0, 3) if any("size_t" in p for p in kernel.parameters) else (0,):
                stated = [a + passes * b for a, b in zip(once, each_pass, strict=True)]
                if stated != (made := tracer.counts(kernel, passes)):
                    wrong.append((kernel.name, table.field, passes, stated, made))
    return wrong, total


def is_priced_formula(field, name):
    """Those of the field module whose counts c/field/costs.c reads."""
    return name == "sum_product" or (field == "fp2" and name in ("mul", "sqr", "inv"))


@pytest.mark.parametrize("backend", NEEDS)
@pytest.mark.parametrize("prime", each_prime())
def test_a_formula_makes_the_calls_that_its_table_counts(prime, backend):
    wrong, total = wrong_counts(prime, backend)
    assert not wrong and total > 30


@pytest.mark.parametrize(("name", "byte"), [("xdbl", 0), ("ladder", 8 + 3)])
def test_a_wrong_count_is_caught(name, byte):
    def edit(kernel):
        counts = bytearray(kernel.counts)
        counts[byte] += kernel.name == name
        return kernel._replace(counts=counts)

    wrong, _ = wrong_counts(LEAST.name, "base", edit)
    assert {kernel for kernel, *_ in wrong} == {name}
