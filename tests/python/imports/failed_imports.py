import builtins

try:
    import no_such_module.part
except ImportError as error:
    print(type(error).__name__, error, error.name)

try:
    import needs_missing
except ModuleNotFoundError as error:
    print(error)

try:
    from math import no_such_member
except (KeyError, Exception) as error:
    print(type(error).__name__)

try:
    from . import sibling
except:
    print("no package")

for _ in range(2):
    try:
        import fails_when_run
    except ZeroDivisionError as error:
        print(error)

original = builtins.abs
builtins.abs = lambda number: "patched"
builtins.added = "everywhere"
print(abs(-1), added)
builtins.abs = original
print(abs(-1))
