"""The features that `from __future__ import` names. Only `annotations` has an effect."""

type _Release = tuple[int, int, int, str, int]


class _Feature:
    def __init__(self, optional: _Release, mandatory: _Release | None, flag: int) -> None:
        self.optional, self.mandatory, self.compiler_flag = optional, mandatory, flag

    def getOptionalRelease(self) -> _Release:
        return self.optional

    def getMandatoryRelease(self) -> _Release | None:
        return self.mandatory

    def __repr__(self) -> str:
        return f"_Feature{self.optional, self.mandatory, self.compiler_flag}"


all_feature_names = (
    "nested_scopes generators division absolute_import with_statement "
    "print_function unicode_literals barry_as_FLUFL generator_stop annotations"
).split()
nested_scopes = _Feature((2, 1, 0, "beta", 1), (2, 2, 0, "alpha", 0), 16)
generators = _Feature((2, 2, 0, "alpha", 1), (2, 3, 0, "final", 0), 0)
division = _Feature((2, 2, 0, "alpha", 2), (3, 0, 0, "alpha", 0), 131072)
absolute_import = _Feature((2, 5, 0, "alpha", 1), (3, 0, 0, "alpha", 0), 262144)
with_statement = _Feature((2, 5, 0, "alpha", 1), (2, 6, 0, "alpha", 0), 524288)
print_function = _Feature((2, 6, 0, "alpha", 2), (3, 0, 0, "alpha", 0), 1048576)
unicode_literals = _Feature((2, 6, 0, "alpha", 2), (3, 0, 0, "alpha", 0), 2097152)
barry_as_FLUFL = _Feature((3, 1, 0, "alpha", 2), (4, 0, 0, "alpha", 0), 4194304)
generator_stop = _Feature((3, 5, 0, "beta", 1), (3, 7, 0, "alpha", 0), 8388608)
annotations = _Feature((3, 7, 0, "beta", 1), None, 16777216)
