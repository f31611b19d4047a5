//! The `bisect` module.

use crate::containers::items;
use crate::containers::sequence::exact_items;
use crate::containers::slice::Index;
use crate::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Left,
    Right,
}

/// Gives the position. If `inserts`, the key also applies to the item, which is put there.
#[inline(always)]
fn bisect(arguments: Arguments<'_>, side: Side, inserts: bool) -> Outcome<usize> {
    let ([sorted, item], [low, high, key]) = arguments.bind(&["a", "x", "lo", "hi", "*", "key"])?;
    let key = key.and_then(Value::unless_none);
    let measure = |item| key.map_or(Ok(item), |key| protocol::call(key, &[item]));
    let Ok(mut low) = usize::try_from(low.map_or(Ok(Index(0)), Index::argument)?.0) else {
        return raise!(ValueError, "lo must be non-negative");
    };
    let mut high = match high.and_then(Value::unless_none).map_or(Ok(Index(-1)), Index::argument)?.0
    {
        -1 => protocol::length(sorted)?,
        high => high.max(0) as usize,
    };
    let wanted = if inserts { measure(item)? } else { item };
    while low < high {
        let middle = low.midpoint(high);
        let probe = match exact_items(sorted).and_then(|items| items.get(middle)) {
            Some(probe) => measure(*probe)?,
            None => measure(protocol::get_item(sorted, middle.into())?)?,
        };
        let is_beyond = match side {
            Side::Left => items::holds(Comparison::Less, probe, wanted)?,
            Side::Right => !items::holds(Comparison::Less, wanted, probe)?,
        };
        (low, high) = std::hint::select_unpredictable(is_beyond, (middle + 1, high), (low, middle));
    }
    match sorted.exact::<List>() {
        _ if !inserts => {}
        Some(list) => list.insert(low.min(list.len()), item),
        None => _ = protocol::call_method(sorted, literal!("insert"), &[low.into(), item])?,
    }
    Ok(low)
}

natives! { "bisect":
    fn bisect(arguments) {
        bisect(arguments, Side::Right, false)
    }

    fn bisect_left(arguments) {
        bisect(arguments, Side::Left, false)
    }

    fn bisect_right(arguments) {
        bisect(arguments, Side::Right, false)
    }

    fn insort(arguments) {
        insort(arguments, Side::Right)
    }

    fn insort_left(arguments) {
        insort(arguments, Side::Left)
    }

    fn insort_right(arguments) {
        insort(arguments, Side::Right)
    }
}

fn insort(arguments: Arguments<'_>, side: Side) -> Outcome<()> {
    bisect(arguments, side, true).map(drop)
}
