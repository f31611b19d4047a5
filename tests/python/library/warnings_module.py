import warnings


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


def old():
    warnings.warn("old way", DeprecationWarning, stacklevel=2)


def repeat():
    for _ in range(3):
        warnings.warn("again")
    warnings.warn("again")
    old()


for action in ["always", "default", "module", "once", "ignore"]:
    with warnings.catch_warnings(record=True) as log:
        warnings.simplefilter(action)
        repeat()
    print(action, [(str(it.message), it.category.__name__, it.lineno) for it in log])


@warnings.deprecated("use new")
def marked(value):
    return value


@warnings.deprecated("use New")
class Marked:
    pass


with warnings.catch_warnings(action="error"):
    warnings.filterwarnings("ignore", "HARM.*ss", RuntimeWarning)
    show(
        old,
        Marked,
        lambda: marked(1),
        lambda: type("Derived", (Marked,), {}),
        lambda: warnings.warn("harmless", RuntimeWarning),
        lambda: warnings.warn(FutureWarning("instance")),
        lambda: warnings.warn("a", int),
        lambda: warnings.simplefilter("unknown"),
    )
print(marked.__deprecated__, repr(warnings.formatwarning("text", UserWarning, "absent.py", 3)))
warnings.showwarning = lambda message, category, filename, lineno, *rest: print(message, lineno)
old()
