"""What the stored theta chains cover, and the images that are right up to an automorphism."""

from dataclasses import replace

import pytest

from formats import vector_file
from tests.support.runners import BASE, FAST, SLOW
from tests.support.vectors import VECTOR_FOLDER
from tools import replay
from tools.batch_requests import Shape
from tools.make_vectors import THETA_SHARES, VERSION_2
from tools.project import BUILT
from tools.theta_requests import ThetaScript

FILES = {
    name: vector_file.read(VECTOR_FOLDER / VERSION_2 / f"{name}-fp2.json") for name in THETA_SHARES
}


def valid(file):
    return [case for case in file.cases if case["kind"] == "theta" and case["status"] == "ok"]


def with_automorphisms(file):
    return [case for case in valid(file) if len(case["images"]) > 1]


@pytest.mark.parametrize("name", FILES)
def test_the_shortest_and_the_longest_chain_are_stored(name):
    lengths = [case["n"] for case in valid(FILES[name])]
    assert min(lengths) == 3 and (FILES[name].p + 1) % 2 ** (max(lengths) + 1)


def test_each_kind_of_automorphism_is_stored():
    notes = {case["note"] for file in FILES.values() for case in with_automorphisms(file)}
    assert notes == {"j = 0", "j = 1728", "equal factors"}


def images_of(runner, counts):
    """For each such case and count, the set of its items' images."""
    requests = [
        ThetaScript(FILES[name]).batch(case["n"], [case] * k, len(case["points"]), Shape(k))
        for name in ("p248", "p434")
        if name in BUILT
        for case in with_automorphisms(FILES[name])
        for k in counts
    ]
    found = []
    for request, reply in zip(requests, replay.replies_to(runner, requests), strict=True):
        assert request.normalized(reply) == request.reply
        size = len(reply[-1]) // len(request.notes)
        found.append({reply[-1][k : k + size] for k in range(0, len(reply[-1]), size)})
    return found


@pytest.mark.needs("p248")
@pytest.mark.parametrize("runner", [*FAST, *SLOW])
@pytest.mark.repeated("fma-bochs", "ifma-bochs")
def test_the_automorphism_depends_on_neither_the_back_end_nor_the_count(runner):
    counts = (1, 8) if runner.slow else (1, 2, 4, 8, 9)
    assert images_of(runner, counts) == images_of(BASE, [1] * len(counts))


@pytest.mark.needs("p248")
@pytest.mark.parametrize("note", ["j = 1728", "equal factors"])
def test_one_automorphism_must_serve_all_points(note):
    case = next(case for case in valid(FILES["p248"]) if case["note"] == note)
    first, second = case["images"]
    mixed = [first[:2] + second[2:], second[:2] + first[2:]]
    for images, wrong in (([first, second], False), ([second, first], False), (mixed, True)):
        file = replace(FILES["p248"], cases=[case | {"images": images}])
        assert bool(replay.check(BASE, replay.requests_for([file], quick=False))) == wrong
