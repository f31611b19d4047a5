import copy
import os
import time as clock
from datetime import MAXYEAR, UTC, date, datetime, time, timedelta, timezone, tzinfo

os.environ["TZ"] = "EST5EDT,M3.2.0,M11.1.0"
clock.tzset()


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except (ValueError, OverflowError, NotImplementedError) as error:
            print(type(error).__name__, error)
        except (TypeError, AttributeError, ZeroDivisionError) as error:
            print(type(error).__name__)


span = timedelta(weeks=1, days=-9, hours=2.5, milliseconds=0.0015)
print(span, repr(span), span.days, span.seconds, span.microseconds, span.total_seconds(), -span, abs(span), timedelta(1))
print(span * 3, 0.1 * span, span / 7, span / 2.5, span // 7, span / timedelta(hours=1), divmod(span, timedelta(hours=5)))
print([timedelta(microseconds=n / 2).microseconds for n in range(1, 8)], timedelta.min, timedelta.max, repr(timedelta()))
print(span < timedelta(), bool(timedelta()), span == 0, len({timedelta(1), timedelta(hours=24)}), sum([span] * 3, timedelta()))
show(lambda: timedelta(10**9), lambda: timedelta("1"), lambda: span / 0, lambda: span + 1, lambda: span < 1,
     lambda: timedelta(float("nan")), lambda: setattr(span, "days", 1))

for ordinal in [1, 59, 60, 365, 366, 1461, 36524, 146097, 693655, 730179, 737790, 738885, 3652059]:
    day = date.fromordinal(ordinal)
    print(day, day.toordinal() == ordinal, day.weekday(), day.isocalendar(), date.fromisocalendar(*day.isocalendar()) == day)
day = date(2024, 2, 29)
print(day + timedelta(366, 86399), day - timedelta(hours=1), day - date.min, day.replace(month=3), day.ctime(), day.timetuple())
print(f"{day} {day:%A %d %B %Y, day %j %% %f%z}", date(7, 1, 2).strftime("%Y %F"), day > date(2023, 12, 31), date.max.year == MAXYEAR)
show(lambda: day.replace(year=2023), lambda: date(0, 1, 1), lambda: date(1, 13, 1), lambda: date(1.0, 1, 1),
     lambda: date.max + timedelta(1), lambda: date.fromordinal(0), lambda: date.fromisocalendar(2021, 53, 1),
     lambda: day < datetime(2024, 1, 1), lambda: day == datetime(2024, 2, 29), lambda: datetime.min - day)

india = timezone(timedelta(hours=5, minutes=30), "IST")
moment = datetime(2021, 11, 7, 1, 30, 5, 250, india)
print(moment, repr(moment), moment.isoformat("_", "milliseconds"), moment.timestamp(), moment.utctimetuple(), moment.ctime())
print(moment.astimezone(UTC), repr(moment.astimezone()), moment.date(), repr(moment.timetz()), moment.strftime("%I%p %f %z %:z %Z"))
print(moment == moment.astimezone(UTC), hash(moment) == hash(moment.astimezone(UTC)), moment - datetime(1970, 1, 1, tzinfo=UTC))
print(moment + timedelta(days=-400, microseconds=-251), datetime.combine(day, time(1, fold=1), UTC).__repr__(), copy.deepcopy(moment))
print(timezone(-timedelta(seconds=3661)), timezone(timedelta()) is UTC, timezone.max, india.utcoffset(None), UTC.tzname(None))
for stamp in [0, -1.5, 1615705199.9999996, 1636263000, 1636266600]:
    local = datetime.fromtimestamp(stamp)
    print(repr(local), local.timestamp(), local.astimezone(), date.fromtimestamp(stamp), datetime.fromtimestamp(stamp, india))
print([datetime(2021, 3, 14, 2, 30, fold=fold).timestamp() for fold in (0, 1)], datetime.now(UTC) > moment, date.today() > day)
show(lambda: moment < datetime.max, lambda: moment == datetime.max, lambda: moment - datetime.max, lambda: time(24),
     lambda: time(fold=2), lambda: time(tzinfo=1), lambda: timezone(timedelta(1)), lambda: moment.isoformat(timespec="days"),
     lambda: time(1, 2, 0, 3, UTC, fold=1), lambda: time(12, tzinfo=india) < time(7, tzinfo=UTC), lambda: tzinfo().dst(None),
     lambda: time(5, 6).replace(second=7).isoformat("minutes"), lambda: time.max)


class Seasonal(tzinfo):
    def dst(self, moment):
        return timedelta(hours=4 <= moment.month <= 9)

    def utcoffset(self, moment):
        return timedelta(hours=1) + self.dst(moment)

    def tzname(self, moment):
        return "summer" if self.dst(moment) else "winter"


class Birthday(date):
    pass


summer = datetime(2020, 7, 1, tzinfo=UTC).astimezone(Seasonal())
print(summer, summer.tzname(), summer.timetuple().tm_isdst, summer + timedelta(180), repr(Birthday(2000, 1, 1) + span))

for text in ["2024-02-29", "20240229", "2024-W09-4", "2024W094", "2024-W09", "2024-2-29", "2024-02-30", "2024-0229"]:
    show(lambda: date.fromisoformat(text))
for rest in ["", "T01", " 01:02", "T010203", "T01:02:03,1234567", "T01:02Z", "T01:02:03.5-05:30", "T01+0100", " 23:59:58", "T24:00:00", "T01:0x:03", "T24:00", "T1:2", "T01:02:"]:
    show(lambda: datetime.fromisoformat("2024-12-31" + rest))
show(lambda: time.fromisoformat("T23:59:59.999+00:00"), lambda: time.fromisoformat("25:00"), lambda: date.fromisoformat(1))
for text, format in [
    ("2024-3-9 7:05:01.25", "%Y-%m-%d %H:%M:%S.%f"), ("sat,  9 MARCH 68 12:01am", "%a, %d %B %y %I:%M%p"), ("2024131", "%Y%m%d"),
    ("10/Oct/2000:13:55:36 -0700", "%d/%b/%Y:%T %z"), ("2024 60 Z", "%Y %j %z"), ("2024 09 0", "%Y %U %w"), ("2024 0 Mon", "%Y %W %a"),
    ("2020-53-7", "%G-%V-%u"), ("Tue Aug  6 21:30:00 1988", "%c"), ("1999 +05:30 UTC", "%Y %z %Z"), ("100%", "%j%%"),
    ("2024-13-01", "%Y-%m-%d"), ("2024-01-01x", "%Y-%m-%d"), ("2023-02-29", "%Y-%m-%d"), ("1", "%Q"), ("1", "%"),
]:
    show(lambda: datetime.strptime(text, format))
print(date.strptime("1/2/03", "%m/%d/%y"), time.strptime("5pm", "%I%p"))
print(clock.strptime("2024-03-09 7", "%Y-%m-%d %H"), clock.strptime("Thu Feb 29 01:02:03 2024")[:], clock.strptime("-0130", "%z").tm_gmtoff)
