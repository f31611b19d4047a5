import io
import logging
import logging.handlers
import os
import sys
import time
import warnings

sys.stderr = sys.stdout
logging.getLogger("early").warning("the last resort shows %s", "this")
logging.getLogger("early").info("but not this")
logging.error("%(a)s and %(b)d", {"a": 1, "b": 2})
logging.basicConfig(level="DEBUG", format="%(levelname)-8s %(name)s %(filename)s:%(lineno)d %(funcName)s %(message)s", force=True)

leaf = logging.getLogger("app.db.pool")
app = logging.getLogger("app")
print(leaf.parent, app.getChild("db") is leaf.parent, app.getChildren(), logging.getLogger(), logging.root.handlers, leaf.hasHandlers())


def work():
    leaf.debug("100%")
    leaf.log(25, "between %s", "levels")
    leaf.critical("for the caller", stacklevel=2)


work()
app.setLevel(logging.ERROR)
logging.addLevelName(25, "NOTICE")
work()
print(leaf.getEffectiveLevel(), leaf.isEnabledFor(30), [logging.getLevelName(it) for it in (25, "INFO", 7)], len(logging.getLevelNamesMapping()))
logging.disable()
work()
logging.disable(logging.NOTSET)

text = io.StringIO()
handler = logging.StreamHandler(text)
handler.setFormatter(logging.Formatter("{levelno}|{user}|{message}", style="{", defaults={"user": "nobody"}))
handler.addFilter(logging.Filter("app.db"))
handler.addFilter(lambda record: "secret" not in record.getMessage())
app.addHandler(handler)
app.propagate = False
app.error("not from the database")
leaf.error("a %s", "secret")
leaf.error("plain")
logging.LoggerAdapter(leaf, {"user": "ann"}).error("adapted %d", 1)
try:
    {}["key"]
except KeyError:
    leaf.exception("failed")
lines = text.getvalue().splitlines()
print(lines[:4], lines[-1])
app.removeHandler(handler)

record = logging.makeLogRecord({"msg": "made", "created": 86400.0, "msecs": 7.0, "name": "n"})
for formatter in logging.Formatter("%(asctime)s %(message)s"), logging.Formatter("$asctime ${name}", "%H:%M", "$"):
    formatter.converter = time.gmtime
    print(formatter.format(record))
print(record, logging.BufferingFormatter().format([record, record]))


class Collector(logging.Handler):
    def emit(self, record):
        print("collected", self.format(record))



memory = logging.handlers.MemoryHandler(3, logging.CRITICAL, Collector())
rotating = logging.handlers.RotatingFileHandler("log", maxBytes=16, backupCount=2)
rotating.name = "files"
for each in memory, rotating, logging.FileHandler("late", delay=True), logging.NullHandler():
    app.addHandler(each)
print(sorted(os.listdir()), logging.getHandlerByName("files") is rotating)
for number in range(7):
    app.error("event %d", number)
print({name: open(name).read() for name in sorted(os.listdir())})

logging.captureWarnings(True)
logging.getLogger("py.warnings").addFilter(lambda record: print("captured", "careful" in record.getMessage()))
warnings.warn("careful")
for mistake in [
    lambda: app.setLevel("LOUD"), lambda: app.setLevel(None), lambda: app.log("x", ""), lambda: logging.getLogger(1),
    lambda: app.error("", extra={"name": 1}), lambda: logging.Formatter("plain"), lambda: logging.Formatter(style="?"),
    lambda: logging.Formatter("%(absent)s").format(record), lambda: logging.Handler().emit(record),
]:
    try:
        mistake()
    except Exception as error:
        print(type(error).__name__, error)
print("the last event is flushed at exit")
