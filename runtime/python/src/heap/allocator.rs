//! Allocation: a cursor for each size and kind of contents bumps through a run of unmarked cells.
//! Dead cells are never visited; they are simply part of the next run.

use std::ops::Range;
use std::ptr::NonNull;

use davit_python_abi::state::{Cursor, MAX_INLINE_WORDS};

use super::blocks::{Age, BLOCK_BYTES, BLOCKS, Blocks, Role};
use super::{Contents, collector};
use crate::prelude::*;
use crate::state::{Global, STATE};

/// The words in a cell of each size class. The larger ones divide a block with little left over.
const CELL_WORDS: [u16; 53] = [
    2, 2, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 18, 20, 22, 24, 26, 28, 32, 36, 40,
    44, 48, 52, 56, 60, 68, 73, 81, 89, 97, 107, 120, 128, 136, 146, 157, 170, 186, 204, 227, 256,
    292, 341, 409, 512, 682, 1024,
];
const SIZE_CLASSES: usize = CELL_WORDS.len();
const MOST_WORDS: usize = CELL_WORDS[SIZE_CLASSES - 1] as usize;

static SIZE_CLASS: [u8; MOST_WORDS + 1] = {
    let (mut table, mut words, mut class) = ([2; MOST_WORDS + 1], 2, 2);
    while words <= MOST_WORDS {
        class += (words > CELL_WORDS[class] as usize) as usize;
        table[words] = class as u8;
        words += 1;
    }
    table
};

const EMPTY: Cursor = Cursor { next: 0, limit: 0 };

/// The cursors that compiled code does not share.
static CURSORS: Global<[[Cursor; SIZE_CLASSES]; 3]> = Global::new([[EMPTY; SIZE_CLASSES]; 3]);

/// Where the cursor of one size class and kind of contents finds its next run.
#[derive(Default)]
struct Supply {
    /// A block, and the cell to look from.
    current: Option<(usize, usize)>,
    /// Blocks that have survivors and much room.
    roomy: Vec<u32>,
    /// Those that have less. Their runs are short, so they serve only to keep the heap small.
    tight: Vec<u32>,
}

struct Allocator {
    /// For each size class, one for each kind of contents.
    supplies: Vec<[Supply; 3]>,
    /// The blocks allocated from since the last collection.
    young: Vec<u32>,
    /// How far into its block the last large text started.
    stagger: usize,
}

static ALLOCATOR: Global<Allocator> =
    Global::new(Allocator { supplies: Vec::new(), young: Vec::new(), stagger: 0 });

#[inline(always)]
fn with_cursor<R>(class: usize, contents: Contents, action: impl FnOnce(&mut Cursor) -> R) -> R {
    if contents == Contents::Headed && class <= MAX_INLINE_WORDS {
        STATE.with(|state| action(&mut state.cursors[class]))
    } else {
        CURSORS.with(|cursors| action(&mut cursors[contents as usize][class]))
    }
}

#[inline(always)]
fn bump(class: usize, cell_bytes: usize, contents: Contents) -> Option<NonNull<u8>> {
    with_cursor(class, contents, |cursor| {
        let cell = cursor.next;
        (cell != cursor.limit).then(|| {
            cursor.next = cell + cell_bytes;
            // SAFETY: a cursor that is not empty points into the heap.
            unsafe { NonNull::new_unchecked(cell as *mut u8) }
        })
    })
}

#[inline(always)]
pub fn take(bytes: usize, contents: Contents) -> Option<NonNull<u8>> {
    if bytes <= MAX_INLINE_WORDS * 8 {
        // This is a shorter chain of instructions than `div_ceil`, which allows for overflow.
        let words = ((bytes + 7) >> 3).max(2);
        if let Some(cell) = bump(words, words * 8, contents) {
            return Some(cell);
        }
    }
    take_slowly(bytes, contents)
}

/// A large allocation is not cleared where the caller will fill it.
#[inline]
pub fn take_to_fill(bytes: usize, filled: usize) -> Option<NonNull<u8>> {
    match size_class(bytes) {
        Some(_) => take(bytes, Contents::Scanned),
        None => take_afresh(bytes, filled, Contents::Scanned),
    }
}

#[inline(always)]
fn size_class(bytes: usize) -> Option<usize> {
    SIZE_CLASS.get(bytes.div_ceil(8)).map(|class| *class as usize)
}

#[inline(never)]
fn take_slowly(bytes: usize, contents: Contents) -> Option<NonNull<u8>> {
    let cell = size_class(bytes).and_then(|class| bump(class, cell_bytes(class), contents));
    cell.or_else(|| take_afresh(bytes, 0, contents))
}

#[inline(never)]
fn take_afresh(bytes: usize, filled: usize, contents: Contents) -> Option<NonNull<u8>> {
    let attempt = || {
        ALLOCATOR.with(|allocator| {
            BLOCKS.with(|blocks| match size_class(bytes) {
                Some(class) => allocator.refill(blocks, class, contents),
                None if contents == Contents::PointerFree => {
                    allocator.take_staggered(blocks, bytes)
                }
                None => allocator.take_large(blocks, filled..bytes, contents),
            })
        })
    };
    collector::collect_if_due(if size_class(bytes).is_some() { 0 } else { bytes });
    attempt().or_else(|| {
        collector::collect_now(true);
        attempt()
    })
}

/// Makes the large allocation that starts at `address` longer, if free blocks follow it.
pub fn lengthen(address: usize, bytes: usize) -> Option<()> {
    BLOCKS.with(|blocks| {
        let (first, _) = blocks.locate(address)?;
        let block = &blocks.table[first];
        let (size, contents, is_old) = (block.cell_bytes, block.contents, block.is_marked(0));
        if block.role != Role::Large || blocks.address(first) != address || bytes <= size {
            return None;
        }
        let bytes = bytes.checked_next_multiple_of(8)?;
        let added = first + size.div_ceil(BLOCK_BYTES)..first + bytes.div_ceil(BLOCK_BYTES);
        blocks.take_at(added.clone())?;
        if is_old {
            collector::count_as_old(bytes - size)
        } else {
            collector::spend(bytes - size)
        }
        blocks.table[first].cell_bytes = bytes;
        let before = address + size..address + bytes;
        zero(before.start, before.end.min(blocks.address(added.start)) - before.start);
        claim(blocks, first, added, before, contents);
        Some(())
    })
}

/// Makes blocks part of the large allocation at `first`, and clears what they have of `blank`.
fn claim(
    blocks: &mut Blocks,
    first: usize,
    claimed: Range<usize>,
    blank: Range<usize>,
    contents: Contents,
) {
    let bytes = blank.end - blocks.address(first);
    for index in claimed {
        let role = if index == first { Role::Large } else { Role::Rest(first as u32) };
        let (start, block) = (blocks.address(index), &mut blocks.table[index]);
        block.format(role, bytes, contents);
        if std::mem::replace(&mut block.written, true) && contents != Contents::PointerFree {
            let part = start.max(blank.start)..blank.end.min(start + BLOCK_BYTES);
            zero(part.start, part.len());
        }
    }
}

fn cell_bytes(class: usize) -> usize {
    CELL_WORDS[class] as usize * 8
}

fn zero(address: usize, bytes: usize) {
    // SAFETY: callers pass free space in the heap.
    unsafe { (address as *mut u8).write_bytes(0, bytes) };
}

impl Allocator {
    #[inline]
    fn refill(
        &mut self,
        blocks: &mut Blocks,
        class: usize,
        contents: Contents,
    ) -> Option<NonNull<u8>> {
        if self.supplies.is_empty() {
            self.supplies.resize_with(SIZE_CLASSES, Default::default);
        }
        let supply = &mut self.supplies[class][contents as usize];
        let size = cell_bytes(class);
        let (index, mut run) = loop {
            if let Some((index, cell)) = supply.current
                && let Some(run) = blocks.table[index].free_run(cell)
            {
                break (index, run);
            }
            let is_short_of_room =
                || collector::is_oversized(blocks.table.len() * BLOCK_BYTES) && !blocks.has_free();
            let used = supply.roomy.pop().or_else(|| supply.tight.pop_if(|_| is_short_of_room()));
            let index = match used {
                Some(index) => index as usize,
                None => {
                    let index = blocks.take(1)?;
                    blocks.table[index].format(Role::Small(class as u8), size, contents);
                    index
                }
            };
            self.young.push(index as u32);
            supply.current = Some((index, 0));
        };
        if collector::is_stressed() {
            run.end = run.start + 1;
        }
        supply.current = Some((index, run.end));
        let (start, bytes) = (blocks.address(index) + run.start * size, run.len() * size);
        let written = std::mem::replace(&mut blocks.table[index].written, true);
        if written && contents != Contents::PointerFree {
            zero(start, bytes);
        }
        collector::spend(bytes);
        with_cursor(class, contents, |cursor| {
            *cursor = Cursor { next: start + size, limit: start + bytes };
        });
        NonNull::new(start as *mut u8)
    }

    /// Copying is several times slower between places that are nearly a whole number of pages
    /// apart, as the starts of blocks are.
    fn take_staggered(&mut self, blocks: &mut Blocks, bytes: usize) -> Option<NonNull<u8>> {
        const STEP: usize = 5 * 64;
        let spare = bytes.wrapping_neg() % BLOCK_BYTES;
        self.stagger = (self.stagger + STEP) % 4096;
        let offset = if self.stagger <= spare { self.stagger } else { 0 };
        let start =
            self.take_large(blocks, 0..bytes.checked_add(offset)?, Contents::PointerFree)?;
        NonNull::new(start.as_ptr().wrapping_add(offset))
    }

    /// The allocation ends with `blank`, which is cleared if it is scanned.
    fn take_large(
        &mut self,
        blocks: &mut Blocks,
        blank: Range<usize>,
        contents: Contents,
    ) -> Option<NonNull<u8>> {
        let bytes = blank.end.checked_next_multiple_of(8)?;
        let count = bytes.div_ceil(BLOCK_BYTES);
        let first = blocks.take(count)?;
        let start = blocks.address(first);
        claim(blocks, first, first..first + count, start + blank.start..start + bytes, contents);
        self.young.push(first as u32);
        collector::spend(count * BLOCK_BYTES);
        NonNull::new(blocks.address(first) as *mut u8)
    }

    /// Frees a block that has no survivors, and offers it again if enough of it is free.
    fn sort(&mut self, blocks: &mut Blocks, index: usize) {
        let block = &mut blocks.table[index];
        match block.role {
            Role::Free | Role::Rest(_) => {}
            Role::Large if block.age == Age::Spared => {
                block.age = Age::Ordinary;
                self.young.push(index as u32);
            }
            _ if !block.has_marks() => blocks.release(index),
            Role::Small(class) => {
                let supply = &mut self.supplies[class as usize][block.contents as usize];
                let (marked, cells) = (block.marked_cells(), usize::from(block.cells));
                if marked * 4 <= cells {
                    supply.roomy.push(index as u32);
                } else if marked * 32 <= cells * 31 {
                    supply.tight.push(index as u32);
                }
            }
            Role::Large => {}
        }
    }
}

/// Makes what marking left unmarked available: in every block, or only in the young ones.
pub fn sweep(blocks: &mut Blocks, everything: bool) {
    ALLOCATOR.with(|allocator| {
        let count = allocator.young.len();
        for at in (0..count).rev() {
            let index = allocator.young[at] as usize;
            let block = &blocks.table[index];
            if let Role::Small(class) = block.role {
                with_cursor(class as usize, block.contents, |cursor| *cursor = EMPTY);
                allocator.supplies[class as usize][block.contents as usize].current = None;
            }
            allocator.sort(blocks, index);
        }
        allocator.young.drain(..count);
        if everything {
            for supply in allocator.supplies.as_flattened_mut() {
                supply.roomy.clear();
                supply.tight.clear();
            }
            (0..blocks.table.len()).rev().for_each(|index| allocator.sort(blocks, index));
        }
    });
}

routines! {
    fn allocate(words: usize) -> *mut u8 {
        super::allocate(words * 8, Contents::Headed).as_ptr()
    }
}
