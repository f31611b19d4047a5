import decimal
import math
from decimal import Context, Decimal as D, getcontext, localcontext
from fractions import Fraction


def show(action, *args, **options):
    try:
        print(repr(action(*args, **options)))
    except Exception as error:
        print(type(error).__name__, error)


for value in ["1.50", " -0 ", "1_000e-9", "1E+3", "-inf", "sNaN07", ".5", 10**30, True, 0.1, (1, (0, 1, 2), -1), (0, (), "F")]:
    show(D, value)
for value in ["", "1e", "1.2.3", "1e9999999999999999999", None, (2, (1,), 0), (0, (10,), 0), (0, (1,))]:
    show(D, value)
x = D("-12.345")
print(x + 1, 1 - x, x * x, 2 / x, x // 5, x % 5, divmod(100, x), x**3, 2 ** D("0.5"), pow(D(7), 222, 1000))
print(int(x), float(x), round(x), round(x, 2), math.floor(x), math.ceil(x), abs(x), -x, bool(D("0e5")), complex(x))
print(x.as_tuple(), x.as_integer_ratio(), x.adjusted(), D.from_float(0.5), Fraction(x), x.real, x.imag)
print(hash(x) == hash(Fraction(x)), hash(D("1e2")), x < -12, x == -12.345, x == Fraction(-2469, 200), Fraction(1) > x, x == "a")
for action in [lambda: x / 0, lambda: D(0) / 0, lambda: D("1e999999") * 10, lambda: D("nan") < 1, lambda: D("1e40") // 1, lambda: int(D("inf")), lambda: hash(D("snan"))]:
    show(action)
print(getcontext())
for spec in ["", ".2f", "+012,.1f", "*^14", ".0e", ".3G", ".1%", "z.0f", ".7_f", "=10.2", "d"]:
    show(lambda: [format(D(text), spec) for text in ("-12345.675", "0E+2", "-0.004", "1e-7", "9.995", "nan")])
for mode in ["UP", "DOWN", "CEILING", "FLOOR", "HALF_UP", "HALF_DOWN", "HALF_EVEN", "05UP"]:
    print(mode, *[D(text).quantize(D("0.1"), "ROUND_" + mode) for text in ("0.25", "-0.35", "1.01", "-1.59")])
show(x.quantize, D(1), "up")

with localcontext(prec=60) as context:
    print(D(2).sqrt(), D(1).exp(), D(10).ln(), D(2).log10(), D("1.0000001") ** 10**7, sep="\n")
    context.prec = 5000
    print(sum((D(1) / 7).as_tuple().digits), len(str(D(7) ** 5500)))
    context.traps[decimal.FloatOperation] = True
    show(D, 0.5)
    show(lambda: x < 0.5)
print(getcontext().prec, decimal.BasicContext, decimal.IEEEContext(64), D(1).ln(), D(1000).log10())
for options in [{"prec": 0}, {"Emin": 1}, {"clamp": 2}, {"rounding": "up"}, {"traps": [ValueError]}]:
    show(Context, **options)

values = [D(text) for text in "0 -0.00 1 -3 101 2.5 0.0999996 -7.77e9 9.9999e9 4e-11 -inf nan12 snan".split()]
small = Context(5, decimal.ROUND_HALF_EVEN, -9, 9, traps=[])
clamped = Context(3, decimal.ROUND_FLOOR, -9, 9, clamp=1, traps=[])


def outcome(context, operation, *args):
    context.clear_flags()
    result = operation(*args)
    return f"{result}:" + "".join(kind.__name__[0] for kind, is_set in context.flags.items() if is_set)


for c in (small, clamped):
    for operation in [c.abs, c.minus, c.plus, c.exp, c.ln, c.log10, c.logb, c.sqrt, c.logical_invert, c.next_minus, c.next_plus, c.normalize, c.number_class, c.to_eng_string, c.to_integral_exact, c.to_integral_value, c.create_decimal, c.is_subnormal, c.copy_negate]:
        print(*[outcome(c, operation, value) for value in values])
    # Some outcomes are shown, beside a checksum of all.
    for operation in [c.add, c.subtract, c.multiply, c.divide, c.divide_int, c.divmod, c.remainder, c.remainder_near, c.compare, c.compare_signal, c.compare_total, c.compare_total_mag, c.max, c.min, c.max_mag, c.min_mag, c.next_toward, c.quantize, c.rotate, c.shift, c.scaleb, c.same_quantum, c.copy_sign, c.logical_and, c.logical_or, c.logical_xor, small.power, lambda a, b: c.fma(a, b, 1)]:
        outcomes = [outcome(c, operation, left, right) for left in values[c is small :: 2] for right in values]
        print(int.from_bytes(" ".join(outcomes).encode()) % 1000000007, *outcomes[3::8])
