"""Prints what functions give or raise."""


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


def after(target, method, *arguments):
    """What a method gives, and what it leaves."""
    return getattr(target, method)(*arguments), target


def store(target, key, value):
    target[key] = value
    return target


def delete(target, key):
    del target[key]
    return target
