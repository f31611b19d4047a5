"""The command line of a program that runs its own tests."""

import os
import sys
from argparse import ArgumentParser
from importlib import import_module
from typing import Any

from .loader import defaultTestLoader
from .runner import TextTestRunner
from .signals import installHandler

NO_TESTS_STATUS = 5


class TestProgram:
    __module__ = "unittest.main"
    module: Any = None
    verbosity = 1
    failfast: Any = None
    catchbreak: Any = None
    buffer: Any = None
    progName: Any = None
    warnings: Any = None
    testNamePatterns: Any = None
    testNames: Any = None

    def __init__(
        self,
        module: Any = "__main__",
        defaultTest: Any = None,
        argv: Any = None,
        testRunner: Any = None,
        testLoader: Any = defaultTestLoader,
        exit: bool = True,
        verbosity: int = 1,
        failfast: Any = None,
        catchbreak: Any = None,
        buffer: Any = None,
        warnings: Any = None,
        *,
        tb_locals: bool = False,
        durations: Any = None,
    ) -> None:
        argv = sys.argv if argv is None else argv
        self.module = import_module(module) if isinstance(module, str) else module
        self.defaultTest, self.testRunner, self.testLoader = defaultTest, testRunner, testLoader
        self.exit, self.verbosity, self.failfast, self.buffer = exit, verbosity, failfast, buffer
        self.catchbreak, self.tb_locals, self.durations = catchbreak, tb_locals, durations
        self.warnings = "default" if warnings is None else warnings
        self.progName = os.path.basename(argv[0])
        self.parseArgs(argv)
        self.runTests()

    def parseArgs(self, argv: Any) -> None:
        parser, words = _parser(self.progName), argv[1:]
        for name in "failfast", "catchbreak", "buffer":
            setattr(self, name, getattr(self, name) or False)
        if is_discovering := self.module is None and words[:1] == ["discover"]:
            parser.add_argument("-s", "--start-directory", dest="start", help="where to look")
            parser.add_argument("-p", "--pattern", help="which files hold tests")
            parser.add_argument(
                "-t", "--top-level-directory", dest="top", help="where modules' names start"
            )
        self.start, self.pattern, self.top = ".", "test*.py", None
        parser.parse_args(words[is_discovering:], self)
        if is_discovering:
            for name, value in zip(("start", "pattern", "top"), self.tests):
                setattr(self, name, value)
        elif self.tests:
            self.testNames = [_dotted(name) for name in self.tests]
        elif self.defaultTest is not None:
            is_one = isinstance(self.defaultTest, str)
            self.testNames = [self.defaultTest] if is_one else list(self.defaultTest)
        if self.module is None and self.testNames is None:
            self.createTests(from_discovery=True)
        else:
            self.createTests()

    def createTests(self, from_discovery: bool = False, Loader: Any = None) -> None:
        loader = self.testLoader if Loader is None else Loader()
        if self.testNamePatterns:
            loader.testNamePatterns = self.testNamePatterns
        if from_discovery:
            self.test = loader.discover(self.start, self.pattern, self.top)
        elif self.testNames is None:
            self.test = loader.loadTestsFromModule(self.module)
        else:
            self.test = loader.loadTestsFromNames(self.testNames, self.module)

    def _runner(self) -> Any:
        """A runner's class may take only the older settings, or none."""
        runner = self.testRunner or TextTestRunner
        if not isinstance(runner, type):
            return runner
        names = "verbosity", "failfast", "buffer", "warnings", "tb_locals", "durations"
        for count in 6, 4:
            try:
                return runner(**{name: getattr(self, name) for name in names[:count]})
            except TypeError:
                pass
        return runner()

    def runTests(self) -> None:
        if self.catchbreak:
            installHandler()
        self.result = result = self._runner().run(self.test)
        if self.exit and not result.wasSuccessful():
            sys.exit(1)
        if self.exit:
            sys.exit(0 if result.testsRun or result.skipped else NO_TESTS_STATUS)


def _dotted(name: str) -> str:
    """A module may be named by its file."""
    is_file = name.endswith(".py") and os.path.isfile(name)
    return os.path.relpath(name)[:-3].replace("/", ".") if is_file else name


def _wild(pattern: str) -> str:
    return pattern if "*" in pattern else f"*{pattern}*"


def _parser(name: Any) -> ArgumentParser:
    parser = ArgumentParser(name)
    add = parser.add_argument
    add("-v", "--verbose", dest="verbosity", action="store_const", const=2, help="name each test")
    add("-q", "--quiet", dest="verbosity", action="store_const", const=0, help="show no progress")
    add("-f", "--failfast", action="store_true", help="stop at the first failure")
    add("-c", "--catch", dest="catchbreak", action="store_true", help="report after a Ctrl-C")
    add("--durations", type=int, metavar="N", help="list the N slowest tests, or all for 0")
    add(
        "--locals", dest="tb_locals", action="store_true", help="accepted; compiled code keeps none"
    )
    add("-b", "--buffer", action="store_true", help="show only the output of tests that fail")
    add(
        "-k",
        dest="testNamePatterns",
        action="append",
        type=_wild,
        help="run only the tests whose names match",
    )
    add("tests", nargs="*", help="the classes and methods to run")
    return parser


main = TestProgram
