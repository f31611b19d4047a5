//! `_deflate`: raw DEFLATE streams. `zlib` adds the headers and the checks.
//!
//! A stream owns memory outside the heap, so the program has only its number, and frees it.

use miniz_oxide::deflate::core::{CompressionStrategy, CompressorOxide};
use miniz_oxide::deflate::stream::deflate;
use miniz_oxide::inflate::stream::{InflateState, inflate};
use miniz_oxide::{DataFormat, MZError, MZFlush, MZStatus};

use crate::prelude::*;
use crate::state::Global;
use crate::text::{Bytes, bytes_argument};

/// How much room a stream is given at a time.
const STEP: usize = 1 << 15;

#[derive(Clone)]
enum Stream {
    Packing(Box<CompressorOxide>),
    Unpacking(Box<InflateState>),
}

static STREAMS: Global<Vec<Option<Stream>>> = Global::new(Vec::new());

/// Gives its number.
fn keep(stream: Stream) -> usize {
    STREAMS.with(|streams| {
        let number = streams.iter().position(Option::is_none).unwrap_or(streams.len());
        streams.resize(streams.len().max(number + 1), None);
        streams[number] = Some(stream);
        number
    })
}

fn with_stream<T>(number: Value, action: impl FnOnce(&mut Stream) -> T) -> Outcome<T> {
    let number = protocol::to_isize(number)? as usize;
    let done = STREAMS.with(|streams| streams.get_mut(number)?.as_mut().map(action));
    done.ok_or_else(|| raised!(ValueError, "the stream has been freed"))
}

impl Stream {
    /// Gives at most `most` bytes, the input that is left, and whether the stream has ended.
    fn run<'a>(
        &mut self,
        mut input: &'a [u8],
        most: usize,
        flush: MZFlush,
    ) -> Result<(Vec<u8>, &'a [u8], bool), MZError> {
        let mut out = Vec::new();
        loop {
            let (start, room) = (out.len(), STEP.min(most - out.len()));
            out.try_reserve(room).map_err(|_| MZError::Mem)?;
            out.resize(start + room, 0);
            let step = match self {
                Stream::Packing(state) => deflate(state, input, &mut out[start..], flush),
                Stream::Unpacking(state) => inflate(state, input, &mut out[start..], flush),
            };
            input = &input[step.bytes_consumed..];
            out.truncate(start + step.bytes_written);
            // Unpacking may stop early to hand over what it had kept.
            let is_drained = match self {
                Stream::Packing(_) => step.bytes_written < room,
                Stream::Unpacking(_) => step.bytes_written == 0,
            };
            match step.status {
                Ok(MZStatus::StreamEnd) => return Ok((out, input, true)),
                Ok(_) if out.len() < most && !(input.is_empty() && is_drained) => {}
                Ok(_) | Err(MZError::Buf) => return Ok((out, input, false)),
                Err(error) => return Err(error),
            }
        }
    }
}

natives! { "_deflate":
    fn packer(arguments) {
        use CompressionStrategy::{Default, Filtered, Fixed, HuffmanOnly, RLE};
        let ([level, strategy, window_bits], []) = arguments.unpack()?;
        let strategy = [Default, Filtered, HuffmanOnly, RLE, Fixed][protocol::to_isize(strategy)? as usize % 5];
        let (level, window_bits) = (protocol::to_isize(level)? as u8, protocol::to_isize(window_bits)? as u8);
        let state = CompressorOxide::with_params(DataFormat::Raw, level, strategy, window_bits);
        Ok(keep(Stream::Packing(Box::new(state))))
    }

    fn unpacker(arguments) {
        arguments.none().map(|()| keep(Stream::Unpacking(InflateState::new_boxed(DataFormat::Raw))))
    }

    fn copy(arguments) {
        with_stream(arguments.one()?, |stream| stream.clone()).map(keep)
    }

    fn free(arguments) {
        let number = protocol::to_isize(arguments.one()?)? as usize;
        Ok(STREAMS.with(|streams| drop(streams.get_mut(number).and_then(Option::take))))
    }

    // Takes a stream, input, the most to give, and one of zlib's ways to flush. Gives the output,
    // how much input is left and whether the stream has ended, or `None` if the input is corrupt.
    fn run(arguments) {
        let ([number, input, most, flush], []) = arguments.unpack()?;
        let (most, flush) = (protocol::to_isize(most)? as usize, protocol::to_isize(flush)? as i32);
        let (input, flush) = (bytes_argument(input)?, MZFlush::new(flush).unwrap_or(MZFlush::Sync));
        match with_stream(number, |stream| stream.run(input, most, flush))? {
            Ok((out, rest, has_ended)) => {
                let out = Bytes::try_fill(out.len(), |room| room.copy_from_slice(&out))?;
                Ok(Some(Tuple::new(&[out.into(), rest.len().into(), has_ended.into()])))
            }
            Err(MZError::Mem) => Err(heap::memory_error()),
            Err(_) => Ok(None),
        }
    }

    fn adler32(arguments) {
        let ([data, start], []) = arguments.unpack()?;
        let mut sum = adler2::Adler32::from_checksum(protocol::to_isize(start)? as u32);
        sum.write_slice(bytes_argument(data)?);
        Ok(sum.checksum())
    }
}
