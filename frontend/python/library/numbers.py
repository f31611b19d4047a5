"""The abstract classes of the numeric tower."""

from abc import ABCMeta, abstractmethod
from typing import Any

__all__ = ["Number", "Complex", "Real", "Rational", "Integral"]


class Number(metaclass=ABCMeta):
    __slots__ = ()
    __hash__: Any = None


class Complex(Number):
    __slots__ = ()

    @abstractmethod
    def __complex__(self) -> Any:
        raise NotImplementedError

    @property
    @abstractmethod
    def real(self) -> Any:
        raise NotImplementedError

    @property
    @abstractmethod
    def imag(self) -> Any:
        raise NotImplementedError

    @abstractmethod
    def conjugate(self) -> Any:
        raise NotImplementedError

    @abstractmethod
    def __neg__(self) -> Any:
        raise NotImplementedError

    @abstractmethod
    def __pos__(self) -> Any:
        raise NotImplementedError

    @abstractmethod
    def __abs__(self) -> Any:
        raise NotImplementedError

    @abstractmethod
    def __eq__(self, other: Any) -> Any:
        raise NotImplementedError

    @abstractmethod
    def __add__(self, other: Any) -> Any:
        raise NotImplementedError

    @abstractmethod
    def __radd__(self, other: Any) -> Any:
        raise NotImplementedError

    @abstractmethod
    def __mul__(self, other: Any) -> Any:
        raise NotImplementedError

    @abstractmethod
    def __rmul__(self, other: Any) -> Any:
        raise NotImplementedError

    @abstractmethod
    def __truediv__(self, other: Any) -> Any:
        raise NotImplementedError

    @abstractmethod
    def __rtruediv__(self, other: Any) -> Any:
        raise NotImplementedError

    @abstractmethod
    def __pow__(self, other: Any) -> Any:
        raise NotImplementedError

    @abstractmethod
    def __rpow__(self, other: Any) -> Any:
        raise NotImplementedError

    def __bool__(self) -> Any:
        return self != 0

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other


class Real(Complex):
    __slots__ = ()

    @abstractmethod
    def __float__(self) -> Any:
        raise NotImplementedError

    @abstractmethod
    def __trunc__(self) -> Any:
        raise NotImplementedError

    @abstractmethod
    def __floor__(self) -> Any:
        raise NotImplementedError

    @abstractmethod
    def __ceil__(self) -> Any:
        raise NotImplementedError

    @abstractmethod
    def __round__(self, ndigits: Any = None) -> Any:
        raise NotImplementedError

    @abstractmethod
    def __lt__(self, other: Any) -> Any:
        raise NotImplementedError

    @abstractmethod
    def __le__(self, other: Any) -> Any:
        raise NotImplementedError

    @abstractmethod
    def __floordiv__(self, other: Any) -> Any:
        raise NotImplementedError

    @abstractmethod
    def __rfloordiv__(self, other: Any) -> Any:
        raise NotImplementedError

    @abstractmethod
    def __mod__(self, other: Any) -> Any:
        raise NotImplementedError

    @abstractmethod
    def __rmod__(self, other: Any) -> Any:
        raise NotImplementedError

    def __divmod__(self, other: Any) -> Any:
        return self // other, self % other

    def __rdivmod__(self, other: Any) -> Any:
        return other // self, other % self

    def __complex__(self) -> Any:
        return complex(float(self))

    @property
    def real(self) -> Any:
        return +self

    @property
    def imag(self) -> Any:
        return 0

    def conjugate(self) -> Any:
        return +self


class Rational(Real):
    __slots__ = ()

    @property
    @abstractmethod
    def numerator(self) -> Any:
        raise NotImplementedError

    @property
    @abstractmethod
    def denominator(self) -> Any:
        raise NotImplementedError

    def __float__(self) -> Any:
        return int(self.numerator) / int(self.denominator)


class Integral(Rational):
    __slots__ = ()

    @abstractmethod
    def __int__(self) -> Any:
        raise NotImplementedError

    @abstractmethod
    def __invert__(self) -> Any:
        raise NotImplementedError

    @abstractmethod
    def __pow__(self, exponent: Any, modulus: Any = None) -> Any:
        raise NotImplementedError

    @abstractmethod
    def __lshift__(self, other: Any) -> Any:
        raise NotImplementedError

    @abstractmethod
    def __rlshift__(self, other: Any) -> Any:
        raise NotImplementedError

    @abstractmethod
    def __rshift__(self, other: Any) -> Any:
        raise NotImplementedError

    @abstractmethod
    def __rrshift__(self, other: Any) -> Any:
        raise NotImplementedError

    @abstractmethod
    def __and__(self, other: Any) -> Any:
        raise NotImplementedError

    @abstractmethod
    def __rand__(self, other: Any) -> Any:
        raise NotImplementedError

    @abstractmethod
    def __or__(self, other: Any) -> Any:
        raise NotImplementedError

    @abstractmethod
    def __ror__(self, other: Any) -> Any:
        raise NotImplementedError

    @abstractmethod
    def __xor__(self, other: Any) -> Any:
        raise NotImplementedError

    @abstractmethod
    def __rxor__(self, other: Any) -> Any:
        raise NotImplementedError

    def __index__(self) -> Any:
        return int(self)

    def __float__(self) -> Any:
        return float(int(self))

    @property
    def numerator(self) -> Any:
        return +self

    @property
    def denominator(self) -> Any:
        return 1


Complex.register(complex)
Real.register(float)
Integral.register(int)
