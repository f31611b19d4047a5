//! What `Counter` and `OrderedDict` need of a dictionary's table.

use crate::containers::cursor::Cursor;
use crate::containers::dict::methods::is_inherited;
use crate::containers::items::key_error;
use crate::prelude::*;

fn table(mapping: Value) -> Outcome<Dict> {
    mapping.cast().ok_or_else(|| raised!(TypeError, "expected a dict, not {}", mapping.type_name()))
}

fn plus_one(count: Value) -> Outcome {
    match count.as_small_int() {
        Some(count) => Ok((count + 1).into()),
        None => protocol::binary(Binary::Add, count, 1.into()),
    }
}

natives! { "_collections":
    fn count_elements(arguments) {
        let ([counts, iterable], []) = arguments.unpack()?;
        let is_plain = [literal!("get"), literal!("__setitem__")].map(|it| is_inherited(counts, it));
        let (dict, mut cursor) = (table(counts)?, Cursor::new(iterable)?);
        while let Some(key) = cursor.next()? {
            if is_plain != [true; 2] {
                let count = protocol::call_method(counts, literal!("get"), &[key, 0.into()])?;
                protocol::set_item(counts, key, plus_one(count)?)?;
            } else if !dict.try_increment(key)? {
                dict.set(key, plus_one(dict.get(key)?.unwrap_or(0.into()))?)?;
            }
        }
        Ok(())
    }

    fn move_to_end(arguments) {
        let ([mapping, key, last], []) = arguments.unpack()?;
        let is_moved = table(mapping)?.move_to_end(key, protocol::truth(last)?)?;
        if is_moved { Ok(()) } else { Err(key_error(key)) }
    }

    fn pop_end(arguments) {
        let ([mapping, last], []) = arguments.unpack()?;
        let dict = table(mapping)?;
        match if protocol::truth(last)? { dict.pop_last() } else { dict.pop_first() } {
            Some((key, value)) => Ok(Tuple::new(&[key, value])),
            None => raise!(KeyError, "dictionary is empty"),
        }
    }
}
