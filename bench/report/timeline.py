"""Asks the planner for a schedule, and replays it to place each op in time and in the triangle."""

import json
import subprocess
from collections import defaultdict
from dataclasses import dataclass, field
from enum import IntEnum

METHODS = ("best", "optimal", "pcp", "modified-pcp", "pcs-hu", "pcs-cg")  # as velu8_method


class Kind(IntEnum):
    """As velu8_op_kind."""

    LADDER = 0
    MULTIPLY = 1
    GENERATE = 2
    EVALUATE = 3
    BARRIER = 4


@dataclass
class Costs:
    multiply: int
    multiply_setup: int
    generate: int
    ladder: int
    barrier: int
    transfer: int
    evaluate: list[int]


# (curve, j) is [d^j] of the kernel's image on that curve.  Pushed point k has j = -1 - k.
Vertex = tuple[int, int]


@dataclass
class Op:
    worker: int
    kind: int
    curve: int
    codomain: int
    times: int
    sources: list[int]
    targets: list[int]
    start: int = 0
    end: int = 0
    edges: list[tuple[Vertex, Vertex]] = field(default_factory=list)


@dataclass
class Plan:
    steps: int
    points: int
    workers: int
    method: str
    cost: int
    costs: Costs
    ops: list[Op]


def make_plan(dumper: str, model: str, steps: int, points: int, workers: int, method: str) -> Plan:
    numbers = map(str, (steps, points, workers, METHODS.index(method)))
    dump = json.loads(subprocess.check_output([dumper, model, *numbers]))
    ops = [Op(**op) for op in dump["ops"]]
    return Plan(steps, points, workers, method, dump["cost"], Costs(**dump["costs"]), ops)


class Replay:
    """Fills in each op's times and edges.  `barriers` lists the time at which a barrier opens."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.vertices = {k: (0, -1 - k) for k in range(plan.points)} | {plan.points: (0, 0)}
        self.point_holders: dict[int, set[int]] = defaultdict(lambda: {0})
        self.curve_holders: dict[int, set[int]] = defaultdict(lambda: {0})
        self.barriers: list[int] = []
        time = 0
        for number, ops in enumerate(self.rounds()):
            if number:
                time += plan.costs.barrier
                self.barriers.append(time)
            clock = [time] * plan.workers
            for op in ops:
                op.start = clock[op.worker]
                op.end = clock[op.worker] = op.start + self.transfers(op) + self.execute(op)
            time = max(clock)
        if time != plan.cost:
            raise ValueError(f"the ops take {time} cycles, but the planner says {plan.cost}")

    def rounds(self) -> list[list[Op]]:
        rounds: dict[int, list[Op]] = defaultdict(list)
        passed = [0] * self.plan.workers
        for op in self.plan.ops:
            if op.kind == Kind.BARRIER:
                passed[op.worker] += 1
            else:
                rounds[passed[op.worker]].append(op)
        return [rounds[number] for number in range(passed[0] + 1)]

    def transfers(self, op: Op) -> int:
        read = [self.curve_holders[op.curve]]
        if op.kind != Kind.LADDER:
            read += [self.point_holders[slot] for slot in op.sources]
        missing = sum(op.worker not in holders for holders in read)
        for holders in read:
            holders.add(op.worker)
        if op.kind == Kind.GENERATE:
            self.curve_holders[op.codomain] = {op.worker}
        else:
            self.point_holders.update({slot: {op.worker} for slot in op.targets})
        return missing * self.plan.costs.transfer

    def execute(self, op: Op) -> int:
        costs = self.plan.costs
        if op.kind == Kind.GENERATE:
            op.edges = [(self.vertices[op.sources[0]],) * 2]
            return costs.generate
        if op.kind == Kind.LADDER:
            self.vertices[op.targets[0]] = (0, op.times)
            op.edges = [((0, op.times),) * 2]
            return costs.ladder * (self.plan.steps - op.times)
        evaluates = op.kind == Kind.EVALUATE
        for source, target in zip(op.sources, op.targets, strict=True):
            curve, j = self.vertices[source]
            self.vertices[target] = (curve + 1, j) if evaluates else (curve, j + op.times)
            op.edges.append(((curve, j), self.vertices[target]))
        if evaluates:
            return costs.evaluate[len(op.sources)]
        return costs.multiply * op.times + costs.multiply_setup
