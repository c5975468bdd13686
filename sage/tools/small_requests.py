"""The requests for the `element` and `two_points` cases of a vector file."""

from collections.abc import Iterator

from formats.vector_file import LANES, Case
from tools.request import QUICK_BITS, Request, Writer, fill_lanes, grouped, mask, number

UNARY = {"half": "half", "conj": "conjugate", "re": "re", "im": "im"}


def signed(value: int) -> str:
    return value.to_bytes(8, "little", signed=True).hex()


class SmallScript(Writer):
    def lanes(self, kind: str, *shared: str) -> Iterator[list[Case]]:
        """Groups of eight that agree in these members, of which a call takes one for all lanes."""
        for cases in grouped(self.cases(kind), lambda case: [case[name] for name in shared]):
            yield from fill_lanes(cases)

    def call(
        self, operation: str, group: list[Case], operands: list[str], result: str, cost: int = 0
    ) -> Iterator[Request]:
        """Once as it is, and once over its first operand.  `cost` is in bits of a scalar."""
        results = [self.column(group, result)]
        request = self.request(operation, group, operands, results, quick=cost <= QUICK_BITS)
        return self.with_aliases(request, 1)

    def elements(self) -> Iterator[Request]:
        for case in self.cases("element"):
            constant = self.column([case] * LANES, "constant")
            yield self.request("set_int", [case], [signed(case["value"])], [constant])
        for group in self.lanes("element"):
            for operation, result in UNARY.items():
                yield from self.call(operation, group, [self.column(group, "a")], result)
        for group in self.lanes("element", "factor"):
            operands = [self.column(group, "a"), signed(group[0]["factor"])]
            yield from self.call("mul_int", group, operands, "multiple")
        for group in self.lanes("element", "scalar", "bits"):
            operands = [self.column(group, "a"), self.column(group[:1], "scalar")]
            operands.append(self.column(group, "bits"))
            yield from self.call("pow", group, operands, "power", group[0]["bits"])

    def points(self) -> Iterator[Request]:
        for group in self.lanes("two_points", "n"):
            n = group[0]["n"]
            operands = [self.column(group, "p"), number(n), self.column(group, "curve")]
            yield from self.call("xdbl_n", group, operands, "doubled", n)
        for k, group in enumerate(self.lanes("two_points")):
            p, q, curve = (self.column(group, member) for member in ("p", "q", "curve"))
            yield self.request("point_equal", group, [p, q], [], mask(c["equal"] for c in group))
            on_curve = mask(case["on_curve"] for case in group)
            yield self.request("on_curve", group, [p, curve], [], on_curve, quick=k == 0)
            exists = mask(case["difference"] is not None for case in group)
            results = [self.column(group, "difference")]
            request = self.request("xdifference", group, [p, q, curve], results, exists, k == 0)
            yield from self.with_aliases(request, 2)

    def __iter__(self) -> Iterator[Request]:
        yield from self.elements()
        yield from self.points()
