//! `tzinfo` and `timezone`, and what the machine knows of its own zone.

use super::SECONDS_A_DAY;
use super::duration::Duration;
use super::text::Line;
use crate::containers::header;
use crate::prelude::*;
use crate::system::clocks::Zone;
use crate::time::calendar::{date_at, zone_name};

#[repr(C)]
pub struct ZoneObject {
    header: Header,
    pub offset: Duration,
    name: Option<Str>,
}

heap::layout!(ZoneObject, FixedZone);

pub type FixedZone = Gc<ZoneObject>;

static UTC: Root<FixedZone> = Root::new();

impl FixedZone {
    pub fn new(offset: Duration, name: Option<Str>) -> Outcome<FixedZone> {
        let make = || Gc::allocate(ZoneObject { header: ZoneObject::HEADER, offset, name });
        let is_utc = in_microseconds(offset)? == 0 && name.is_none();
        Ok(if is_utc { UTC.get_or_init(make) } else { make() })
    }

    fn name(self) -> Outcome<Str> {
        let offset = Some(in_microseconds(self.offset)?).filter(|it| *it != 0);
        Ok(self.name.unwrap_or_else(|| Line::new().text("UTC").offset(offset, ":").finish()))
    }

    /// What makes it.
    fn arguments(self) -> Tuple {
        Tuple::joined(&[self.offset.into()], self.name.map(Value::from).as_slice())
    }
}

#[inline]
pub fn in_microseconds(offset: Duration) -> Outcome<i64> {
    let Some(microseconds) = offset.as_offset() else {
        return raise!(
            ValueError,
            "offset must be a timedelta strictly between -timedelta(hours=24) and \
             timedelta(hours=24), not {}",
            protocol::repr(offset.into())?
        );
    };
    Ok(microseconds)
}

/// A `tzinfo` argument.
#[inline]
pub fn checked(zone: Value) -> Outcome<Option<Value>> {
    if zone.is_none() || zone.is_instance(BuiltinClass::Zone) {
        return Ok(zone.unless_none());
    }
    let class = zone.type_name();
    raise!(TypeError, "tzinfo argument must be None or of a tzinfo subclass, not type '{class}'")
}

/// Calls `utcoffset` or `dst`, and checks the answer.
pub fn ask(zone: Option<Value>, method: Str, moment: Value) -> Outcome<Option<Value>> {
    let Some(zone) = zone else { return Ok(None) };
    let Some(answer) = protocol::call_method(zone, method, &[moment])?.unless_none() else {
        return Ok(None);
    };
    let Some(offset) = answer.cast() else {
        let class = answer.type_name();
        return raise!(TypeError, "tzinfo.{method}() must return None or timedelta, not '{class}'");
    };
    in_microseconds(offset).map(|_| Some(answer))
}

pub const BASE_SLOTS: Slots = Slots {
    subclassable: true,
    new: Some(|_| Ok(Value::from_bits(Gc::allocate(header(BuiltinClass::Zone)).raw() as u64))),
    ..Slots::NONE
};

pub const FIXED_SLOTS: Slots = Slots {
    new: Some(|arguments| {
        let ([offset], [name]) = arguments.bind(&["offset", "name"])?;
        let Some(offset) = offset.cast() else {
            let class = offset.type_name();
            return raise!(
                TypeError,
                "timezone() argument 1 must be datetime.timedelta, not {class}"
            );
        };
        let name = name.map(|name| crate::text::str_argument(name, "timezone", "argument 2"));
        FixedZone::new(offset, name.transpose()?).map(Value::from)
    }),
    repr: Some(|this| {
        if UTC.get() == Some(this.to()) {
            return Ok(literal!("datetime.timezone.utc"));
        }
        let shown = protocol::repr(this.to::<FixedZone>().arguments().into())?.to_string();
        let shown = shown.strip_suffix(",)").map_or(shown.clone(), |alone| format!("{alone})"));
        Ok(Str::new(&format!("datetime.timezone{shown}")))
    }),
    str: Some(|this| this.to::<FixedZone>().name()),
    hash: Some(|this| protocol::hash(this.to::<FixedZone>().offset.into())),
    compare: Some(|operator, left, right| {
        protocol::equality(operator, right.exact::<FixedZone>(), |right| {
            Ok(left.to::<FixedZone>().offset.as_offset() == right.offset.as_offset())
        })
    }),
    ..Slots::NONE
};

fn check_moment(method: &str, arguments: Arguments<'_>) -> Outcome<()> {
    let moment = arguments.one()?;
    if moment.is_none() || moment.is_instance(BuiltinClass::DateTime) {
        return Ok(());
    }
    let class = moment.type_name();
    raise!(TypeError, "{method}(dt) argument must be a datetime instance or None, not {class}")
}

natives! { "datetime.timezone":
    fn utcoffset(this: FixedZone, arguments) { check_moment("utcoffset", arguments).map(|()| this.offset) }
    fn dst(_this: FixedZone, arguments) { check_moment("dst", arguments) }
    fn tzname(this: FixedZone, arguments) { check_moment("tzname", arguments).and_then(|()| this.name()) }
    fn __getinitargs__(this: FixedZone, arguments) { arguments.none().map(|()| this.arguments()) }
}

// The functions below count seconds from 1970: `instant` in UTC, and `wall` on the local clock.

pub fn local_zone(instant: i64) -> Outcome<FixedZone> {
    let local = date_at(instant, Zone::Local)?;
    FixedZone::new(Duration::new(local.tm_gmtoff, 0)?, zone_name(&local).cast())
}

pub fn wall_clock(instant: i64) -> Outcome<i64> {
    Ok(instant + date_at(instant, Zone::Local)?.tm_gmtoff)
}

/// Near a change of offset, fold 0 goes by the offset before it and fold 1 by the one after.
pub fn instant_of(wall: i64, fold: u8) -> Outcome<i64> {
    let going_by = |near: i64| Ok(wall - (wall_clock(near)? - near));
    let side = if fold == 0 { -SECONDS_A_DAY } else { SECONDS_A_DAY };
    let wanted = going_by(wall + side)?;
    if wall_clock(wanted)? == wall {
        return Ok(wanted);
    }
    let other = going_by(wall - side)?;
    Ok(if wall_clock(other)? == wall { other } else { wanted })
}
