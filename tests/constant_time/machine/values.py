"""What is known of a register or a word of the stack.

A value is SECRET, or a base and an offset from it.  An offset of None is public but unknown.  The
base is one of the strings below, or the name of a pointer argument, or:

  a tuple   the stack, with the offsets at which rsp was rounded down since the routine's entry
  an int    whatever the register of that number held at the entry, which may be a secret
"""

SECRET = None
NUMBER, IMAGE, SOME_ARGUMENT, ANYWHERE = "number", "image", "some argument", "anywhere"
PUBLIC, ZERO, ONE = (NUMBER, None), (NUMBER, 0), (NUMBER, 1)

RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9 = range(10)
MASKS = 16  # k0
CF, OF, ZF, SF, PF, MXCSR, UPPER = range(24, 31)  # UPPER: of ymm and zmm, or ZERO
XMM15, REGISTERS = 31, 32  # where scalar code keeps a context


def is_public(value):
    return value is not SECRET and type(value[0]) is not int


def is_argument(base):
    return type(base) is str and base not in (NUMBER, IMAGE, ANYWHERE)


def signed(number, bits=64):
    return number - (number >> bits - 1 << bits)


def join(a, b):
    """What holds of a value that is either."""
    if a == b:
        return a
    if not is_public(a) or not is_public(b):
        return SECRET
    if a[0] == b[0]:
        return a[0], None
    return SOME_ARGUMENT if is_argument(a[0]) and is_argument(b[0]) else ANYWHERE, None


def moved(value, distance):
    """value + distance, for a public distance."""
    if value is SECRET:
        return SECRET
    base, offset = value
    if offset is None or distance is None:
        return SECRET if type(base) is int else (base, None)
    return base, (offset + distance) % 2**64 if base == NUMBER else offset + distance


def total(a, b, scale=1):
    """a + scale * b.  Pointers only ever move by numbers, so that they keep to their base."""
    if a is SECRET or b is SECRET:
        return SECRET
    if b[0] == NUMBER:
        return moved(a, b[1] and scale * signed(b[1]))
    return total(b, a) if a[0] == NUMBER and scale == 1 else SECRET


def cut(value, bits):
    if bits == 64:
        return value
    if value is SECRET or value[0] != NUMBER:
        return SECRET
    return NUMBER, value[1] and value[1] % (1 << bits)


SIGN_OF = {"add": 1, "sub": -1}
OPERATIONS = {
    "add": lambda x, y, bits: x + y,
    "sub": lambda x, y, bits: x - y,
    "and": lambda x, y, bits: x & y,
    "or": lambda x, y, bits: x | y,
    "xor": lambda x, y, bits: x ^ y,
    "imul": lambda x, y, bits: x * y,
    "shl": lambda x, y, bits: x << y % max(bits, 32),
    "shr": lambda x, y, bits: x >> y % max(bits, 32),
    "sar": lambda x, y, bits: signed(x, bits) >> y % max(bits, 32),
}
SECRET_FLAGS, PUBLIC_FLAGS, TRUTH = (SECRET,) * 5, (PUBLIC,) * 5, (ZERO, ONE)


def calculate(name, a, b, bits):
    """The result, and the five flags from CF on."""
    if a is SECRET or b is SECRET:
        return SECRET, SECRET_FLAGS
    (first, x), (second, y) = a, b
    known = x is not None and y is not None
    if first == second == NUMBER:
        if not known:
            return PUBLIC, PUBLIC_FLAGS
    elif first == second and known and name == "sub" and bits == 64:
        x, y = x + 2**62, y + 2**62  # no buffer wraps around the address space
    else:
        result = cut(total(a, b, SIGN_OF[name]), bits) if name in SIGN_OF else SECRET
        return result, PUBLIC_FLAGS if is_public(a) and is_public(b) else SECRET_FLAGS

    exact = OPERATIONS[name](x, y, bits)
    result = exact % (1 << bits)
    carry = overflow = PUBLIC
    if name in SIGN_OF:
        carry = TRUTH[exact != result]
        overflow = TRUTH[signed(x, bits) + SIGN_OF[name] * signed(y, bits) != signed(result, bits)]
    return (NUMBER, result), (carry, overflow, TRUTH[not result], TRUTH[result >> bits - 1], PUBLIC)
