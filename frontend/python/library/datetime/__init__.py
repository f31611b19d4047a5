"""Dates, times and the differences between them."""

from ._calendar import MAXYEAR, MINYEAR
from ._date import date
from ._moment import datetime, time
from ._span import timedelta
from ._zone import UTC, timezone, tzinfo

__all__ = [
    "date",
    "datetime",
    "time",
    "timedelta",
    "timezone",
    "tzinfo",
    "MINYEAR",
    "MAXYEAR",
    "UTC",
]
