"""unittest.mock, and finding and running tests."""
# test-options: -O0

import io, os, re, sys, time, unittest
from unittest import mock
from unittest.mock import ANY, DEFAULT, AsyncMock, MagicMock, Mock, NonCallableMagicMock, NonCallableMock, PropertyMock, call, patch, sentinel

import showing
import suite.test_sums


def show(*actions):
    for action in actions:
        try:
            text = repr(action())
        except Exception as error:
            text = f"{type(error).__name__}: {error}"
        print(re.sub(r" id='\d+'", "", text))


def finish(coroutine):
    try:
        coroutine.send(None)
    except StopIteration as stop:
        return stop.value


class Shop:
    kind = "grocer"

    def __init__(self, name="a"):
        self.name = name

    def buy(self, item, count=1):
        return f"{count} {item}"

    async def order(self, item):
        return item

    @classmethod
    def make(cls, name):
        return cls(name)

    @staticmethod
    def tax(price):
        return price / 10

    @property
    def size(self):
        return 3


m = Mock(return_value=3, colour="red", **{"child.deep.return_value": 4})
print(m(1, a=2), m.child.deep(), m.colour, m.other(5).more is m.other().more, m.called, m.call_count, m.call_args, m.call_args.args, m.call_args.kwargs)
m.other().more(6)
print(m.mock_calls, m.method_calls, m.other.call_args_list, m.call_args == ((1,), {"a": ANY}), [call.other(5), call.other()] in m.mock_calls, tuple(m.mock_calls[1]))
print(call.a(1).b(2).call_list(), call(1)(2), call.a(1).b() == call.a(2).b(), call() == (), call(1) != call(2), sentinel.a, sentinel.a is sentinel.a, ANY, DEFAULT)
show(
    lambda: m, lambda: m.other().more, lambda: Mock(name="n").a(), m.assert_called, m.assert_called_once, m.assert_not_called, m.other.assert_called_once, m.idle.assert_called,
    lambda: m.assert_called_with(2), lambda: m.idle.assert_called_with(), lambda: m.assert_called_once_with(1, a=2), lambda: m.other.assert_called_once_with(),
    lambda: m.other.assert_any_call(5), lambda: m.other.assert_any_call(6), lambda: m.child.assert_has_calls([call.deep(1)]), lambda: m.assert_has_calls([call.other(), call(1, a=2)], True),
    lambda: m.child.assert_has_calls([call(9)], any_order=True), lambda: m.assret_called, lambda: m.called_once, lambda: Mock(unsafe=True).assert_x, lambda: m.__len__, lambda: len(m),
    lambda: m.reset_mock(), lambda: (m.mock_calls, m.other.called, m(), m.reset_mock(return_value=True), m()), lambda: delattr(m, "gone"), lambda: m.gone, lambda: NonCallableMock()(),
)
series = Mock(side_effect=[1, KeyError("k"), DEFAULT], return_value=0)
show(series, series, series, series, Mock(side_effect=ValueError), lambda: Mock(side_effect=abs)(-2), lambda: Mock(wraps=Shop()).buy("egg"), lambda: Mock(wraps=abs, return_value=1)(5))
parent = Mock()
parent.attach_mock(Mock(name="named"), "first")
parent.second, parent.third, parent.__len__, parent.__str__ = Mock(), Mock(name="third"), Mock(return_value=2), lambda self: "text"
parent.first(1), parent.second(2), parent.third(3), parent.configure_mock(size=len(parent)), mock.seal(parent)
show(lambda: (parent.mock_calls, parent.method_calls, str(parent), parent.size), lambda: parent.second.new, lambda: setattr(parent, "new", 1), lambda: setattr(m, "__getattr__", 1))
fitted, strict = Mock(spec=Shop), NonCallableMagicMock(spec_set=["a", "__len__"])
fitted("b")
show(
    lambda: (fitted, isinstance(fitted, Shop), fitted.buy, fitted.order, "kind" in dir(fitted), len(strict)), lambda: fitted.sell, lambda: setattr(strict, "b", 1), lambda: iter(strict),
    lambda: fitted.assert_called_with(name="b"), lambda: strict.mock_add_spec(["b"]), lambda: strict.b, lambda: [it for it in dir(Mock()) if "call" in it], lambda: mock.FILTER_DIR,
)
magic = MagicMock()
magic.__getitem__.return_value, magic.__iter__.return_value, magic["k"] = "item", [1, 2], "v"
with magic as entered:
    show(lambda: (magic[0], list(magic), list(magic), len(magic), int(magic), bool(magic), 1 in magic, magic + 1, entered, magic == magic, magic != 1, {magic: 1}[magic]), lambda: magic < 1)
print(magic.mock_calls[:3], magic.method_calls, list(MagicMock()))
type(magic).size = size = PropertyMock(return_value=7)
magic.size = magic.size + 1
print(size.mock_calls)
waiting = AsyncMock(side_effect=[1, 2])
waiting.__aiter__.return_value = "ab"


async def use():
    async with waiting as inner:
        return await waiting(1), await waiting(b=2), [it async for it in waiting], inner, await waiting.child()


show(
    waiting.assert_not_awaited, waiting.assert_awaited, lambda: waiting.assert_awaited_with(), lambda: finish(use()), lambda: (waiting.await_count, waiting.await_args, waiting.await_args_list),
    waiting.assert_awaited_once, lambda: waiting.assert_awaited_with(1), lambda: waiting.child.assert_awaited_once_with(), lambda: waiting.assert_any_await(2),
    lambda: waiting.assert_has_awaits([call(b=2), call(1)]), lambda: waiting.assert_has_awaits([call(3)], True), lambda: finish(waiting()),
)
Model, function = mock.create_autospec(Shop), mock.create_autospec(Shop.tax, return_value=1)
shop = Model("x")
show(
    lambda: (shop, shop.buy("egg"), shop.kind, Model.make("a"), shop.tax(1), finish(shop.order(1)), isinstance(shop, Shop)), lambda: shop.buy.assert_called_with(item="egg"), shop.buy, shop,
    lambda: Model(1, 2), lambda: shop.name, lambda: shop.kind.nothing, lambda: (function(price=2), function.assert_called_once_with(2)), function, lambda: mock.create_autospec(m),
)


def read_settings():
    with open("settings") as file:
        return file.readline(), list(file), input("?"), os.getcwd(), time.time(), os.getenv("MOCKED"), sys.argv


@patch("builtins.input", return_value="typed")
@patch("os.getcwd", lambda: "/nowhere")
@patch.dict(os.environ, MOCKED="yes")
@patch.object(time, "time", side_effect=[5])
@patch.multiple("sys", argv=["a"], exit=DEFAULT)
def patched(first, clock, typing, exit):
    with patch("builtins.open", mock.mock_open(read_data="a\nb\n")) as opened, patch("sys.stdout", new_callable=io.StringIO) as out:
        print(first, read_settings(), sys.exit(3).called)
    return out.getvalue(), opened.call_args, opened().close.called, clock, typing.call_args, exit.call_args


show(lambda: patched(1), lambda: (os.getenv("MOCKED"), time.time() > 5, os.path.isdir(os.getcwd())))
with patch("builtins.print") as printing, patch("showing.repr", str.upper):
    showing.show(lambda: "quiet")
with patch("__main__.Shop.buy", autospec=True) as buying, patch.object(Shop, "size", new_callable=PropertyMock, return_value=9), patch.object(Shop, "order") as ordering:
    real = Shop()
    show(lambda: (printing.mock_calls, real.buy("egg"), buying.call_args == call(real, "egg"), real.size, ordering), real.buy)
with patch(f"{__name__}.Shop", spec=True) as replaced, patch.object(real, "new", 1, create=True), patch.dict(settings := {"a": 1}, {"b": 2}, clear=True):
    show(lambda: (replaced, Shop().buy, real.new, settings))
patch.object(real, "kind", "baker").start(), print(real.kind, settings), patch.stopall(), print(real.kind, real.buy("fig"), vars(real))
show(
    lambda: patch("os"), lambda: patch("nowhere.a").start(), lambda: patch.object(Shop, "none").start(), lambda: patch.object("os", "a"), lambda: patch("os.sep", 1, new_callable=list),
    lambda: patch("os.sep", 1, a=1).start(), lambda: patch("os.sep", autospect=True), lambda: patch.multiple(os), lambda: patch("os.sep").stop(), lambda: patch.TEST_PREFIX,
)


@patch.object(Shop, "kind", "patched")
class Waiting(unittest.IsolatedAsyncioTestCase):
    async def asyncSetUp(self):
        self.addAsyncCleanup(AsyncMock(side_effect=print), "cleaned")
        self.value = await self.enterAsyncContext(AsyncMock(**{"__aenter__.return_value": 5}))

    async def asyncTearDown(self):
        print("torn down", self.loop_factory)

    @patch("os.getlogin", return_value="me")
    async def test_waits(self, _):
        print(self.value, Shop.kind, os.getlogin(), await Shop().order("late"))


class Announced(unittest.TestSuite):
    def run(self, result):
        print("suite of", self.countTestCases())
        return super().run(result)


class Quiet(unittest.TestProgram):
    def createTests(self):
        super().createTests()
        self.test = Announced([Announced([self.test])])

    def runTests(self):
        print(self.progName, self.testNames, self.testNamePatterns, self.verbosity, self.catchbreak, self.tb_locals)
        self.testRunner = unittest.TextTestRunner(io.StringIO())
        super().runTests()


print(Quiet(argv=["a/b", "-q", "--locals", "-k", "wait", "Waiting"], exit=False).result)
for folder, files in ("top", []), ("top/suite", ["__init__.py", "test_sums.py", "other.py", "not-a-test.py"]):
    os.mkdir(folder)
    for name in files:
        if name == "test_sums.py":
            os.symlink(suite.test_sums.__file__, f"{folder}/{name}")
        else:
            open(f"{folder}/{name}", "w").close()
loader = unittest.TestLoader()
print(loader.discover("top/suite", top_level_dir="top"), loader.discover("top", "none*"), loader.loadTestsFromModule(suite.test_sums).countTestCases())
print(loader.loadTestsFromNames(["suite.test_sums.Sums.test_one", "suite.none", "suite.test_sums.none"]), [it.split("\n")[0] for it in loader.errors])
show(lambda: loader.discover("no folder"), lambda: loader.loadTestsFromTestCase(Announced), lambda: loader.loadTestsFromName("os.sep"), lambda: loader.suiteClass)
