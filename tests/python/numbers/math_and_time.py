import math
import time


def attempt(action, *arguments):
    try:
        result = action(*arguments)
    except (ArithmeticError, ValueError, TypeError) as error:
        return f"{type(error).__name__}: {error}"
    # The last digit belongs to the C library.
    return f"{result:.13g}" if isinstance(result, float) else result


inf, nan = math.inf, math.nan
for function in (
    math.acos, math.acosh, math.asin, math.asinh, math.atan, math.atanh, math.cbrt, math.ceil,
    math.cos, math.cosh, math.degrees, math.erf, math.erfc, math.exp, math.exp2, math.expm1,
    math.fabs, math.floor, math.frexp, math.gamma, math.isfinite, math.isinf, math.isnan,
    math.lgamma, math.log, math.log10, math.log1p, math.log2, math.modf, math.radians, math.sin,
    math.sinh, math.sqrt, math.tan, math.tanh, math.trunc, math.ulp,
):
    print(function.__name__, [attempt(function, x) for x in (0, -1.0, 0.3, -2.5, 2000, -inf, nan)])
for function in (math.atan2, math.copysign, math.fmod, math.hypot, math.log, math.pow, math.remainder):
    pairs = [(7, 2), (-7.5, 0.5), (0.0, -1), (3, 0), (inf, 2), (2, 1), (1e300, 5), (nan, inf)]
    print(function.__name__, [attempt(function, *pair) for pair in pairs])
print(math.e, math.pi, math.tau, math.gamma(20), attempt(math.gamma, 170.5), attempt(math.sqrt, "a"))
print(attempt(math.log, 10**400), math.log2(2**5000), attempt(math.log10, 10**400 - 1))
print(math.ldexp(3, -1075), attempt(math.ldexp, 1, 1024), math.frexp(5e-324), math.fma(0.1, 10, -1))
print(math.nextafter(0, -1), math.nextafter(1, 2, steps=3), math.nextafter(-5e-324, 1), math.ulp(1))
print(math.isclose(1, 1 + 1e-10), math.isclose(0, 1e-10), math.isclose(0, 1e-10, abs_tol=1e-9))

print(math.fsum([0.1] * 10), math.fsum([1e100, 1, -1e100]), math.fsum([2.0**53, 1, 1e-100]))
print(math.fsum([]), attempt(math.fsum, [inf, -inf]), attempt(math.fsum, [1e308, 1e308]))
print(math.hypot(), math.hypot(1, 2, 2), math.hypot(3e-320, 4e-320), math.dist((0.1, 0.2), [3, 4]))
print(math.prod(range(1, 25)), math.prod([0.5, 3], start=2), math.sumprod([1, 2], (3, 10**30)))
print(math.sumprod([0.1] * 10, [1] * 10), attempt(math.sumprod, [1], []), attempt(math.dist, [1], []))

print([math.factorial(n) for n in (0, 1, 20, 21, 35)], math.factorial(300) % (10**9 + 7))
print(math.comb(5, 2), math.comb(2, 5), math.comb(68, 34), math.comb(200, 190), math.comb(10**20, 2))
print(math.perm(5), math.perm(5, 2), math.perm(40, 30), attempt(math.factorial, -1))
print(math.gcd(), math.gcd(-12, 18, 27), math.gcd(6**90, 10**70), math.gcd(2**64, 0), math.gcd(3**99, 81))
print(math.lcm(), math.lcm(4, -6), math.lcm(0, 3), math.lcm(2**70, 6**30), attempt(math.gcd, 1.0))
print([math.isqrt(n) for n in (0, 15, 16, 2**64 - 1, 2**64, 10**80 - 1)], attempt(math.isqrt, -1))

start = time.monotonic()
time.sleep(0.001)
print(time.monotonic() - start >= 0.0009, time.time() > 1e9, type(time.perf_counter_ns()).__name__)
print(attempt(time.sleep, -1), attempt(time.sleep, "a"), time.process_time() >= 0)
date = time.gmtime(1700000000.9)
print(date, date[:3], date.tm_yday, date.tm_gmtoff, isinstance(date, time.struct_time))
print(time.strftime("%Y-%m-%d %H:%M:%S %a %b é %j %%", date), time.asctime(date))
print(time.mktime(time.localtime(86400 * 180)), attempt(time.asctime, (2000, 13, 1, 0, 0, 0, 0, 1, 0)))
print(time.get_clock_info("monotonic").monotonic, attempt(time.get_clock_info, "none"))
