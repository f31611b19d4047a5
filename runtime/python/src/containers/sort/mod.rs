//! Sorting lists.
//!
//! Numbers, dates, narrow strings and tuples of them are sorted without comparing Python values: each key
//! gets a 64-bit rank for its first part, and the keys that tie get one for their next part.
//! Whatever has no rank goes to the general sort in [`merge`].

mod merge;

use davit_python_abi::text::Width;

use super::items;
use super::sequence::Sequence;
use crate::prelude::*;
use crate::text::short;

/// A list of fewer tuples than this is not worth ranking.
const FEWEST_RANKED: usize = 12;
/// How many times a tie may be ranked again.
const DEEPEST: usize = 32;

/// `list.sort`. The list looks empty meanwhile, and gets its items back whatever happens.
pub fn sort(list: List, key: Option<Value>, reverse: Option<Value>) -> Outcome<()> {
    let is_reversed = reverse.map_or(Ok(false), protocol::truth)?;
    let hidden = List::from_buffer(list.items.take());
    let outcome = sort_hidden(hidden, key.and_then(Value::unless_none), is_reversed);
    let was_modified = list.items.replace(hidden.items.take()).capacity() != 0;
    outcome?;
    if was_modified { raise!(ValueError, "list modified during sort") } else { Ok(()) }
}

/// An item on its way. The lists of items and keys keep everything alive meanwhile.
#[derive(Clone, Copy)]
struct Entry {
    rank: u64,
    index: usize,
}

fn sort_hidden(list: List, key: Option<Value>, is_reversed: bool) -> Outcome<()> {
    let all = 0..list.len();
    if key.is_none() && list.iter().all(|item| item.as_small_int().is_some()) {
        list.edit(all, |items| {
            // Small integers are encoded in order, and equal ones cannot be told apart.
            items.sort_by_key(|item| item.bits());
            if is_reversed {
                items.reverse();
            }
        });
        return Ok(());
    }
    let keys = match key {
        None => list,
        Some(key) => {
            let keys = List::with_capacity(list.len());
            list.iter()
                .try_for_each(|item| protocol::call(key, &[item]).map(|key| keys.push(key)))?;
            keys
        }
    };
    let mut entries: smallvec::SmallVec<[Entry; 32]> =
        all.clone().map(|index| Entry { rank: 0, index }).collect();
    // Turning round before and after keeps equal items in their order.
    if is_reversed {
        entries.reverse();
    }
    let outcome = sort_entries(&mut entries, keys.as_slice(), Part { column: 0, offset: 0 });
    if is_reversed {
        entries.reverse();
    }
    std::hint::black_box(keys);
    list.edit(all, |items| {
        entries.iter_mut().for_each(|entry| entry.rank = items[entry.index].bits());
        items.iter_mut().zip(&entries).for_each(|(item, at)| *item = Value::from_bits(at.rank));
    });
    outcome
}

/// A place in a key: an item of a tuple, and a position in it if it is a string.
#[derive(Clone, Copy)]
struct Part {
    column: usize,
    offset: usize,
}

/// Sorts entries whose keys agree up to `part`.
fn sort_entries(entries: &mut [Entry], keys: &[Value], part: Part) -> Outcome<()> {
    let is_worthwhile = match entries {
        [] => false,
        [first, ..]
            if keys.len() < FEWEST_RANKED && keys[first.index].exact::<Tuple>().is_some() =>
        {
            false
        }
        _ => part.column + part.offset / 8 < DEEPEST,
    };
    let Some(next) = is_worthwhile.then(|| rank(entries, keys, part)).flatten() else {
        entries.iter_mut().for_each(|entry| entry.rank = keys[entry.index].bits());
        return merge::sort(entries, |left, right| {
            items::holds(
                Comparison::Less,
                Value::from_bits(left.rank),
                Value::from_bits(right.rank),
            )
        });
    };
    let is_last = next.column > 0 && keys[entries[0].index].exact::<Tuple>().is_none();
    entries.sort_by_key(|entry| entry.rank);
    if !is_last {
        for ties in entries.chunk_by_mut(|left, right| left.rank == right.rank) {
            if ties.len() > 1 {
                sort_entries(ties, keys, next)?;
            }
        }
    }
    Ok(())
}

/// Ranks the keys by `part`, if they are all of one kind there, and gives the part after it.
fn rank(entries: &mut [Entry], keys: &[Value], Part { column, offset }: Part) -> Option<Part> {
    let are_tuples = keys[entries[0].index].exact::<Tuple>().is_some();
    let part_of = |entry: &Entry| match are_tuples {
        true => keys[entry.index].exact::<Tuple>()?.get(column),
        false => Some(keys[entry.index]),
    };
    let next_column = Part { column: column + 1, offset: 0 };
    let first = part_of(&entries[0])?;
    if let Some(rank) = first.builtin_class().and_then(|class| Slots::of_builtin(class).rank) {
        for entry in entries {
            entry.rank = rank(part_of(entry).filter(|it| it.class_id() == first.class_id())?)?;
        }
        return Some(next_column);
    } else if first.exact::<Str>().is_none() {
        for entry in entries {
            entry.rank = number_rank(part_of(entry)?)?;
        }
        return Some(next_column);
    }
    let mut longest = 0;
    for entry in entries {
        let text = part_of(entry)?.exact::<Str>().filter(|text| text.width <= Width::Latin1)?;
        let rest = text.units().as_bytes().get(offset..).unwrap_or_default();
        longest = longest.max(rest.len());
        entry.rank = (short::padded(&rest[..rest.len().min(8)]) as u64).swap_bytes();
        // Padding could not be told from a real zero at the end.
        if rest.last() == Some(&0) {
            return None;
        }
    }
    Some(if longest <= 8 { next_column } else { Part { column, offset: offset + 8 } })
}

/// A rank in the order of the numbers. Every small integer is exactly a float.
#[inline]
fn number_rank(number: Value) -> Option<u64> {
    let float = number.as_float().or_else(|| number.as_small_int().map(|int| int as f64));
    let float =
        float.or_else(|| number.as_bool().map(f64::from)).filter(|float| !float.is_nan())?;
    // Adding zero turns -0.0 into 0.0.
    let bits = (float + 0.0).to_bits();
    Some(if float < 0.0 { !bits } else { bits | 1 << 63 })
}
