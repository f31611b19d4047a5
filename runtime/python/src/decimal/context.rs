//! The settings of a context, and the rounding that every operation ends with.

use std::cell::Cell;

use dashu_int::UBig;

use super::digits::{self, Rounding};
use super::{Decimal, Kind};
use crate::model::descriptors::Accessor;
use crate::numbers::Int;
use crate::prelude::*;

// Flags and traps are sets of these bits, as in the library's `SIGNALS`.
pub const INVALID: i64 = 1;
pub const DIVISION_BY_ZERO: i64 = 4;
const OVERFLOW: i64 = 8;
const UNDERFLOW: i64 = 16;
const SUBNORMAL: i64 = 32;
pub const INEXACT: i64 = 64;
pub const ROUNDED: i64 = 128;
pub const CLAMPED: i64 = 256;

/// Why an operation is invalid, as in the library's `CAUSES`.
#[derive(Clone, Copy)]
pub enum Cause {
    Operation,
    Syntax,
    DivisionImpossible,
    DivisionUndefined,
}

/// What the library does for the runtime, in the order in which it installs them.
#[derive(Clone, Copy)]
pub enum Hook {
    FirstContext,
    Trap,
    Convert,
    Order,
    Power,
}

pub static HOOKS: Root<Tuple> = Root::new();

impl Hook {
    pub fn call(self, arguments: &[Value]) -> Outcome {
        let hooks = HOOKS.get().expect("the library installs them before it makes a number");
        protocol::call(hooks.as_slice()[self as usize], arguments)
    }
}

#[repr(C)]
pub struct SettingsObject {
    header: Header,
    pub precision: Cell<i64>,
    pub rounding: Cell<Rounding>,
    least: Cell<i64>,
    pub greatest: Cell<i64>,
    pub capitals: Cell<i64>,
    clamp: Cell<i64>,
    flags: Cell<i64>,
    traps: Cell<i64>,
}

heap::layout!(SettingsObject, DecimalSettings);

pub type Context = Gc<SettingsObject>;

/// The library's context in force, once anything has asked for it.
pub static CURRENT: Root<Value> = Root::new();

/// The context that an optional argument stands for.
#[inline]
pub fn chosen(given: Option<Value>) -> Outcome {
    match given.and_then(Value::unless_none).or(CURRENT.get()) {
        Some(context) if context.cast::<Context>().is_some() => Ok(context),
        Some(_) => raise!(TypeError, "optional argument must be a context"),
        None => Hook::FirstContext.call(&[]).inspect(|first| CURRENT.set(*first)),
    }
}

impl Context {
    #[inline]
    pub fn of(given: Option<Value>) -> Outcome<Context> {
        chosen(given).map(Value::to)
    }

    /// The least exponent of all.
    pub fn tiny(self) -> i64 {
        self.least.get() - self.precision.get() + 1
    }

    /// The exponent of the greatest number.
    fn top(self) -> i64 {
        self.greatest.get() - self.precision.get() + 1
    }

    pub fn highest(self) -> i64 {
        if self.clamp.get() == 0 { self.greatest.get() } else { self.top() }
    }

    #[inline]
    pub fn signal(self, status: i64) -> Outcome<()> {
        self.signal_for(status, Cause::Operation as i64)
    }

    #[inline]
    pub fn signal_for(self, status: i64, cause: i64) -> Outcome<()> {
        self.flags.set(self.flags.get() | status);
        match status & self.traps.get() {
            0 => Ok(()),
            trapped => Hook::Trap.call(&[trapped.into(), cause.into()]).map(drop),
        }
    }

    pub fn invalid(self, cause: Cause) -> Outcome<Decimal> {
        self.signal_for(INVALID, cause as i64)?;
        Ok(Decimal::of_kind(false, Int::ZERO, 0, Kind::Quiet))
    }

    /// The NaN that the operands give, if any is one.
    pub fn propagate(self, operands: &[Decimal]) -> Outcome<Option<Decimal>> {
        let worst = operands.iter().rev().max_by_key(|it| it.kind).filter(|it| it.is_nan());
        let Some(&nan) = worst else { return Ok(None) };
        self.signal(if nan.kind == Kind::Signaling { INVALID } else { 0 })?;
        let (mut payload, room) = (nan.digits(), self.precision.get() - self.clamp.get());
        if digits::count(&payload) > room {
            payload %= digits::append_zeros(UBig::ONE, room)?;
        }
        Ok(Some(Decimal::of_kind(nan.is_negative, Int::from_ubig(false, &payload), 0, Kind::Quiet)))
    }

    /// [`Context::finish`] for a coefficient of two words, which is quicker far from the limits.
    #[inline]
    pub fn finish_short(
        self,
        is_negative: bool,
        mut coefficient: u128,
        mut exponent: i64,
    ) -> Outcome<Decimal> {
        let precision = self.precision.get();
        if !(self.least.get()..self.top() - digits::POWERS.len() as i64).contains(&exponent) {
            return self.finish(is_negative, coefficient.into(), exponent);
        } else if let Some(&limit) =
            digits::POWERS.get(precision as usize).filter(|it| coefficient >= **it)
        {
            let excess = digits::count_short(coefficient) - precision;
            let is_inexact;
            (coefficient, is_inexact) =
                digits::drop_short(is_negative, coefficient, excess, self.rounding.get());
            exponent += excess;
            if coefficient == limit {
                (coefficient, exponent) = (limit / 10, exponent + 1);
            }
            self.signal(if is_inexact { ROUNDED | INEXACT } else { ROUNDED })?;
        }
        Ok(Decimal::of_kind(
            is_negative,
            Int::from_double_limb(false, coefficient),
            exponent,
            Kind::Finite,
        ))
    }

    /// Fits an exact result to the context. An inexact one is passed with a spare digit of 1.
    #[inline]
    pub fn finish(self, is_negative: bool, coefficient: UBig, exponent: i64) -> Outcome<Decimal> {
        self.finish_by(self.rounding.get(), is_negative, coefficient, exponent, 0)
    }

    pub fn finish_by(
        self,
        rounding: Rounding,
        is_negative: bool,
        mut coefficient: UBig,
        mut exponent: i64,
        mut status: i64,
    ) -> Outcome<Decimal> {
        let (precision, highest) = (self.precision.get(), self.highest());
        if coefficient.is_zero() {
            let bounded = exponent.max(self.tiny()).min(highest);
            self.signal(if bounded == exponent { status } else { status | CLAMPED })?;
            return Ok(Decimal::new(is_negative, &coefficient, bounded));
        }
        let mut first = exponent + digits::count(&coefficient) - 1;
        let least = first.max(self.least.get()) - precision + 1;
        status |= if first < self.least.get() { SUBNORMAL } else { 0 };
        if exponent < least {
            let is_inexact;
            (coefficient, is_inexact) =
                digits::drop(is_negative, coefficient, least - exponent, rounding);
            exponent = least;
            status |= ROUNDED | if is_inexact { INEXACT } else { 0 };
            status |= if coefficient.is_zero() { CLAMPED } else { 0 };
            if digits::count(&coefficient) > precision {
                (coefficient, exponent, first) = (coefficient / 10_u8, exponent + 1, first + 1);
            }
        }
        status |= if status & SUBNORMAL != 0 && status & INEXACT != 0 { UNDERFLOW } else { 0 };
        if first > self.greatest.get() {
            self.signal(status | OVERFLOW | INEXACT | ROUNDED)?;
            let rounds_away =
                digits::drop(is_negative, 99_u8.into(), 1, rounding).0 == 10_u8.into();
            return if rounds_away {
                Ok(Decimal::infinity(is_negative))
            } else {
                self.largest(is_negative)
            };
        } else if exponent > highest {
            (coefficient, exponent) =
                (digits::append_zeros(coefficient, exponent - highest)?, highest);
            status |= CLAMPED;
        }
        self.signal(status)?;
        Ok(Decimal::new(is_negative, &coefficient, exponent))
    }

    pub fn largest(self, is_negative: bool) -> Outcome<Decimal> {
        let nines = digits::append_zeros(UBig::ONE, self.precision.get())? - UBig::ONE;
        Ok(Decimal::new(is_negative, &nines, self.top()))
    }

    pub fn fit(self, number: Decimal) -> Outcome<Decimal> {
        match number.kind {
            Kind::Finite => self.finish(number.is_negative, number.digits(), number.exponent),
            _ => Ok(self.propagate(&[number])?.unwrap_or(number)),
        }
    }
}

/// The library checks the ranges.
macro_rules! setting {
    ($name:literal, $field:ident) => {
        Accessor::new($name, |this| Ok(this.to::<Context>().$field.get().into())).or_set(
            |this, it| Ok(this.to::<Context>().$field.set(protocol::to_isize(it.into())? as i64)),
        )
    };
}

pub const SLOTS: Slots = Slots {
    subclassable: true,
    new: Some(|_| {
        let zero = || Cell::new(0);
        let settings = Gc::allocate(SettingsObject {
            header: SettingsObject::HEADER,
            precision: Cell::new(1),
            rounding: Cell::new(Rounding::HalfEven),
            least: zero(),
            greatest: zero(),
            capitals: zero(),
            clamp: zero(),
            flags: zero(),
            traps: zero(),
        });
        Ok(settings.into())
    }),
    accessors: &[
        setting!("_prec", precision),
        setting!("_emin", least),
        setting!("_emax", greatest),
        setting!("_capitals", capitals),
        setting!("_clamp", clamp),
        setting!("_flags", flags),
        setting!("_traps", traps),
        Accessor::new("rounding", |this| Ok(this.to::<Context>().rounding.get().name().into()))
            .or_set(|this, it| Ok(this.to::<Context>().rounding.set(Rounding::named(it.into())?))),
    ],
    ..Slots::NONE
};

natives! { "_decimal.Settings":
    fn Etiny(this: Context, arguments) { arguments.none().map(|()| this.tiny()) }
    fn Etop(this: Context, arguments) { arguments.none().map(|()| this.top()) }

    // Takes the settings of another.
    fn _take(this: Context, arguments) {
        let model = Context::of(Some(arguments.one()?))?;
        Ok(this.overwrite(model))
    }
}
