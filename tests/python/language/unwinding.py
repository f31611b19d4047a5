import sys


def exits(how):
    for round in range(2):
        try:
            try:
                if how == "break":
                    break
                if how == "continue":
                    continue
                if how == "return":
                    return round
                if how in ("raise", "escape"):
                    raise (KeyError if how == "raise" else OSError)(how)
            except KeyError as error:
                print("caught", error, end=" ")
                continue
            else:
                print("else", end=" ")
            finally:
                print("inner", end=" ")
                round = "changed"
        finally:
            print("outer", repr(sys.exception()), end=" ")
    else:
        return "exhausted"
    return "broke"


for how in "fall", "break", "continue", "return", "raise", "escape":
    try:
        print(how, exits(how))
    except OSError as error:
        print("escaped", error)


def handled_is_restored():
    def leave_handler():
        for _ in range(2):
            try:
                raise KeyError("inner")
            except KeyError:
                break
        try:
            raise KeyError("inner")
        except KeyError:
            return sys.exception()

    try:
        raise ValueError("outer")
    except ValueError:
        print(repr(leave_handler()), repr(sys.exception()))
        try:
            try:
                1 / 0
            except note_failure():
                print("never")
        except TypeError as error:
            print(repr(error.__context__), repr(error.__context__.__context__))
        raise


def note_failure():
    raise TypeError


try:
    handled_is_restored()
except ValueError as error:
    print(repr(error), error.__context__, sys.exception() is error)
print(sys.exception())

for cause in None, KeyError, KeyError(1):
    try:
        try:
            assert cause == 0, ("message", cause)
        except AssertionError:
            raise RuntimeError from cause
    except RuntimeError as error:
        print(repr(error.__cause__), error.__suppress_context__, error.__context__.args)


def defined_in_finally(fail):
    try:
        if fail:
            raise ValueError
    finally:

        class Made:
            def check(self):
                return fail, __class__.__name__

        print(Made().check())


defined_in_finally(False)
try:
    defined_in_finally(True)
except ValueError:
    pass


class Manager:
    def __init__(self, name, swallow=False, fail=None):
        self.name, self.swallow, self.fail = name, swallow, fail

    def __enter__(self):
        print("enter", self.name, end="; ")
        if self.fail == "enter":
            raise OSError("in enter")
        return self.name

    def __exit__(self, kind, error, traceback):
        print("exit", self.name, repr(error), traceback is None, sys.exception() is error, end="; ")
        if self.fail == "exit":
            raise OSError("in exit")
        return self.swallow


def managed(inner, action):
    for _ in range(2):
        with Manager("outer"), inner as (letter,):
            if action == "return":
                return letter
            if action == "break":
                break
            if action == "raise":
                raise ValueError(letter)
            continue
        return "swallowed"
    return "end"


for inner, action in [
    (Manager("a"), "return"),
    (Manager("b"), "break"),
    (Manager("c", swallow=True), "continue"),
    (Manager("d", swallow=True), "raise"),
    (Manager("e"), "raise"),
    (Manager("too long", swallow=True), "return"),
    (Manager("f", fail="enter"), "return"),
    (Manager("g", fail="exit"), "return"),
    (Manager("h", fail="exit"), "raise"),
]:
    try:
        print(managed(inner, action))
    except Exception as error:
        print(repr(error), repr(error.__context__))
