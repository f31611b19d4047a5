"""What the tests of containers share."""


def show(*actions):
    """Prints what each function gives or raises."""
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


class Random:
    """The same stream everywhere."""

    def __init__(self, seed):
        self.state = seed

    def below(self, limit):
        self.state = (self.state * 1103515245 + 12345) % 2**31
        return (self.state >> 8) % limit


def digest(so_far, items):
    for item in items:
        so_far = (so_far * 31 + hash(item)) % 1000000007
    return so_far


class Index:
    def __init__(self, value):
        self.value = value

    def __index__(self):
        return self.value
