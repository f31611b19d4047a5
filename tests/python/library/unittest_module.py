# test-status: 1
import difflib
import io
import logging
import signal
import sys
import unittest
import warnings


def setUpModule():
    unittest.addModuleCleanup(print, "module cleaned")


class Outcomes(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.addClassCleanup(print, "class cleaned")

    def setUp(self):
        self.addCleanup(print, "cleaned", self.id())

    def test_passes(self):
        """Has a summary.

        And more."""
        with self.assertRaisesRegex(ValueError, "literal") as caught:
            int("x")
        with self.assertWarns(UserWarning) as warned, self.assertLogs("a", "INFO") as logs:
            warnings.warn("careful")
            logging.getLogger("a.b").info("hello %d", 1)
        print(repr(caught.exception), warned.warning, logs.output, self.enterContext(io.StringIO("entered")).read())

    def test_fails(self):
        self.assertEqual(1, 2, "and why")

    def test_raises(self):
        raise KeyError("key")

    @unittest.skipIf(True, "not today")
    def test_skipped(self):
        self.fail()

    @unittest.expectedFailure
    def test_known_fault(self):
        self.assertTrue(0)

    @unittest.expectedFailure
    def test_mended_fault(self):
        pass

    def test_parts(self):
        for number in range(3):
            with self.subTest("part", number=number):
                if number == 2:
                    self.skipTest("enough")
                self.assertFalse(number)


class Unprepared(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        raise OSError("no fixture")

    def test_never_runs(self):
        self.fail()


case = unittest.TestCase()
for name, *arguments in [
    ("Equal", [1, 2, 3], [1, 5]), ("Equal", (1,), (1, 2)), ("Equal", {"a": 1}, {"a": 2}), ("Equal", {1, 2}, {2, 3}),
    ("Equal", "one\ntwo words\n", "one\ntwo wards\nthree\n"), ("Equal", "abc", "xyz"), ("Equal", b"x" * 99 + b"a", b"x" * 99 + b"b"),
    ("Equal", list(range(200)), []), ("Equal", 1, 1.0), ("NotEqual", 1, 1), ("Is", [], None), ("IsNot", 1, 1), ("IsNone", 0),
    ("IsNotNone", None), ("In", 1, []), ("NotIn", 1, [1]), ("Less", 2, 1), ("GreaterEqual", 1, 2), ("IsInstance", 1, (str, bytes)),
    ("NotIsInstance", 1, int), ("IsSubclass", int, str), ("HasAttr", 1, "x"), ("StartsWith", "ab", "b"), ("NotEndsWith", "ab", "b"),
    ("AlmostEqual", 1.0, 1.5), ("AlmostEqual", 0.1 + 0.2, 0.3), ("NotAlmostEqual", 1, 2, None, None, 3), ("Regex", "ab", "^b"),
    ("NotRegex", "ab", "b"), ("CountEqual", [1, 1, []], [1, 2]), ("CountEqual", "aab", "aba"), ("SequenceEqual", [1], (1,)),
    ("ListEqual", (), []), ("Raises", KeyError, int), ("Raises", 1, int), ("RaisesRegex", ValueError, "^x", int, "y"), ("Warns", Warning, int),
]:
    try:
        getattr(case, "assert" + name)(*arguments)
        print(name, "holds")
    except (AssertionError, TypeError) as error:
        print(name, error)

old, new = "a b c d e f g h i j k".split(), "a B c d e f g h i k l".split()
print(list(difflib.unified_diff(old, new, "old", "new", n=1, lineterm="")), list(difflib.restore(difflib.ndiff(old, new), 2)) == new)
matcher = difflib.SequenceMatcher(str.isspace, "private Thread thread;", "private volatile Thread threads")
print(matcher.get_opcodes(), matcher.get_matching_blocks(), matcher.ratio(), difflib.get_close_matches("appel", ["ape", "apple", "peach"]))

loader = unittest.defaultTestLoader
suite = loader.loadTestsFromNames(["Outcomes.test_fails", "Outcomes"], sys.modules[__name__])
print(suite.countTestCases(), unittest.TextTestRunner(io.StringIO(), failfast=True, buffer=True).run(suite))


class Interrupted(unittest.TestCase):
    def check(self):
        signal.raise_signal(signal.SIGINT)
        print("the test goes on")


# A program that a shell runs in the background starts with the signal ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
report = io.StringIO()
runner = unittest.TextTestRunner(report, verbosity=2, durations=1)
program = unittest.main(argv=["tests", "-c", "Interrupted.check", "Outcomes"], testRunner=runner, exit=False)
print(program.result, ["".join(it for it in line if not it.isdigit()) for line in report.getvalue().splitlines()])
print(unittest.removeHandler(signal.getsignal)(signal.SIGINT), unittest.removeResult(program.result), unittest.removeResult(program.result))
try:
    Interrupted().check()
except KeyboardInterrupt:
    print("a second one interrupts", unittest.removeHandler(), signal.getsignal(signal.SIGINT))


class Steady(io.StringIO):
    """Leaves out what depends on the clock, or on where the file is."""

    def show(self):
        for line in self.getvalue().splitlines():
            if not line.startswith("    "):
                print(line.partition(" in ")[0] if line.startswith("Ran") else line.rpartition('.py"')[2])


sys.stderr = Steady()
try:
    unittest.main(argv=["tests", "-k", "passes", "-k", "skip"], exit=False)
    loader.testNamePatterns = None
    unittest.main(argv=["tests", "-v"])
finally:
    sys.stderr.show()
    sys.stderr = sys.__stderr__
