"""Exception groups."""


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


class Tagged(ExceptionGroup):
    def derive(self, members):
        return Tagged(self.message + "*", members)


group = ExceptionGroup("all", [KeyError(1), Tagged("some", [OSError(2), KeyError(3)])])
group.add_note("note")
print(group, repr(group), group.message, group.exceptions, ExceptionGroup.__mro__)
print(group.split(KeyError), group.subgroup(lambda error: error.args == (2,)))
print(group.subgroup(Exception) is group, group.subgroup(TypeError), group.split(OSError)[0].__notes__)
show(
    lambda: type(BaseExceptionGroup("", [KeyError()])),
    lambda: type(BaseExceptionGroup("", [SystemExit()])),
    lambda: ExceptionGroup("", [SystemExit()]),
    lambda: Tagged("", [SystemExit()]),
    lambda: ExceptionGroup("", []),
    lambda: ExceptionGroup("", [1]),
    lambda: ExceptionGroup("", 1),
    lambda: ExceptionGroup(1, []),
    lambda: ExceptionGroup(""),
    lambda: group.split(int),
)
