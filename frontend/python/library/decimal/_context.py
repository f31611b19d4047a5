"""Contexts: the precision, rounding, limits, flags and traps that operations work under."""

from _decimal import Decimal, Settings, count_digits, fit, install, operand, set_current, settings
from typing import Any

from . import _powers as powers
from ._core import (
    CLAMPED,
    DIVISION_BY_ZERO,
    INVALID,
    OVERFLOW,
    QUIET,
    SIGNALS,
    UNDERFLOW,
    integer,
    invalid,
    trap,
)
from ._number import comparable, convert
from ._signals import (
    MAX_EMAX,
    MAX_PREC,
    MIN_EMIN,
    ROUND_HALF_EVEN,
    ROUND_HALF_UP,
    Clamped,
    ConversionSyntax,
    DivisionByZero,
    FloatOperation,
    Inexact,
    InvalidOperation,
    Overflow,
    Rounded,
    Subnormal,
    Underflow,
)

IEEE_CONTEXT_MAX_BITS = 512

_SHOWN_ORDER = (
    Clamped,
    InvalidOperation,
    DivisionByZero,
    Inexact,
    FloatOperation,
    Overflow,
    Rounded,
    Subnormal,
    Underflow,
)


def _within(value: Any, least: int, greatest: int, complaint: str) -> int:
    if not isinstance(value, int):
        raise TypeError("an integer is required")
    if not least <= value <= greatest:
        raise ValueError(complaint)
    return +value


def _bit(kind: Any) -> int:
    if kind not in SIGNALS:
        raise KeyError(
            "valid values for signals are:\n  [InvalidOperation, FloatOperation, DivisionByZero,\n"
            "   Overflow, Underflow, Subnormal, Inexact, Rounded,\n   Clamped]"
        )
    return 1 << SIGNALS.index(kind)


def _bits(signals: Any) -> int:
    """Takes a list of signals, or a mapping from each to whether it is set."""
    if not isinstance(signals, list):
        if not isinstance(signals, (dict, _SignalDict)):
            raise TypeError("argument must be a signal dict")
        signals = [kind for kind in SIGNALS if signals[kind]]
    return sum({_bit(kind) for kind in signals})


class _SignalDict:
    """A context's flags or traps, as a mapping."""

    def __init__(self, context: Settings, is_traps: bool) -> None:
        self._context = context
        self._is_traps = is_traps

    def __getitem__(self, kind: Any) -> bool:
        return bool(_bit(kind) & (self._context._traps if self._is_traps else self._context._flags))

    def __setitem__(self, kind: Any, value: Any) -> None:
        change = 0 if self[kind] == bool(value) else _bit(kind)
        if self._is_traps:
            self._context._traps ^= change
        else:
            self._context._flags ^= change

    def __iter__(self) -> Any:
        return iter(SIGNALS)

    def __len__(self) -> int:
        return len(SIGNALS)

    def __eq__(self, other: Any) -> Any:
        return self.copy() == (other.copy() if isinstance(other, _SignalDict) else other)

    def __repr__(self) -> str:
        return "{" + ", ".join([f"{kind!r}:{self[kind]}" for kind in SIGNALS]) + "}"

    def copy(self) -> dict[Any, bool]:
        return {kind: self[kind] for kind in SIGNALS}

    def get(self, kind: Any, default: Any = None) -> Any:
        return self.copy().get(kind, default)

    def keys(self) -> Any:
        return self.copy().keys()

    def values(self) -> Any:
        return self.copy().values()

    def items(self) -> Any:
        return self.copy().items()

    def update(self, changes: Any) -> None:
        for kind, value in dict(changes).items():
            self[kind] = value


class Context(Settings):
    __module__ = "decimal"
    __slots__: Any = tuple()

    def __init__(
        self,
        prec: Any = None,
        rounding: Any = None,
        Emin: Any = None,
        Emax: Any = None,
        capitals: Any = None,
        clamp: Any = None,
        flags: Any = None,
        traps: Any = None,
    ) -> None:
        self._take(DefaultContext)
        self._change(
            prec, rounding, Emin, Emax, capitals, clamp, [] if flags is None else flags, traps
        )

    def _change(
        self,
        prec: Any = None,
        rounding: Any = None,
        Emin: Any = None,
        Emax: Any = None,
        capitals: Any = None,
        clamp: Any = None,
        flags: Any = None,
        traps: Any = None,
    ) -> None:
        if prec is not None:
            self.prec = prec
        if rounding is not None:
            self.rounding = rounding
        if Emin is not None:
            self.Emin = Emin
        if Emax is not None:
            self.Emax = Emax
        if capitals is not None:
            self.capitals = capitals
        if clamp is not None:
            self.clamp = clamp
        if flags is not None:
            self.flags = flags
        if traps is not None:
            self.traps = traps

    @property
    def prec(self) -> Any:
        return self._prec

    @prec.setter
    def prec(self, value: Any) -> None:
        self._prec = _within(value, 1, MAX_PREC, "valid range for prec is [1, MAX_PREC]")

    @property
    def Emin(self) -> Any:
        return self._emin

    @Emin.setter
    def Emin(self, value: Any) -> None:
        self._emin = _within(value, MIN_EMIN, 0, "valid range for Emin is [MIN_EMIN, 0]")

    @property
    def Emax(self) -> Any:
        return self._emax

    @Emax.setter
    def Emax(self, value: Any) -> None:
        self._emax = _within(value, 0, MAX_EMAX, "valid range for Emax is [0, MAX_EMAX]")

    @property
    def capitals(self) -> Any:
        return self._capitals

    @capitals.setter
    def capitals(self, value: Any) -> None:
        self._capitals = _within(value, 0, 1, "valid values for capitals are 0 or 1")

    @property
    def clamp(self) -> Any:
        return self._clamp

    @clamp.setter
    def clamp(self, value: Any) -> None:
        self._clamp = _within(value, 0, 1, "valid values for clamp are 0 or 1")

    @property
    def flags(self) -> Any:
        return _SignalDict(self, False)

    @flags.setter
    def flags(self, value: Any) -> None:
        self._flags = _bits(value)

    @property
    def traps(self) -> Any:
        return _SignalDict(self, True)

    @traps.setter
    def traps(self, value: Any) -> None:
        self._traps = _bits(value)

    def __repr__(self) -> str:
        flags, traps = [
            ", ".join([kind.__name__ for kind in _SHOWN_ORDER if bits & _bit(kind)])
            for bits in (self._flags, self._traps)
        ]
        return (
            f"Context(prec={self._prec}, rounding={self.rounding}, Emin={self._emin}, "
            f"Emax={self._emax}, capitals={self._capitals}, clamp={self._clamp}, "
            f"flags=[{flags}], traps=[{traps}])"
        )

    def copy(self) -> Any:
        copy = Settings.__new__(Context)
        copy._take(self)
        return copy

    __copy__ = copy

    def __reduce__(self) -> Any:
        flags, traps = [
            [it for it in SIGNALS if bits & _bit(it)] for bits in (self._flags, self._traps)
        ]
        limits = self._emin, self._emax, self._capitals, self._clamp
        return type(self), (self._prec, self.rounding, *limits, flags, traps)

    def clear_flags(self) -> None:
        self._flags = 0

    def clear_traps(self) -> None:
        self._traps = 0

    def radix(self) -> Any:
        return integer(10)

    def create_decimal(self, num: Any = "0", /) -> Any:
        number = convert(self, num)
        if number._kind < QUIET:
            return fit(self, number)
        is_too_long = (
            number._coefficient and count_digits(number._coefficient) > self._prec - self._clamp
        )
        return invalid(self, ConversionSyntax) if is_too_long else number

    def create_decimal_from_float(self, f: Any, /) -> Any:
        return fit(self, Decimal.from_float(f))

    def power(self, a: Any, b: Any, modulo: Any = None) -> Any:
        if modulo is None:
            return powers.power(self, operand(a), operand(b))
        return powers.modular_power(self, operand(a), operand(b), operand(modulo))

    def fma(self, x: Any, y: Any, z: Any, /) -> Any:
        return operand(x).fma(y, z, self)

    def quantize(self, x: Any, y: Any, /) -> Any:
        return operand(x).quantize(y, None, self)

    def abs(self, x: Any, /) -> Any:
        return self.minus(x) if operand(x)._sign else self.plus(x)

    def copy_decimal(self, x: Any, /) -> Any:
        return operand(x)

    def to_integral(self, x: Any, /) -> Any:
        return operand(x).to_integral(None, self)

    def to_integral_value(self, x: Any, /) -> Any:
        return operand(x).to_integral_value(None, self)

    def to_integral_exact(self, x: Any, /) -> Any:
        return operand(x).to_integral_exact(None, self)

    def exp(self, x: Any, /) -> Any:
        return operand(x).exp(self)

    def ln(self, x: Any, /) -> Any:
        return operand(x).ln(self)

    def log10(self, x: Any, /) -> Any:
        return operand(x).log10(self)

    def sqrt(self, x: Any, /) -> Any:
        return operand(x).sqrt(self)

    def logb(self, x: Any, /) -> Any:
        return operand(x).logb(self)

    def normalize(self, x: Any, /) -> Any:
        return operand(x).normalize(self)

    def next_plus(self, x: Any, /) -> Any:
        return operand(x).next_plus(self)

    def next_minus(self, x: Any, /) -> Any:
        return operand(x).next_minus(self)

    def logical_invert(self, x: Any, /) -> Any:
        return operand(x).logical_invert(self)

    def is_normal(self, x: Any, /) -> Any:
        return operand(x).is_normal(self)

    def is_subnormal(self, x: Any, /) -> Any:
        return operand(x).is_subnormal(self)

    def number_class(self, x: Any, /) -> Any:
        return operand(x).number_class(self)

    def to_eng_string(self, x: Any, /) -> Any:
        return operand(x).to_eng_string(self)

    def is_canonical(self, x: Any, /) -> Any:
        return operand(x).is_canonical()

    def is_finite(self, x: Any, /) -> Any:
        return operand(x).is_finite()

    def is_infinite(self, x: Any, /) -> Any:
        return operand(x).is_infinite()

    def is_nan(self, x: Any, /) -> Any:
        return operand(x).is_nan()

    def is_qnan(self, x: Any, /) -> Any:
        return operand(x).is_qnan()

    def is_snan(self, x: Any, /) -> Any:
        return operand(x).is_snan()

    def is_signed(self, x: Any, /) -> Any:
        return operand(x).is_signed()

    def is_zero(self, x: Any, /) -> Any:
        return operand(x).is_zero()

    def copy_abs(self, x: Any, /) -> Any:
        return operand(x).copy_abs()

    def copy_negate(self, x: Any, /) -> Any:
        return operand(x).copy_negate()

    def canonical(self, x: Any, /) -> Any:
        return operand(x).canonical()

    def remainder_near(self, x: Any, y: Any, /) -> Any:
        return operand(x).remainder_near(y, self)

    def scaleb(self, x: Any, y: Any, /) -> Any:
        return operand(x).scaleb(y, self)

    def next_toward(self, x: Any, y: Any, /) -> Any:
        return operand(x).next_toward(y, self)

    def max(self, x: Any, y: Any, /) -> Any:
        return operand(x).max(y, self)

    def min(self, x: Any, y: Any, /) -> Any:
        return operand(x).min(y, self)

    def max_mag(self, x: Any, y: Any, /) -> Any:
        return operand(x).max_mag(y, self)

    def min_mag(self, x: Any, y: Any, /) -> Any:
        return operand(x).min_mag(y, self)

    def compare_total(self, x: Any, y: Any, /) -> Any:
        return operand(x).compare_total(y, self)

    def compare_total_mag(self, x: Any, y: Any, /) -> Any:
        return operand(x).compare_total_mag(y, self)

    def copy_sign(self, x: Any, y: Any, /) -> Any:
        return operand(x).copy_sign(y, self)

    def shift(self, x: Any, y: Any, /) -> Any:
        return operand(x).shift(y, self)

    def rotate(self, x: Any, y: Any, /) -> Any:
        return operand(x).rotate(y, self)

    def logical_and(self, x: Any, y: Any, /) -> Any:
        return operand(x).logical_and(y, self)

    def logical_or(self, x: Any, y: Any, /) -> Any:
        return operand(x).logical_or(y, self)

    def logical_xor(self, x: Any, y: Any, /) -> Any:
        return operand(x).logical_xor(y, self)

    def compare(self, x: Any, y: Any, /) -> Any:
        return operand(x).compare(y, self)

    def compare_signal(self, x: Any, y: Any, /) -> Any:
        return operand(x).compare_signal(y, self)

    def same_quantum(self, x: Any, y: Any, /) -> Any:
        return operand(x).same_quantum(y, self)


def _template(prec: int, rounding: str, traps: int) -> Context:
    context = Settings.__new__(Context)
    context._change(prec, rounding, -999999, 999999, 1, 0, [], [])
    context._traps = traps
    return context


DefaultContext = _template(28, ROUND_HALF_EVEN, INVALID | DIVISION_BY_ZERO | OVERFLOW)
BasicContext = _template(9, ROUND_HALF_UP, DefaultContext._traps | UNDERFLOW | CLAMPED)
ExtendedContext = _template(9, ROUND_HALF_EVEN, 0)


def IEEEContext(bits: int, /) -> Context:
    if not 0 < bits <= IEEE_CONTEXT_MAX_BITS or bits % 32:
        raise ValueError(
            f"argument must be a multiple of 32, with a maximum of {IEEE_CONTEXT_MAX_BITS}"
        )
    emax = 3 << bits // 16 + 3
    return Context(9 * bits // 32 - 2, ROUND_HALF_EVEN, 1 - emax, emax, 1, 1, [], [])


def getcontext() -> Any:
    return settings()


def setcontext(context: Any, /) -> None:
    if not isinstance(context, Context):
        raise TypeError("argument must be a context")
    if context in (DefaultContext, BasicContext, ExtendedContext):
        context = context.copy()
        context.clear_flags()
    set_current(context)


class localcontext:
    def __init__(self, ctx: Any = None, **kwargs: Any) -> None:
        self._inner = settings(ctx).copy()
        self._inner._change(**kwargs)

    def __enter__(self) -> Any:
        self._outer = settings()
        set_current(self._inner)
        return self._inner

    def __exit__(self, *details: Any) -> None:
        set_current(self._outer)


def _first_context() -> Context:
    context = DefaultContext.copy()
    context.clear_flags()
    return context


def _connect() -> None:
    """Gives the runtime what it leaves to the library."""
    install(_first_context, trap, convert, comparable, powers.power)
