//! Reaches into what the compiler laid out: the program's description, its globals, and the states
//! of its strands.
//!
//! Only the compiler makes a description, and its offsets and formats are trusted. The world lists
//! only strands that it has not freed, and looks into none while that strand runs.

use std::borrow::Cow;
use std::path::Path;
use std::slice;

use davit_diderot_abi::{Entry, Format, Input, List, Sequence, Status, Variable};

use crate::images::Image;
use crate::sequences::{self, Buffer};
use crate::system::CText;
use crate::worker::Worker;
use crate::world::World;
use crate::{Program, values};

pub fn items<T>(list: &List<T>) -> &[T] {
    // SAFETY: the lists of a program are static data.
    unsafe { slice::from_raw_parts(list.items, list.count) }
}

fn string(address: *const std::ffi::c_char) -> CText {
    // SAFETY: callers pass the program's own strings.
    unsafe { CText::new(address) }
}

pub fn name(variable: &Variable) -> Cow<'_, str> {
    string(variable.name).text()
}

pub fn type_name(variable: &Variable) -> Cow<'_, str> {
    string(variable.type_name).text()
}

pub fn help(input: &Input) -> Cow<'_, str> {
    string(input.help).text()
}

/// As a command line would give it. A required input has none.
pub fn default(input: &Input) -> Option<&Path> {
    (!input.default.is_null()).then(|| string(input.default).path())
}

/// The bytes of a value, or of the elements of a dynamic sequence.
///
/// # Safety
/// There is a value of this format at `place`, which outlives the result and does not change.
#[inline]
pub unsafe fn contents<'a>(format: &Format, bytes: usize, place: *const u8) -> &'a [u8] {
    // SAFETY: the caller's promise. An empty sequence may have any address.
    unsafe {
        match format.is_dynamic().then(|| place.cast::<Sequence>().read()) {
            None => slice::from_raw_parts(place, bytes),
            Some(Sequence { length: 0, .. }) => &[],
            Some(Sequence { elements, length }) => slice::from_raw_parts(elements, length * bytes),
        }
    }
}

/// Zeroed memory, aligned for any value.
pub fn zeroed(bytes: usize) -> Vec<u128> {
    vec![0; bytes.div_ceil(size_of::<u128>())]
}

/// Copies a few whole vectors, for which a call to `memcpy` would be most of the cost.
///
/// # Safety
/// Both have that many bytes, and are aligned.
pub unsafe fn copy_vectors(from: *const u8, to: *mut u8, bytes: usize) {
    for index in 0..bytes / size_of::<u128>() {
        // SAFETY: the caller's promise.
        unsafe {
            to.cast::<u128>().add(index).write(from.cast::<u128>().add(index).read_volatile())
        };
    }
}

/// The address of a strand's state.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Strand(pub *mut u8);

// SAFETY: in each step, a strand is given to one thread.
unsafe impl Send for Strand {}
// SAFETY: as above.
unsafe impl Sync for Strand {}

impl Strand {
    /// A state in an allocation of its own.
    pub fn born(program: &Program) -> Strand {
        Strand(zeroed(program.state_size).leak().as_mut_ptr().cast())
    }

    /// Makes `block` hold the states of so many strands.
    pub fn in_block(program: &Program, block: &mut Vec<u128>, count: usize) -> Vec<Strand> {
        *block = zeroed(count * program.state_size);
        let start = block.as_mut_ptr().cast::<u8>();
        (0..count).map(|index| Strand(start.wrapping_add(index * program.state_size))).collect()
    }

    /// Frees its state, unless that lies in `block`. No list may keep it.
    pub fn free(self, program: &Program, block: &[u128]) {
        let (state, words) = (self.0.cast::<u128>(), program.state_size / size_of::<u128>());
        if !block.as_ptr_range().contains(&state.cast_const()) {
            // SAFETY: then `born` made it.
            drop(unsafe { Vec::from_raw_parts(state, words, words) });
        }
    }

    pub fn status(self) -> Status {
        // SAFETY: a state starts with its status.
        unsafe { self.0.cast::<Status>().read() }
    }

    pub fn set_status(self, status: Status) {
        // SAFETY: as above.
        unsafe { self.0.cast::<Status>().write(status) }
    }

    pub fn is_active(self) -> bool {
        matches!(self.status(), Status::Fresh | Status::Active)
    }

    /// Its place in the order of birth.
    pub fn number(self) -> u64 {
        // SAFETY: the rest of the word with its status is the runtime's.
        unsafe { self.0.cast::<u64>().read() >> 8 }
    }

    pub fn set_number(self, number: u64) {
        // SAFETY: as above.
        unsafe { self.0.cast::<u64>().write(number << 8 | self.status() as u64) }
    }

    pub fn copy_from(self, other: Strand, program: &Program) {
        // SAFETY: both have the size of a state.
        unsafe { copy_vectors(other.0, self.0, program.state_size) }
    }

    /// Gives up its uses of sequences.
    pub fn discard(self, program: &Program) {
        // SAFETY: a state has a sequence at each of these offsets.
        unsafe { sequences::discard(self.0, items(&program.state_sequences)) }
    }
}

/// The [`contents`] of one state variable of each strand.
pub fn column<'a>(
    variable: &'a Variable,
    strands: impl Iterator<Item = &'a Strand>,
) -> impl Iterator<Item = &'a [u8]> {
    let (Variable { offset, format, .. }, bytes) = (variable, variable.format.bytes());
    // SAFETY: each state has such a value there.
    strands.map(move |strand| unsafe { contents(format, bytes, strand.0.add(*offset)) })
}

/// The global variables of one run.
pub struct Globals {
    program: &'static Program,
    words: Vec<u128>,
}

impl Globals {
    pub fn new(program: &'static Program) -> Globals {
        Globals { program, words: zeroed(program.globals_size) }
    }

    pub fn address(&self) -> *mut u8 {
        self.words.as_ptr().cast_mut().cast()
    }

    pub fn set_image(&mut self, input: &Input, image: *const Image) {
        assert!(input.dimension > 0);
        // SAFETY: the input is an image, and lies there.
        unsafe { self.address().add(input.variable.offset).cast::<*const Image>().write(image) };
    }

    /// Takes all the components of the value, or of a dynamic sequence's elements.
    pub fn set(&mut self, Variable { offset, format, .. }: &Variable, packed: &[u8]) {
        let place = self.address().wrapping_add(*offset);
        // SAFETY: the globals have a value of this format there.
        unsafe {
            if format.is_dynamic() {
                let (sequence, buffer) = Buffer::unpacked(format, packed);
                place.cast::<Sequence>().write(sequence);
                sequences::keep(self.address(), &[*offset], &mut vec![buffer]);
            } else {
                values::unpack(format, packed, slice::from_raw_parts_mut(place, format.bytes()));
            }
        }
    }

    /// Makes each variable a user of the sequence that it now holds.
    pub fn keep(&mut self, released: &mut Vec<Buffer>) {
        // SAFETY: the globals have a sequence at each of these offsets.
        unsafe { sequences::keep(self.address(), items(&self.program.global_sequences), released) }
    }
}

impl Drop for Globals {
    fn drop(&mut self) {
        // SAFETY: as for `keep`.
        unsafe { sequences::discard(self.address(), items(&self.program.global_sequences)) }
    }
}

/// Runs one of the program's entries.
pub fn enter(entry: Entry<Worker>, worker: &mut Worker, strands: &[Strand], argument: u64) -> i64 {
    // SAFETY: the globals and the strands were laid out for this program.
    unsafe { entry(worker, worker.globals, strands.as_ptr().cast(), strands.len(), argument) }
}

/// The world, as the threads that run its strands see it.
#[derive(Clone, Copy)]
pub struct Shared<'a>(pub &'a World);

// SAFETY: while strands run, nothing in the world changes but behind a lock.
unsafe impl Sync for Shared<'_> {}
