//! A binary stream that is any Python object, beneath a buffered or a text file.

use super::file::{Mode, offset};
use crate::prelude::*;
use crate::text::{ByteArray, bytes_argument};

/// How much is asked for at a time.
const CHUNK: usize = 8192;

#[derive(Clone, Copy)]
pub struct Foreign(pub Value);

impl Foreign {
    fn call(self, name: Str, arguments: &[Value]) -> Outcome {
        protocol::call_method(self.0, name, arguments)
    }

    /// Asks a question such as `seekable`.
    pub fn says(self, question: Str) -> Outcome<bool> {
        protocol::truth(self.call(question, &[])?)
    }

    pub fn mode(self) -> Outcome<Mode> {
        let (reads, writes) = (self.says(literal!("readable"))?, self.says(literal!("writable"))?);
        Ok(Mode { letter: if reads { b'r' } else { b'w' }, is_updating: reads && writes })
    }

    pub fn number(self, name: Str, arguments: &[Value]) -> Outcome<usize> {
        let number = offset(self.call(name, arguments)?)?;
        number.try_into().map_err(|_| raised!(OSError, "{name}() returned {number}"))
    }

    pub fn perform(self, name: Str) -> Outcome<()> {
        self.call(name, &[]).map(drop)
    }

    /// Empty at the end.
    pub fn read<'a>(self) -> Outcome<&'a [u8]> {
        let method = match protocol::find_attribute(self.0, literal!("read1"))? {
            Some(method) => method,
            None => protocol::get_attribute(self.0, literal!("read"))?,
        };
        protocol::call(method, &[CHUNK.into()])?.unless_none().map_or(Ok(&[]), bytes_argument)
    }

    /// The same for the stream beneath a buffered file, which is asked to fill memory.
    pub fn read_raw<'a>(self) -> Outcome<&'a [u8]> {
        let Some(method) = protocol::find_attribute(self.0, literal!("readinto"))? else {
            return self.read();
        };
        let room = ByteArray::try_fill(CHUNK, |room| room.fill(0))?;
        let count = protocol::call(method, &[room.into()])?.unless_none().map_or(Ok(0), offset)?;
        room.as_slice().get(..count as usize).ok_or_else(|| {
            raised!(OSError, "raw readinto() returned invalid length {count} (should have been between 0 and {CHUNK})")
        })
    }

    /// A `write` that gives no count is taken to have written all.
    pub fn write(self, bytes: &[u8]) -> Outcome<()> {
        let mut rest = ByteArray::new(bytes).as_slice();
        while !rest.is_empty() {
            let count = self.call(literal!("write"), &[crate::text::Bytes::new(rest).into()])?;
            let count = count.as_small_int().and_then(|count| usize::try_from(count).ok());
            rest = count.and_then(|count| rest.get(count..)).unwrap_or_default();
        }
        Ok(())
    }
}
