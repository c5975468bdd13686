"""The instructions that kernels may use.  Any other is refused, as its time may vary."""

import re

from iced_x86 import CpuidFeature as Feature

# Their time does not depend on their operands' values, on any processor that the library supports.
INTEGER = re.compile(
    r"""mov(zx|sx|sxd)?|lea|xchg|push|pop|leave|nop|endbr64|cmov\w+|set\w+|cdqe?|cqo|bswap
    |add|adc|adcx|adox|sub|sbb|inc|dec|neg|cmp|test|and|andn|or|xor|not|mul|mulx|imul|bt[crs]?
    |sh[lr][dx]?|sarx?|ro[lr]|rorx|bzhi|pdep|pext|clc|stc|cmc|v?(ld|st)mxcsr|vzero(upper|all)
    |k(mov|and|andn|or|xor|xnor|not|shift[lr]|ortest|test)[bw]
    |v?mov([dq]|dq[au](32|64)?|[au]p[sd])|v?p(and|andn|or|xor)[dq]?|v?(and|andn|or|xor)p[sd]
    |vp(add|sub|abs|m(in|ax)[su]|mull|mulu?d|ro[lr]v?|s[lr]lv?|srav?|ternlog|blendm|testn?m)[dq]
    |vpmadd52[lh]uq|vpcmp(eq|gt|u)?[dq]|vpmov([sz]x[bwd]q|[dq]2m|m2[dq])|vblendmpd
    |vp?broadcast\w+|vperm(q|pd|ilpd|[it]2(q|pd))|vshuf(pd|[if]64x2)|vpshufd|valignq
    |vpblend(d|vb)|vpermd|vperm2i128|vpshufb|vpackssdw|vpmovmskb|vpmovzxbd
    |vp?unpck[lh](qdq|pd)|v(extract|insert)[if](128|64x[24])""",
    re.VERBOSE,
)

# For fma alone.  These take longer on subnormals, and obey MXCSR.
FLOATING = re.compile(r"v(add|sub|mul|cmp|rndscale|fn?m(add|sub)\d+)pd|vcvt(u?qq2pd|t?pd2u?qq)")

# Allowed where all that they read is public.
VARIABLE_TIME = re.compile(r"i?div|bs[fr]")

# What dispatch makes sure of.
BASE = {Feature.INTEL8086, Feature.INTEL186, Feature.INTEL386, Feature.INTEL486, Feature.X64}
BASE |= {Feature.CMOV, Feature.SSE, Feature.SSE2, Feature.MULTIBYTENOP, Feature.CET_IBT}
ADX = BASE | {Feature.BMI2, Feature.ADX}
AVX2 = BASE | {Feature.AVX, Feature.AVX2}
FMA = ADX | AVX2 | {Feature.AVX512F, Feature.AVX512DQ, Feature.AVX512VL}
IFMA = FMA | {Feature.AVX512_IFMA}
FEATURES = {"base": BASE, "adx": ADX, "avx2": AVX2, "fma": FMA, "ifma": IFMA}
