import davit
import plant


@davit.export
def untyped(x, y: list[int], *, z: int): ...


@davit.export
def main(*numbers: int) -> None: ...


@davit.extern
def working(x: None) -> int:
    return 1


@davit.export()
def called() -> int: ...


class Owner:
    @davit.export
    def method(self) -> int: ...


@davit.export
def untyped() -> None: ...


plant.totl()
