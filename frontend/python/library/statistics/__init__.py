"""Averages, measures of spread, relations between two inputs, and distributions."""

from ._distributions import NormalDist, kde, kde_random
from ._moments import (
    StatisticsError,
    fmean,
    geometric_mean,
    harmonic_mean,
    mean,
    pstdev,
    pvariance,
    stdev,
    variance,
)
from ._order import (
    median,
    median_grouped,
    median_high,
    median_low,
    mode,
    multimode,
    quantiles,
)
from ._relations import LinearRegression as LinearRegression
from ._relations import correlation, covariance, linear_regression

__all__ = [
    "NormalDist", "StatisticsError", "correlation", "covariance", "fmean", "geometric_mean", "harmonic_mean", "kde",
    "kde_random", "linear_regression", "mean", "median", "median_grouped", "median_high", "median_low", "mode",
    "multimode", "pstdev", "pvariance", "quantiles", "stdev", "variance",
]  # fmt: skip
