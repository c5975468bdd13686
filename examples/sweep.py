"""A sweep on a dask cluster: how many curves does each of a few toy CSIDH key spaces reach?

    python examples/sweep.py                      # on this machine
    python examples/sweep.py tcp://host:8786      # on that scheduler, whose workers have velu8

It needs `pip install distributed`.  Sets, results and errors pickle, so they travel as they are."""

import importlib
import itertools
import sys

import velu8

ELLS = (3, 5, 7, 11)
P = 8 * 3 * 5 * 7 * 11 - 1


def curves_reached(csidh: velu8.CSIDH, first: int, bound: int) -> set[bytes]:
    """By the keys with that first exponent.  One batch keeps a worker's lanes full."""
    rest = itertools.product(range(-bound, bound + 1), repeat=len(csidh.ells) - 1)
    return set(csidh.public([(first, *others) for others in rest]))


def main() -> None:
    distributed = importlib.import_module("distributed")
    local = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with distributed.Client(*sys.argv[1:], **({} if sys.argv[1:] else local)) as client:
        for bound in (1, 2, 3):
            csidh = velu8.CSIDH(p=P, ells=ELLS, bounds=bound)
            firsts = range(-bound, bound + 1)
            parts = [client.submit(curves_reached, csidh, first, bound) for first in firsts]
            curves = set().union(*client.gather(parts))
            print(f"|e| <= {bound}: {len(firsts) ** len(ELLS)} keys reach {len(curves)} curves")


if __name__ == "__main__":
    main()
