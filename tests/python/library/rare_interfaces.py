"""The documented names of the other modules that no other test reaches."""
# test-options: -O0

import __future__, abc, argparse, collections.abc, contextlib, csv, dataclasses, datetime, enum, functools, inspect, io, logging
import logging.config, logging.handlers, os, pathlib, statistics, string, sys, threading, traceback, types, typing, unittest, warnings, weakref
from queue import Queue

from showing import show

warnings.simplefilter("ignore")
print(__future__.absolute_import, __future__.barry_as_FLUFL.compiler_flag, __future__.division.getOptionalRelease(), __future__.generator_stop.mandatory)
print(__future__.nested_scopes.compiler_flag, __future__.print_function.compiler_flag, __future__.unicode_literals.compiler_flag, __future__.with_statement.compiler_flag)
errors = [
    BufferError, BytesWarning, ChildProcessError, ConnectionAbortedError, ConnectionError, ConnectionRefusedError, ConnectionResetError, EOFError,
    EncodingWarning, EnvironmentError, FileExistsError, FileNotFoundError, FloatingPointError, IOError, ImportWarning, IndentationError, InterruptedError,
    IsADirectoryError, NotADirectoryError, PendingDeprecationWarning, PermissionError, ProcessLookupError, PythonFinalizationError, ReferenceError,
    ResourceWarning, StopAsyncIteration, SyntaxWarning, SystemError, TabError, TimeoutError, UnicodeError, UnicodeWarning,
    dataclasses.FrozenInstanceError, statistics.StatisticsError,
]
print([it.__base__.__name__ for it in errors], ImportError(name_from="a").name_from, (fault := SyntaxError("m", ("f", 1, 2, "t", 3, 4))).end_lineno, fault.end_offset, fault.print_file_and_line)
both = abc.abstractproperty(abs, None, len)
print(both.fget, both.fdel, both.getter(min).fget, argparse.PARSER, argparse.FileType("w"), argparse.FileType()("-") is sys.stdin, isinstance(b"", collections.abc.ByteString), typing.ByteString)
print(dataclasses.field(doc="d").doc, datetime.datetime.utcfromtimestamp(86400), datetime.datetime.utcnow().tzinfo, functools.WRAPPER_ASSIGNMENTS, csv.Dialect.delimiter)
print(string.ascii_lowercase, string.ascii_uppercase, repr(string.whitespace), string.Formatter().get_field("0.real", [2], {}), (part := t"{1 + 1:3}".interpolations[0]).expression, part.format_spec)
print(string.Template.pattern.findall("$a ${b} $$"), logging._checkLevel("INFO"), logging._nameToLevel["WARN"], logging._levelToName[10], csv.Sniffer().sniff('a,""\nb,""\n').doublequote)
print(weakref.CallableProxyType is type(weakref.proxy(show)), weakref.ProxyType is type(weakref.proxy(both := argparse.Namespace())), threading.TIMEOUT_MAX, pathlib.PurePath("nul").is_reserved())
for boundary in enum.EJECT, enum.KEEP, enum.STRICT:
    show(lambda: enum.Flag("Bits", "A B", boundary=boundary)(7))


class Metres(float, enum.ReprEnum):
    MILE = 1609.0


class Flags(enum.Flag):
    A, B = 1, 2


print(Metres.MILE, repr(Metres.MILE), list(enum.EnumCheck), enum.global_enum_repr(Metres.MILE), enum.global_flag_repr(Flags(3)))


class Guard(contextlib.AbstractAsyncContextManager):
    async def __aexit__(self, *details):
        print("left", details[0])


async def guarded():
    async with contextlib.AsyncExitStack() as stack, Guard() as guard:
        stack.push_async_exit(guard)
        yield stack


class Dynamic:
    __slots__ = ("slot",)
    name = types.DynamicClassAttribute(lambda self: "own")


steps, numbers = guarded(), (it for it in ())
print(steps.ag_await, steps.ag_code.co_qualname, steps.ag_running, steps.ag_suspended, steps.ag_frame.f_code.co_kwonlyargcount, numbers.gi_code.co_firstlineno > 0, numbers.gi_frame is not None)


async def drain():
    return len([it async for it in steps])


waiting = drain()
print(waiting.cr_await, waiting.cr_code.co_filename.endswith(".py"), waiting.cr_frame is None, waiting.cr_running, waiting.cr_suspended, Dynamic().name, hasattr(Dynamic, "name"))
show(lambda: waiting.send(None))
samples = [
    (steps, types.AsyncGeneratorType), (len, types.BuiltinFunctionType), (len, types.BuiltinMethodType), (vars(dict)["fromkeys"], types.ClassMethodDescriptorType),
    (show.__code__, types.CodeType), (waiting, types.CoroutineType), (..., types.EllipsisType), (sys._getframe(), types.FrameType), (show, types.FunctionType),
    (list[int], types.GenericAlias), (vars(types.FunctionType)["__name__"], types.GetSetDescriptorType), (lambda: 0, types.LambdaType), (Dynamic.slot, types.MemberDescriptorType),
    (str.join, types.MethodDescriptorType), (object().__str__, types.MethodWrapperType), (NotImplemented, types.NotImplementedType), (int | str, types.UnionType),
    (object.__init__, types.WrapperDescriptorType),
]
print([isinstance(*it) for it in samples]), show(types.CapsuleType)
type Pair[T: int = bool, U: (int, str) = str] = tuple[T, U]
first, second = Pair.__type_params__
print(Pair.evaluate_value(1), first.evaluate_bound(1), first.evaluate_default(1), typing.TypeVar("V", int, str).evaluate_constraints(1), typing.TextIO.write(None, ""), typing.IO.closed.fget(None))
print(typing.no_type_check_decorator(lambda it: it)(drain).__no_type_check__, inspect.signature(lambda: 0).replace(return_annotation="T").format(quote_annotation_strings=False))


class Brief(traceback.StackSummary):
    def format_frame_summary(self, frame_summary, **options):
        return frame_summary.name + "\n"


def headings(text):
    """Without source lines, which a compiled program does not show."""
    return [line.rpartition(", ")[2] for line in text.splitlines() if not line.startswith("    ")]


try:
    1 / 0
except ZeroDivisionError as error:
    with contextlib.redirect_stderr(io.StringIO()) as shown:
        traceback.print_exc(), traceback.print_tb(error.__traceback__), traceback.print_stack(), traceback.clear_frames(error.__traceback__), typing.reveal_type(1)
    print(headings(shown.getvalue()), headings("".join(traceback.format_stack())), isinstance(error.__traceback__, types.TracebackType))
    print(Brief.extract(traceback.walk_stack(sys._getframe())).format(), (frame := traceback.FrameSummary("f", 1, "n", end_lineno=2, end_colno=3)).end_lineno, frame.end_colno)
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("default")
    for registry in None, None, (shared := {}), shared:
        warnings.warn_explicit("w", UserWarning, "f.py", 1, registry=registry)
    warnings.showwarning = lambda message, *details: print("shown", message)
    warnings.warn("x"), print(len(caught), caught[0])
show(lambda: warnings.simplefilter("error", lineno=-1), lambda: warnings.simplefilter("error", lineno="1"))


class Terse(logging.Formatter):
    default_time_format, default_msec_format = "T", "%s%.0s"

    def formatException(self, details):
        return details[0].__name__

    def formatStack(self, text):
        return "stack"

    def formatMessage(self, record):
        return super().formatMessage(record).upper()


class Footed(logging.BufferingFormatter):
    def formatFooter(self, records):
        return f"({len(records)})"


class Failing(logging.Handler):
    def createLock(self):
        self.lock = threading.RLock()

    def handleError(self, record):
        print("failed", logging.raiseExceptions)

    def emit(self, record):
        self.handleError(record)


class Configurator(logging.config.DictConfigurator):
    def resolve(self, name):
        return {"failing": Failing}.get(name) or super().resolve(name)


logging.config.dictConfigClass = Configurator
logging.config.dictConfig({"version": 1, "own": {"f": {"class": "failing"}}, "handlers": "cfg://own", "loggers": {"rare": {"handlers": ["f"]}}})
log, record = logging.getLogger("rare"), logging.makeLogRecord(dict(msg="m", levelno=30, exc_info=(KeyError, None, None), stack_info="s"))
log.callHandlers(record), log.handlers[0].set_name("g"), print(repr(Terse("%(asctime)s %(message)s").format(record)), Footed(Terse()).format([record]), logging.getHandlerByName("g"))
print(logging.LoggerAdapter(log, {"a": 1}).process("m", {}), record.thread == threading.get_ident(), logging.config.BaseConfigurator({"a": [5]}).convert("cfg://a[0]"))
held, memory, queue = logging.handlers.BufferingHandler(1), logging.handlers.MemoryHandler(9), Queue()
memory.setTarget(held), logging.handlers.QueueHandler(queue).enqueue(1), (listener := logging.handlers.QueueListener(queue)).enqueue_sentinel()
print(held.shouldFlush(record), memory.shouldFlush(record), listener.dequeue(False), listener.dequeue(False))
rotating, timed, watched = logging.handlers.RotatingFileHandler("r", maxBytes=1, backupCount=1), logging.handlers.TimedRotatingFileHandler("t", backupCount=1), logging.handlers.WatchedFileHandler("w")
rotating.namer, rotating.rotator = str.upper, lambda *names: print([os.path.basename(it) for it in names])
open("t.2001-01-01_01", "w").close(), open("t.2002-01-01_01", "w").close(), os.remove("w"), watched.reopenIfNeeded(), rotating.doRollover()
print(rotating.rotation_filename("a"), bool(rotating.shouldRollover(record)), [os.path.basename(it) for it in timed.getFilesToDelete()], os.path.exists("w"))

case = unittest.TestCase()
checks = [
    (case.assertAlmostEqual, case.assertNotAlmostEqual, 1.0, 1.1), (case.assertEndsWith, case.assertNotEndsWith, "ab", "a"), (case.assertGreater, case.assertLessEqual, 1, 1),
    (case.assertGreaterEqual, case.assertLess, 1, 2), (case.assertHasAttr, case.assertNotHasAttr, 1, "a"), (case.assertIn, case.assertNotIn, 1, [1]), (case.assertIs, case.assertIsNot, 1, 2),
    (case.assertIsInstance, case.assertNotIsInstance, 1, int), (case.assertIsNone, case.assertIsNotNone, 1, "why"), (case.assertIsSubclass, case.assertNotIsSubclass, int, str),
    (case.assertRegex, case.assertNotRegex, "ab", "b"), (case.assertStartsWith, case.assertNotStartsWith, "ab", "a"), (case.assertCountEqual, case.assertListEqual, [1], [2]),
    (case.assertDictEqual, case.assertNotEqual, {1: 2}, {}), (case.assertMultiLineEqual, case.assertSequenceEqual, "a\n", "b\n"), (case.assertSetEqual, case.assertTupleEqual, {1}, {2}),
]
for one, other, *arguments in checks:
    show(lambda: one(*arguments), lambda: other(*arguments))
show(lambda: case.assertRaises(KeyError, int), lambda: case.assertWarnsRegex(UserWarning, "a", warnings.warn, "b"), lambda: case.assertNoLogs("rare").__enter__())


class Sample(unittest.TestCase):
    def defaultTestResult(self):
        return Events()

    def tearDown(self):
        print("down", end=" ")

    def runTest(self):
        with self.subTest():
            self.outcome()


class Events(unittest.TestResult):
    pass


for name in (
    Events.addDuration, Events.addError, Events.addExpectedFailure, Events.addFailure, Events.addSkip, Events.addSubTest, Events.addSuccess,
    Events.addUnexpectedSuccess, Events.startTestRun, Events.stopTest, Events.stopTestRun,
):
    setattr(Events, name.__name__, lambda *arguments, name=name.__name__: print(name, end=" "))
for outcome in int, case.fail, next, lambda: case.skipTest(""):
    (sample := Sample()).outcome = outcome
    sample.run(), print()
(suite := unittest.BaseTestSuite()).addTest(sample)
unittest.installHandler(), unittest.registerResult(result := unittest.TextTestResult(unittest.TextTestRunner(out := io.StringIO()).stream, True, 0))
suite.run(result), result.printErrorList("ODD", [(sample, "text")]), result.printErrors(), unittest.removeHandler(method=None)
print(result.getDescription(sample), result.separator2 in out.getvalue(), Sample.enterClassContext(contextlib.nullcontext(1)), Sample.doClassCleanups())
print(unittest.enterModuleContext(contextlib.nullcontext(2)), unittest.doModuleCleanups())
