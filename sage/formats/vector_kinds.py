"""The statuses and the kinds of case in each version of the vector format.

A version has all that the earlier ones have.  Once it is released, its entries never change."""

# The numbers of <velu8/core.h>.
NEW_STATUSES = {
    1: {
        "ok": 0,
        "range": 9,
        "singular": 10,
        "kernel_order": 11,
        "ell_composite": 12,
        "hasse": 14,
        "two_over_fp": 15,
    },
    2: {
        "ell_unsupported": 13,
        "ell_repeated": 19,
        "no_model": 20,
        "not_isomorphic": 21,
        "needs_fp2": 22,
        "torsion_order": 23,
        "point_count": 24,
        "not_torsion": 25,
        "not_basis": 26,
        "off_curve": 28,
        "not_isotropic": 29,
        "no_gluing": 30,
        "product_midway": 31,
        "no_splitting": 32,
    },
}

# The members of each kind of case, beside "kind" and "note".  A type with "?" may be null.  In a
# case that has a "status", it is null exactly when that is not "ok".
NEW_KINDS = {
    1: {
        "decode": "value:element as_element:status as_point:status as_curve:status",
        "field": "a:element b:element sum:element difference:element product:element "
        "negative:element square:element inverse:element root:element?",
        "point": "curve:element p:point scalar:integer bits:count "
        "twice:point thrice:point multiple:point",
        "pair": "curve:element p:element q:element difference:element scalar:integer bits:count "
        "twice:point sum:point combination:point j:element",
        "step": "degree:count curve:element kernel:element xs:points "
        "codomain:element images:points",
        "chain": "ell:count e:count curve:element kernel:point xs:points "
        "status:status codomain:element? images:points?",
        "plan": "ell:count e:count status:status",
    },
    2: {
        "element": "a:element value:int64 factor:int32 scalar:integer bits:count "
        "constant:element multiple:element power:element "
        "half:element conjugate:element re:element im:element",
        "two_points": "curve:element p:point q:point n:count "
        "doubled:point equal:boolean on_curve:boolean difference:point?",
        "factors": "factors:factors as_degree:status as_order:status",
        "isogeny": "degree:factors curve:element kernel:point xs:points "
        "status:status codomain:element? images:points?",
        "isomorphism": "from:element to:element xs:points status:status images:points?",
        "basis": "order:factors curve:element status:status basis:pair?",
        "combine": "order:factors curve:element basis:pair a:integer b:integer "
        "status:status combination:point?",
        "pairing": "order:factors curve:element pair:pair "
        "status:status weil:element? tate:element?",
        "log": "order:factors curve:element basis:pair pair:pair status:status matrix:matrix?",
        "theta": "n:count product:product kernel:generators points:product_points "
        "status:status codomain:product? images:choices?",
    },
}

VERSIONS = tuple(NEW_KINDS)
STATUSES = {name: number for new in NEW_STATUSES.values() for name, number in new.items()}
KINDS = {kind: schema for new in NEW_KINDS.values() for kind, schema in new.items()}


def first_version(name: str) -> int:
    """That has this kind or status."""
    return next(v for v in VERSIONS if name in NEW_KINDS[v] or name in NEW_STATUSES[v])
