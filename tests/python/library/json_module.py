import io
import json


def attempt(action, *arguments, **keywords):
    try:
        return action(*arguments, **keywords)
    except Exception as error:
        return f"{type(error).__name__}: {error}"


value = {"b": [1, -2.5e-7, 10**25, None, True], "a": {"é€😀": "\"\\\n\x00\x7f", "": []}, "c": ({}, [[]])}
for options in ({}, {"indent": 2, "sort_keys": True}, {"separators": (",", ":"), "ensure_ascii": False}, {"indent": "\t"}):
    text = json.dumps(value, **options)
    print(ascii(text), json.loads(text) == json.loads(text.encode("utf-16")), json.loads(text)["b"])
print(json.dumps({1: 1, 2.5: 2, None: 3, False: 4}), json.dumps({(1,): 1, 2: 2}, skipkeys=True))
print(json.dumps([float("nan"), float("-inf")]), json.dumps({3: 1, 1: 2}, sort_keys=True), json.dumps({1}, default=list))
cycle = []
cycle.append({"again": cycle})
for bad in ({(1,): 1}, {1}, b"a", cycle, float("inf")):
    print(attempt(json.dumps, bad, allow_nan=False))

print(ascii(json.loads(r' ["\ud83d\ude00\ud83dx\u00e9\/\b", -0, 1E2, 0.5, -Infinity, {"a": 1, "a": 2}] ')))
for text in ("", "[1,]", '{"a":1,}', "[1 2]", '{"a" 1}', "{1:2}", '"a', '"\\x"', '"\\u12"', '"\n"', "01", "1.", "-", "[\n tru]", "\ufeff1", 1):
    print(attempt(json.loads, text))
print(json.loads('{"a": [1, 2.0, NaN]}', parse_int=str, parse_float=str, parse_constant=len, object_hook=list))
print(json.loads('{"a": {"b": 2.50}, "a": 7}', object_pairs_hook=tuple, parse_float=str), repr(json.loads('"\t"', strict=False)))
print(json.JSONDecoder().raw_decode("[1] rest"))
try:
    json.loads('{\n"a": }')
except json.JSONDecodeError as error:
    print(error.msg, error.pos, error.lineno, error.colno, isinstance(error, ValueError))


class Encoder(json.JSONEncoder):
    def default(self, value):
        return [value.real, value.imag] if isinstance(value, complex) else super().default(value)


class Count(int):
    def __repr__(self):
        return "no"


file = io.StringIO()
json.dump({"z": 1j, "n": Count(3)}, file, cls=Encoder, indent=1)
print(file.getvalue(), json.load(io.StringIO(file.getvalue())), attempt(Encoder().encode, [range(1)]))
