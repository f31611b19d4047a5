import cmath


def attempt(action, *arguments, **keywords):
    try:
        return action(*arguments, **keywords)
    except Exception as error:
        return f"{type(error).__name__}: {error}"


def show(result):
    return f"{result:.13g}" if isinstance(result, (complex, float)) else result


inf, nan = cmath.inf, cmath.nan
points = [0, 1, -1, 1j, 0.3 - 0.4j, complex(-2, -0.0), 800 + 1j, 1e300 - 1e300j, 1e-300j, complex(inf, 1), complex(1, inf), complex(nan, 1)]
for function in (
    cmath.acos, cmath.acosh, cmath.asin, cmath.asinh, cmath.atan, cmath.atanh, cmath.cos, cmath.cosh, cmath.exp, cmath.log,
    cmath.log10, cmath.sin, cmath.sinh, cmath.sqrt, cmath.tan, cmath.tanh, cmath.phase, cmath.isinf, cmath.isnan, cmath.isfinite,
):
    print(function.__name__, *[show(attempt(function, z)) for z in points], sep=" | ")
print(show(cmath.log(8j, 2)), attempt(cmath.log, 2, 1), cmath.polar(-2), attempt(cmath.sqrt, "a"), cmath.infj, cmath.nanj)
print([show(attempt(cmath.rect, *polar)) for polar in [(2, 1), (-1, 0), (inf, 0), (inf, 2), (0, inf), (1, inf), (nan, 0)]])
print(cmath.isclose(1j, 1e-12 + 1j), cmath.isclose(1j, 1.1j, abs_tol=0.01), cmath.pi, cmath.e, cmath.tau)
