"""Writing and running tests."""

from ._case import (
    FunctionTestCase,
    SkipTest,
    TestCase,
    addModuleCleanup,
    doModuleCleanups,
    enterModuleContext,
    expectedFailure,
    skip,
    skipIf,
    skipUnless,
)
from ._main import TestProgram, main
from ._results import TestResult, TextTestResult, TextTestRunner
from ._signals import installHandler, registerResult, removeHandler, removeResult
from ._suite import TestLoader, TestSuite, defaultTestLoader
