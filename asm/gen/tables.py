"""The C that describes a build's primes: plain data, in the types of c/field/table.h."""

import math

import size_classes
from backends import BACKENDS
from include_file import has_theta, word_count, words
from layout import Layout, unsigned_limbs

MODULES = {
    1: ("field", "curve", "poly", "small", "isogeny", "csidh"),
    2: ("field", "curve", "poly", "small", "isogeny", "pairing", "theta"),
}
FIELDS = {1: "fp", 2: "fp2"}
# Fp's tables refer to it weakly, so that CSIDH links without it.  The prime's accessor brings it.
OPTIONAL = "small"


def degrees(p: int) -> tuple[int, ...]:
    return (1, 2) if p % 4 == 3 else (1,)


def modules(layout: Layout, degree: int) -> list[str]:
    theta = layout.generic or has_theta(layout.p)
    return [module for module in MODULES[degree] if module != "theta" or theta]


def widths(layout: Layout, degree: int) -> dict[str, int]:
    """The items of each lane layout, the widest first.

    avx2 has narrow ones only over Fp2, and AVX-512 only with an unrolled core.
    """
    if layout.radix == 64:
        return {"SCALAR": 1}
    if layout.lane_bits == 32:
        return {"WIDE": 8, "HALF": 4} | ({"NARROW1": 1, "NARROW2": 2} if degree == 2 else {})
    return {"WIDE": 8} | ({} if layout.block else {"NARROW1": 1, "NARROW2": 2, "NARROW4": 4})


def table(name: str, backend: str, layout: Layout, degree: int, kind: str) -> tuple[str, str]:
    """Its symbol and definition.  Its ground is Fp's table of that kind, or else the half one."""
    own, of_fp = widths(layout, degree), widths(layout, 1)
    width, lanes, narrow = own[kind], max(own.values()), "NARROW" in kind
    ground, symbol = (
        f"velu8_{name}_{backend}_{FIELDS[d]}" + f"x{items}" * (items < lanes)
        for d, items in ((1, of_fp.get(kind) or of_fp["HALF"]), (degree, width))
    )
    formulas = symbol.replace(name, size_classes.FORMULAS) if layout.generic else symbol
    built = {
        m: f"{symbol if m == 'field' else formulas}_{m}_module" for m in modules(layout, degree)
    }
    factor = layout.max_magnitude if degree == 1 else layout.complex_limit
    members = {
        "core": f"VELU8_{backend.upper()}",
        "width": width,
        "lanes": lanes,
        "narrow": int(narrow),
        "lane_bytes": layout.lane_bits // 8,
        "degree": degree,
        "size": (1 if narrow else degree) * layout.limbs * lanes * layout.lane_bits // 8,
        "bits": layout.p.bit_length(),
        "words": word_count(layout.p),
        "limbs": layout.limbs,
        "radix": layout.radix,
        "doubles": int(layout.signed),
        "unit": layout.unit,
        "operand_limit": min(factor, layout.max_product // 2),
        "product_limit": layout.max_product if degree == 1 else factor**2,
        "modulus_limbs": len(layout.modulus) - layout.zero_limbs,
        "stack_limbs": (size_classes.formulas(backend) if layout.generic else layout).limbs,
        "ground": f"&{ground}",
    } | {module: f"&{built[module]}" for module in built}
    lines = [f"extern const struct velu8_{m}_module {built[m]};" for m in built]
    lines += [f"#pragma weak {built[OPTIONAL]}"] * (degree == 1 and not layout.generic)
    lines.append(f"extern const velu8_table {ground};")
    values = ", ".join(f".{member} = {value}" for member, value in members.items())
    return symbol, "\n".join([*lines, f"const velu8_table {symbol} = {{{values}}};\n"])


def fields(name: str, degree: int, layouts: dict[str, Layout]) -> str:
    """The field of one degree on every back end.  One that the build leaves out has no tables."""
    text = f'#include "c/field/prime.h"\nextern const velu8_prime velu8_prime_of_{name};\n'
    for backend in BACKENDS:
        symbols = {}
        for kind in widths(layouts[backend], degree) if backend in layouts else ():
            symbols[kind], definition = table(name, backend, layouts[backend], degree, kind)
            text += definition
        main = next((f"&{symbol}" for symbol in symbols.values()), "NULL")
        vectors = "".join(f"[VELU8_{k}] = &{s}, " for k, s in symbols.items() if k != "SCALAR")
        text += f"#undef MAIN_TABLE_{backend}\n#undef VECTOR_TABLES_{backend}\n"
        text += f"#define MAIN_TABLE_{backend} {main}\n#define VECTOR_TABLES_{backend} {vectors}\n"
    return text + f"VELU8_DEFINE_FIELDS(velu8_{FIELDS[degree]}_of_{name}, velu8_prime_of_{name})\n"


def fp_file(name: str, p: int, layouts: dict[str, Layout]) -> str:
    count = word_count(p)
    hasse = (unsigned_limbs(q + 1 + math.isqrt(4 * q), 64, 2 * count + 1) for q in (p, p * p))
    arrays = (f"(const uint64_t[]){{{words(x)}}}" for x in (unsigned_limbs(p, 64, count), *hasse))
    prime = '{{"{}", {}, {}, {{{}, {}}}}}'.format(name, p.bit_length(), *arrays)
    return fields(name, 1, layouts) + f"const velu8_prime velu8_prime_of_{name} = {prime};\n"


def fields_file(name: str, p: int, layouts: dict[str, Layout]) -> str:
    """Fp2 and the accessor stand apart from Fp, so that CSIDH links neither."""
    symbols = [f"velu8_{name}_{backend}_fp_{OPTIONAL}_module" for backend in layouts]
    text = "".join(f"extern const struct velu8_{OPTIONAL}_module {m};\n" for m in symbols)
    text += (
        f"__attribute__((used)) static const void *const linked[] = {{&{', &'.join(symbols)}}};\n"
    )
    if 2 not in degrees(p):
        return f'{text}#include "c/field/prime.h"\nVELU8_DEFINE_ACCESSOR({name}, NULL)\n'
    text += fields(name, 2, layouts)
    return text + f"VELU8_DEFINE_ACCESSOR({name}, velu8_fp2_of_{name})\n"


def classes_file(classes: dict[str, dict[str, Layout]]) -> str:
    """The patterns that c/runtime/create.c copies."""
    text, rows = '#include "c/runtime/classes.h"\n', ""
    for name, layouts in classes.items():
        bits = next(iter(layouts.values())).p.bit_length()
        text += fields(name, 1, layouts) + fields(name, 2, layouts)
        text += f"const velu8_prime velu8_prime_of_{name} = {{.bits = {bits}}};\n"
        rows += f"{{velu8_fp_of_{name}, velu8_fp2_of_{name}}}, "
    return text + f"const velu8_field *const velu8_size_classes[][2] = {{{rows}{{NULL}}}};\n"


def primes_header(chosen: dict[str, int], built_in: dict[str, int]) -> str:
    names = " ".join(f"X({name})" for name in chosen)
    lines = ['#include "c/field/table.h"', f"#define VELU8_EACH_PRIME(X) {names}"]
    for name in built_in | chosen:
        for degree, field in FIELDS.items():
            symbol = f"velu8_{field}_of_{name}"
            exists = name in chosen and degree in degrees(chosen[name])
            lines += [f"extern const velu8_field {symbol}[];"] * exists
            lines.append(f"#define VELU8_{field.upper()}_OF_{name} {symbol if exists else 'NULL'}")
    return "\n".join(lines) + "\n"
