"""The rest of the documented interfaces of datetime, time, zoneinfo and decimal."""

import copy, decimal, io, math, os, struct, time
from datetime import MINYEAR, UTC, date, datetime, timedelta, timezone, tzinfo
from datetime import time as clock
from decimal import Context, Decimal as D
from fractions import Fraction
from zoneinfo import ZoneInfo

from showing import show

os.environ["TZ"] = "EST5EDT,M3.2.0,M11.1.0"
time.tzset()
print(time.timezone, time.altzone, time.daylight, time.tzname, time.localtime(0).tm_zone)
clocks = [time.CLOCK_BOOTTIME, time.CLOCK_MONOTONIC, time.CLOCK_MONOTONIC_RAW, time.CLOCK_TAI]
clocks += [time.CLOCK_PROCESS_CPUTIME_ID, time.CLOCK_REALTIME, time.CLOCK_THREAD_CPUTIME_ID]
print(clocks, time.clock_getres(0) < 1, time.clock_gettime(0) <= time.clock_gettime_ns(0) / 1e9)
readers = time.monotonic_ns, time.perf_counter, time.process_time_ns, time.thread_time
print([type(read()).__name__ for read in (*readers, time.thread_time_ns, time.time_ns)])

for stamp in 1636263000, 1636266600.5, -0.0000005, 1615705200:
    local = datetime.fromtimestamp(stamp)
    print(repr(local), local.timestamp(), local.astimezone(), local.astimezone(UTC).timetz())
print([datetime(2021, 3, 14, 2, 30, fold=fold).timestamp() for fold in (0, 1)])

header = b"TZif2" + bytes(15) + struct.pack(">6l", 0, 0, 0, 1, 2, 8)
kinds = struct.pack(">l?Bl?B", 3208, False, 0, 3600, False, 4) + b"LMT\0CET\0"
parts = [header + struct.pack(f">{size}B", -(10**9), 1) + kinds for size in "lq"]
data = b"".join(parts) + b"\nCET-1CEST,M3.5.0,M10.5.0/3\n"
zone = ZoneInfo.from_file(io.BytesIO(data), "Example/Zone")
for fields in (1900, 1, 1, 0), (2030, 3, 31, 2, 30), (2030, 10, 27, 2, 30), (2030, 7, 1, 0):
    for fold in 0, 1:
        moment = datetime(*fields, tzinfo=zone, fold=fold)
        back = moment.astimezone(UTC).astimezone(zone)
        print(moment, moment.tzname(), moment.dst(), back, back.fold, moment == moment.astimezone(UTC))
print(repr(zone), zone, zone.utcoffset(None))


class Later(datetime):
    def isoformat(self, sep="T"):
        return "later" + sep


class Broken(tzinfo):
    def utcoffset(self, moment):
        return 5


moment = Later(2024, 2, 29, 23, 59, 58, 7, timezone(timedelta(minutes=-210), "NST"), fold=1)
print(repr(moment + timedelta(2)), moment, repr(copy.deepcopy(moment)), copy.replace(moment, day=1).day)
print(moment.hour, moment.minute, moment.microsecond, moment.isoweekday(), MINYEAR, timezone.utc)
print(f"{moment:%a %A %b %B %C %d %e %-d %f %F %G %I %j %p %U %V %y %z %:z %Z %% é %}")
print(moment.ctime(), moment.utctimetuple(), moment.isocalendar(), date(5, 1, 2).strftime("%Y"))
print(len({moment, moment.astimezone(UTC), moment.date(), moment.time(), timedelta(1), timedelta(hours=24)}))
for text in "2024-W09-4T24:00", "20240229 1201Z", "2024-02-29é12:01:02,1234567-01:30:05", "2024-02-30", "2024-1":
    show(lambda: datetime.fromisoformat(text))
span = timedelta(weeks=-1.5, milliseconds=0.0005, microseconds=1)
show(
    lambda: (span, str(span), abs(span), span * 0.1, span / 7, span // 7, divmod(span, timedelta(1))),
    lambda: (timedelta.max / timedelta(0, 3), timedelta.max // 3, timedelta(microseconds=2.5)),
    lambda: UTC.fromutc(datetime(2000, 1, 1, tzinfo=UTC)),
    lambda: clock.fromisoformat("T04:23:01.384+04").isoformat("milliseconds"),
    lambda: date(2000, 1, 1) < datetime(2000, 1, 2),
    lambda: date(2000, 1, 1) - clock(),
    lambda: datetime.max + timedelta(1),
    lambda: -timedelta.max,
    lambda: span / 0,
    lambda: timedelta(days="1"),
    lambda: date(2023, 2, 29),
    lambda: datetime(2000, 1, 1, fold=2),
    lambda: datetime(2000, 1, 1, tzinfo=1),
    lambda: datetime(2000, 1, 1, tzinfo=Broken()).utcoffset(),
    lambda: datetime(2000, 1, 1) < moment,
    lambda: datetime.fromtimestamp(1e12, UTC),
    lambda: UTC.dst(1),
    lambda: setattr(moment.date(), "year", 1),
    lambda: ZoneInfo("/etc/passwd"),
    lambda: ZoneInfo("No/Such_Place"),
)

roundings = [decimal.ROUND_05UP, decimal.ROUND_CEILING, decimal.ROUND_DOWN, decimal.ROUND_HALF_DOWN]
for rounding in *roundings, decimal.ROUND_HALF_UP, decimal.ROUND_UP:
    print([str(D(text).quantize(1, rounding)) for text in ("2.5", "-2.5", "5.1", "-0.01")])
print(decimal.MAX_EMAX, decimal.MAX_PREC, decimal.MIN_EMIN, decimal.MIN_ETINY, decimal.HAVE_THREADS)
print(decimal.DefaultContext, decimal.ExtendedContext, decimal.IEEE_CONTEXT_MAX_BITS, decimal.HAVE_CONTEXTVAR)
signals = decimal.Clamped, decimal.ConversionSyntax, decimal.DecimalException, decimal.DivisionByZero
signals += decimal.DivisionImpossible, decimal.DivisionUndefined, decimal.Inexact, decimal.InvalidContext
signals += decimal.InvalidOperation, decimal.Overflow, decimal.Rounded, decimal.Subnormal, decimal.Underflow
print([[base.__name__ for base in kind.__bases__] for kind in signals], decimal.DecimalTuple._fields)
narrow = Context(prec=3, Emin=-5, Emax=5, capitals=0, clamp=1)
narrow.clear_traps()
print(narrow.Etiny(), narrow.Etop(), narrow.radix(), narrow.create_decimal_from_float(0.1), copy.deepcopy(narrow))
tests = narrow.is_canonical, narrow.is_finite, narrow.is_infinite, narrow.is_nan, narrow.is_normal
tests += narrow.is_qnan, narrow.is_signed, narrow.is_snan, narrow.is_zero
for number in map(D, ["-0e9", "1e5", "9.999e5", "1.234e-6", "-inf", "nan1234", "snan", " 1_2.٣ "]):
    narrow.clear_flags()
    shown = narrow.to_sci_string(narrow.plus(number)), narrow.copy_abs(number), narrow.to_integral(number)
    print([int(test(number)) for test in tests], *shown, narrow.copy_decimal(narrow.canonical(number)), end=" ")
    print([kind.__name__ for kind, is_set in narrow.flags.items() if is_set])


class Money(D):
    pass


decimal.setcontext(Context(prec=60))
print(D(1) / 7, D(10) ** 59 + D("0.5"), D(2).sqrt() * D(3).sqrt(), sum([D("0.10")] * 3), Money("1.5") * 2)
print(hash(D("2.5")) == hash(2.5), hash(D("-1e30")) == hash(-(10**30)), D("0.5") == Fraction(1, 2), D(1) < 1.5)
value = D("-1234567.895")
print(round(value), round(value, 2), math.floor(value), math.ceil(value), int(value), float(value), divmod(7, value))
print([format(value, it) for it in (",.2f", "015,.1f", "*^15.3e", ".3g", ".0%", "z.0f", "#.0f")], pow(D(3), 5, 7))
show(
    lambda: D("1e"),
    lambda: D(1) / 0,
    lambda: D(0) % 0,
    lambda: D("1e99") // 1,
    lambda: D("nan") < 1,
    lambda: D(1) + 1.5,
    lambda: D(1).quantize(1, "near"),
    lambda: D(1).quantize("1"),
    lambda: format(value, "d"),
    lambda: hash(D("snan")),
    lambda: int(D("inf")),
    lambda: D([]),
)
decimal.setcontext(Context(prec=28, traps=[]))
numbers = [D(1) / 3, D("-9." + "9" * 27), D("123456789012345678901234567890.5"), D("5e-29"), D(7), D("-0.0")]
for left in numbers:
    print(*[it for right in numbers for it in (left + right, left * right, left / right, left // right, left % right)])
print(D("1.05") ** 30, D("-0.10") ** 3, value.max_mag(1), value.scaleb(-2), D("1.0").compare_total(1), D("nan1").as_tuple())
