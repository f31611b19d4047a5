# test-flags: -fsyntax-only -fdump-tree
total = 0


def outer(shared, plain=1, *, scale=2):
    global total

    class Inner:
        __size = shared

        def method(self):
            nonlocal shared
            return super().method(self.__size, key=shared)

    total = [last := item for item in plain if item]
    return (scale * item for item in last)
