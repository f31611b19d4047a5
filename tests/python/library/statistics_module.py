import math
import statistics as s
from decimal import Decimal as D
from fractions import Fraction as F


def show(action, *args, **options):
    try:
        print(repr(action(*args, **options)))
    except Exception as error:
        print(type(error).__name__, error)


samples = [[], [4], [1, 2, 2, 7], [1, 2, 3], [0.1, 2.75, 1e8, 0.1, 3], [F(1, 3), F(3, 7), 2], [D("1.5"), D("2.25"), 4], [0, -1.5]]
for function in [s.mean, s.fmean, s.geometric_mean, s.harmonic_mean, s.median, s.median_low, s.median_high, s.median_grouped, s.mode, s.multimode, s.pvariance, s.variance, s.pstdev, s.stdev, s.quantiles]:
    for data in samples:
        show(function, iter(data))
for data in [[1, math.inf], [math.nan, 1], ["a"], [D(1), 0.5], [F(1, 2), 0.25], [True, True]]:
    show(s.mean, data)
x, y = [1, 2, 3, 4, 9], [2.5, 2.5, 5, 4, 20]
print(s.fmean(x, y), s.harmonic_mean(x, y), s.variance(x, 4), s.pstdev(y, 6.0), s.median_grouped(x, 2), s.mode("abba c"))
print(s.quantiles(y, n=10), s.quantiles(y, n=3, method="inclusive"))
print(s.covariance(x, y), s.correlation(x, y), s.correlation(x, y, method="ranked"))
print(s.linear_regression(x, y), s.linear_regression(x, y, proportional=True).slope)
for function in [s.covariance, s.correlation, s.linear_regression, s.fmean, s.harmonic_mean]:
    for pair in [(x, y[1:]), ([1], [1]), ([1, 1], [0, 0])]:
        show(function, *pair)
show(s.quantiles, x, n=0)
show(s.quantiles, x, method="other")

normal, other = s.NormalDist(100, 15), s.NormalDist.from_samples(y)
print(normal, other, normal.mean, normal.median, normal.mode, normal.stdev, normal.variance)
print(normal + other, 3 - normal, normal * -2, normal / 4, -normal, normal == +normal, len({normal, +normal}))
results = [normal.pdf(90), normal.cdf(130), normal.zscore(70), normal.overlap(other), normal.overlap(normal + 5)]
results += [normal.inv_cdf(p) for p in (1e-30, 0.01, 0.4, 0.999)] + normal.quantiles() + normal.samples(3, seed=1)
print(*[f"{result:.12g}" for result in results])
for action in [lambda: s.NormalDist(0, -1), lambda: normal.inv_cdf(1), lambda: (normal * 0).pdf(0), lambda: normal.overlap(1)]:
    show(action)
for kernel in "normal logistic sigmoid uniform triangular parabolic quartic triweight cosine".split():
    results = [s.kde(y, 2, kernel)(3), s.kde(y, 2, kernel, cumulative=True)(4.6), s.kde_random(y, 2, kernel, seed=5)()]
    print(kernel, *[f"{result:.9f}" for result in results])
for args in [([], 1), (["a"], 1), (y, 0), (y, 1, "other")]:
    show(s.kde, *args)
