__all__ = ["first"]
__all__ += ["_second"]
first, _second, unlisted = 1, 2, 3
