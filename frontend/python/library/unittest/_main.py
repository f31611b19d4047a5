"""The command line of a program that runs its own tests."""

import sys
from argparse import ArgumentParser
from typing import Any

from ._results import TextTestRunner
from ._signals import installHandler
from ._suite import defaultTestLoader

NO_TESTS_STATUS = 5


class TestProgram:
    __module__ = "unittest.main"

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
        parser = _parser(argv[0].rpartition("/")[2])
        parser.set_defaults(verbosity=verbosity, failfast=bool(failfast), buffer=bool(buffer))
        parser.set_defaults(catchbreak=catchbreak, durations=durations)
        chosen = parser.parse_args(argv[1:])
        if chosen.catchbreak:
            installHandler()
        if chosen.patterns:
            testLoader.testNamePatterns = [it if "*" in it else f"*{it}*" for it in chosen.patterns]

        self.module = sys.modules[module] if isinstance(module, str) else module
        if names := chosen.tests or (
            [defaultTest] if isinstance(defaultTest, str) else defaultTest
        ):
            self.test = testLoader.loadTestsFromNames(names, self.module)
        else:
            self.test = testLoader.loadTestsFromModule(self.module)

        runner = testRunner or TextTestRunner
        if isinstance(runner, type):
            runner = runner(
                verbosity=chosen.verbosity,
                failfast=chosen.failfast,
                buffer=chosen.buffer,
                warnings=warnings or "default",
                **({} if chosen.durations is None else {"durations": chosen.durations}),
            )
        self.result = result = runner.run(self.test)
        if exit and not result.wasSuccessful():
            sys.exit(1)
        if exit:
            sys.exit(0 if result.testsRun or result.skipped else NO_TESTS_STATUS)


def _parser(name: str) -> ArgumentParser:
    parser = ArgumentParser(name)
    add = parser.add_argument
    add("-v", "--verbose", dest="verbosity", action="store_const", const=2, help="name each test")
    add("-q", "--quiet", dest="verbosity", action="store_const", const=0, help="show no progress")
    add("-f", "--failfast", action="store_true", help="stop at the first failure")
    add("-c", "--catch", dest="catchbreak", action="store_true", help="report after a Ctrl-C")
    add("--durations", type=int, metavar="N", help="list the N slowest tests, or all for 0")
    add("-b", "--buffer", action="store_true", help="show only the output of tests that fail")
    add("-k", dest="patterns", action="append", help="run only the tests whose names match")
    add("tests", nargs="*", help="the classes and methods to run")
    return parser


main = TestProgram
