"""The handlers that follow files or fill queues, and configuration from a file."""

import datetime, io, logging, logging.config, os, queue, time
from logging import handlers

from showing import show

DAY = 86400
os.environ["TZ"] = "EST5EDT,M3.2.0,M11.1.0"
time.tzset()


def say(handler, text):
    handler.handle(logging.makeLogRecord({"msg": text}))


def files():
    return {name: open(name).read() for name in sorted(os.listdir())}


for when in "S", "m", "h", "D", "midnight", "W1", "W2":
    for settings in dict(utc=True, interval=2), dict(utc=True, atTime=datetime.time(1)), {}:
        timed = handlers.TimedRotatingFileHandler("unused", when, delay=True, **settings)
        # A Tuesday, and the eves of the clocks' two changes.
        print([timed.computeRollover(it) for it in (5 * DAY, 5 * DAY + 3600, 1710010000, 1730570000)], end=" ")
    print(timed.when, timed.suffix, timed.interval)
show(*[lambda when=when: handlers.TimedRotatingFileHandler("unused", when, delay=True) for when in ("W", "W7", "x")])

for name in "day", "day.1970-01-01", "day.1970-01-02", "day.notes", "days.1970-01-01":
    open(name, "w").close(), os.utime(name, (0, 9 * DAY + 5))
timed = handlers.TimedRotatingFileHandler("day", "midnight", backupCount=2, utc=True)
say(timed, "new"), print(files(), isinstance(timed, handlers.BaseRotatingHandler))
timed.namer, timed.backupCount = lambda name: name.replace("day.", "old-") + ".log", 1
for day in 20, 21, 21:
    timed.rolloverAt = day * DAY
    say(timed, day)
watched = handlers.WatchedFileHandler("watched")
say(watched, "one"), os.rename("watched", "moved"), say(watched, "two"), say(watched, "three")
print(files())

waiting, log, sink = queue.Queue(), logging.getLogger("queued"), logging.StreamHandler(io.StringIO())
log.addHandler(handlers.QueueHandler(waiting)), sink.setLevel("ERROR")
log.error("%d", 1, exc_info=KeyError(2))
record = waiting.get()
print(repr(record.msg), record.args, record.exc_info, waiting.task_done())
log.error("early")
with handlers.QueueListener(waiting, sink, respect_handler_level=True) as listener:
    log.warning("low"), log.error("high"), waiting.join()
    show(sink.stream.getvalue, listener.start)
log.error("late"), listener.stop(), print(waiting.qsize())

logging.config.dictConfig({
    "version": 1,
    "shared": {"layouts": ["<%(message)s>"]},
    "formatters": {"marked": {"format": "cfg://shared.layouts[0]"}},
    "handlers": {
        "out": {"class": "logging.StreamHandler", "stream": "ext://sys.stdout", "formatter": "marked"},
        "queue": {"class": "logging.handlers.QueueHandler", "handlers": ["out"], "queue": {"()": "queue.Queue", "maxsize": 5}},
    },
    "root": {"handlers": ["queue"]},
})
with logging.getHandlerByName("queue").listener as listener:
    logging.error("through the queue")
print(listener.queue.maxsize, log.disabled)

with open("setup.ini", "w", newline="\r\n") as file:
    file.write("""
[loggers]
keys=root, app
[handlers]
keys: out,
  held, file
[formatters]
keys=brief
; The loggers.
[logger_root]
level=WARNING
handlers=out
[logger_app]
Level = DEBUG
handlers=held,file
qualname=my.app
propagate=0
[handler_out]
class=StreamHandler
formatter=brief
args=(sys.stdout,)
[handler_held]
class=handlers.MemoryHandler
args=(2 * 2**3 + 1, ERROR)
target=out
[handler_file]
class=logging.handlers.RotatingFileHandler
level=INFO
args=('%(stem)s' + "\\x2elog", 'w')
kwargs={'delay': True, 'encoding': None}
[formatter_brief]
format=%(name)s %(levelname)s %(user)s %(message)s
defaults={'user': 'nobody'}
""")
logging.config.fileConfig("setup.ini", {"stem": "app"}, disable_existing_loggers=False)
app = logging.getLogger("my.app")
app.debug("held"), logging.warning("at once"), app.error("flushes")
print(files()["app.log"], app.handlers[0].capacity, log.disabled)
show(lambda: logging.config.fileConfig("absent"), lambda: logging.config.fileConfig("day.notes"), lambda: logging.config.fileConfig(io.StringIO("[a]")))
