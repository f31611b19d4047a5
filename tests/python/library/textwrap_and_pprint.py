import pprint
import textwrap
from collections import ChainMap, Counter, OrderedDict, UserList, defaultdict, deque, namedtuple
from dataclasses import dataclass, field
from types import MappingProxyType, SimpleNamespace


def show(action, *args, **options):
    try:
        print(repr(action(*args, **options)))
    except Exception as error:
        print(type(error).__name__, error)


text = 'Look, a well-known goof-ball -- use the -b option--now! He said "stop." Then\tx-1 supercalifragilistic.\n  End'
for options in [{}, {"initial_indent": "* ", "subsequent_indent": "  "}, {"expand_tabs": False, "replace_whitespace": False}, {"tabsize": 3, "drop_whitespace": False}, {"fix_sentence_endings": True}, {"break_long_words": False}, {"break_on_hyphens": False}, {"max_lines": 2}, {"max_lines": 3, "placeholder": "~"}]:
    for width in (0, 4, 13, 40):
        show(textwrap.wrap, text, width, **options)
print(textwrap.fill(text), textwrap.shorten(text, 24), textwrap.shorten(text, 5), textwrap.wrap(""))
wrapper = textwrap.TextWrapper()
wrapper.width = 50
print(wrapper.fill(text))
for sample in ["    a\n      b\n  \n    c", "\ta\n  b", "  a\r\n  b\n", "", b"x"]:
    show(textwrap.dedent, sample)
show(textwrap.indent, "a\n\n \nb", "> ")
show(textwrap.indent, "a\n\nb\n", "> ", lambda line: True)


@dataclass
class Record:
    name: str
    scores: list
    hidden: int = field(default=0, repr=False)


class Plain(list):
    pass


class Own(list):
    def __repr__(self):
        return "<own>"


numbers = list(range(995, 1007))
table = {"pears": numbers[:3], "apples": ("one",), 3: None, (1, 2): {"deep": [[1.5]]}}
values = [numbers, table, ("a rather long string\nover two lines",), "words " * 9, b"0123456789" * 4, bytearray(b"ab" * 20), set(numbers), frozenset(numbers[:7]), OrderedDict(table), defaultdict(list, table), Counter("abracadabra"), deque(numbers, 8), ChainMap(table, {}), UserList(numbers), MappingProxyType(table), SimpleNamespace(first=numbers[:6], b=2), Record("ann", numbers[:5]), namedtuple("Point", "x y")(numbers, 1), Plain(numbers[:7]), Own(numbers)]
for value in values:
    pprint.pprint(value, width=32, compact=True)
pprint.pprint(table, indent=4, width=20)
pprint.pprint(table, depth=2)
pprint.pp(table, width=60, underscore_numbers=True)
print(pprint.pformat([numbers[:4], "x"], width=12), pprint.saferepr(table))
loop = [1]
loop.append(loop)
print(pprint.pformat(loop).replace(str(id(loop)), "ID"))
print([(pprint.isreadable(value), pprint.isrecursive(value)) for value in (table, loop, [Own()])])
for options in [{"indent": -1}, {"depth": 0}, {"width": 0}]:
    show(pprint.PrettyPrinter, **options)


class Hexadecimal(pprint.PrettyPrinter):
    def format(self, value, context, maxlevels, level):
        if isinstance(value, int):
            return hex(value), True, False
        return super().format(value, context, maxlevels, level)


Hexadecimal(width=30).pprint({"a": numbers[:2], "b": numbers[:4]})
