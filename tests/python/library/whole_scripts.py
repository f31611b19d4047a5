"""The rest of the documented interfaces of argparse, logging and unittest."""

import argparse, io, logging, logging.config, sys, unittest

from showing import show


class Lines(argparse.ArgumentParser):
    def convert_arg_line_to_args(self, line):
        return line.split()


with open("options", "w") as file:
    file.write("a --size 2\nb --other\n")
for style in argparse.MetavarTypeHelpFormatter, argparse.RawDescriptionHelpFormatter:
    parser = Lines("tool", description="One\n  two", formatter_class=style, fromfile_prefix_chars="@", color=False)
    action = parser.add_argument("--size", type=int, nargs=argparse.OPTIONAL)
    parser.add_argument("names", type=str, nargs=argparse.ZERO_OR_MORE)
    parser.print_help()
print(parser.parse_known_intermixed_args(["@options"]), action.format_usage(), argparse.ONE_OR_MORE, parser.print_usage())
helper = argparse.HelpFormatter("tool", color=False)
helper.add_usage(None, [action], []), helper.start_section("part"), helper.add_text("Text.")
helper.add_arguments([action]), helper.end_section()
print(helper.format_help())


class Counting(logging.Logger):
    def findCaller(self, stack_info=False, stacklevel=1):
        return "place.py", 7, "function", "stack" if stack_info else None


class Framed(logging.BufferingFormatter):
    def formatHeader(self, records):
        return f"{len(records)}:"


def stamped(*arguments, **keywords):
    record = logging.LogRecord(*arguments, **keywords)
    record.created, record.msecs, record.stamp = 86400 * 180, 5, "!"
    return record


logging.setLoggerClass(Counting), logging.setLogRecordFactory(stamped)
early = logging.getLogger("early")
logging.config.dictConfig({
    "version": 1,
    "formatters": {"brief": {"format": "{asctime} {levelname}{stamp} {module}:{lineno} {message}", "style": "{", "datefmt": "%Y"}},
    "filters": {"own": {"name": "app"}},
    "handlers": {"out": {"class": "logging.StreamHandler", "stream": "ext://sys.stdout", "formatter": "brief", "filters": ["own"]}},
    "loggers": {"app": {"level": "INFO"}},
    "root": {"handlers": ["out"], "level": logging.WARN},
})
log, handler = logging.getLogger("app.part"), logging.getHandlerByName("out")
log.info("%s", "shown", stack_info=True), log.debug("hidden"), logging.getLogger("other").fatal("filtered")
handler.removeFilter(handler.filters[0]), early.error("disabled"), logging.getLogger("other").critical("passed")
handler.formatter._style._fmt, handler.terminator = "{name} {message}", "|\n"
logging.LoggerAdapter(log, {"a": 1}).warning("changed")
record = log.makeRecord("made", logging.FATAL, "a.py", 1, "%d", (2,), (KeyError, KeyError(1), None))
print(Framed().format([record]), logging.getHandlerNames(), logging.getLoggerClass(), logging.getLogRecordFactory().__name__)
print(logging.Formatter().formatTime(record)[-4:], logging.Formatter("$asctime", style="$").usesTime(), logging.BASIC_FORMAT)
print(handler.setStream(io.StringIO()) is sys.stdout, handler.get_name(), logging.lastResort.level, logging.shutdown())
show(
    lambda: logging.Formatter("%(a)"),
    lambda: logging.Formatter("{a", style="{"),
    lambda: logging.Formatter("%(absent)s").format(record),
    lambda: logging.config.dictConfig({"version": 2}),
    lambda: logging.config.dictConfig({"version": 1, "handlers": {"bad": {"class": "no.Such"}}}),
)

case = unittest.TestCase()
pairs = dict(
    AlmostEqual=(1, 1.1), CountEqual=("ab", "bb"), DictEqual=({1: 2}, {1: 3}), EndsWith=("ab", "a"), Greater=(1, 1),
    GreaterEqual=(1, 2), HasAttr=(1, "x"), In=(1, []), Is=(1, 2), IsInstance=(1, str), IsNone=(1,), IsNot=(None, None),
    IsNotNone=(None,), IsSubclass=(int, str), Less=(1, 1), LessEqual=(2, 1), ListEqual=([1], [2]),
    MultiLineEqual=("a\nb\n", "a\nc\n"), NotAlmostEqual=(1, 1), NotEndsWith=("ab", "b"), NotEqual=(1, 1),
    NotHasAttr=(1, "real"), NotIn=(1, [1]), NotIsInstance=(1, int), NotIsSubclass=(bool, int), NotRegex=("ab", "b"),
    NotStartsWith=("ab", "a"), Raises=(KeyError, int), Regex=("ab", "c"), SequenceEqual=([1], (1, 2)),
    SetEqual=({1}, {2}), StartsWith=("ab", "b"), TupleEqual=((), (1,)), WarnsRegex=(UserWarning, "a", int),
)
for name, arguments in pairs.items():
    show(lambda: getattr(case, "assert" + name)(*arguments))
case.addTypeEqualityFunc(int, lambda first, second, msg: print("compared")), case.assertEqual(1, 2)
case.longMessage = False
show(lambda: case.assertTrue(0, "own"), lambda: (case.addCleanup(print, "cleaned"), case.doCleanups()))


class Sample(unittest.TestCase):
    @classmethod
    def tearDownClass(cls):
        print("torn down")

    def check_fails(self):
        """Says why."""
        self.fail()

    @unittest.skipUnless(False, "never")
    def check_skipped(self): ...

    def check_skips(self):
        raise unittest.SkipTest("late")


class Noting(unittest.TestResult):
    def startTest(self, test):
        super().startTest(test)
        print(test.id(), test.shortDescription())


loader = unittest.TestLoader()
loader.testMethodPrefix, loader.sortTestMethodsUsing = "check", lambda first, second: (first < second) - (first > second)
suite = unittest.TestSuite([loader.loadTestsFromTestCase(Sample)])
suite.addTests([loader.loadTestsFromName("Sample.check_skips", sys.modules[__name__]), unittest.FunctionTestCase(lambda: 0)])
result = suite.run(Noting())
print(loader.getTestCaseNames(Sample), result, result.wasSuccessful(), [reason for _, reason in result.skipped])
print(unittest.TextTestResult.separator1[:3], unittest.TextTestRunner.resultclass.__name__, case.maxDiff, case.failureException)
