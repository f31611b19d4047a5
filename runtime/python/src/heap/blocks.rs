//! The heap's address space: one lazily touched mapping, cut into blocks. A block holds cells of
//! one size, or is part of one large allocation.

use std::ops::Range;

use super::Contents;
use crate::prelude::Header;
use crate::state::Global;

pub const BLOCK_BYTES: usize = 16 << 10;
const MOST_CELLS: usize = BLOCK_BYTES / 16;
/// The blocks from this one on are put on huge pages.
const FIRST_TRIAL: usize = (4 << 20) / BLOCK_BYTES;
const HUGE_PAGE_BYTES: usize = 2 << 20;
const BLOCKS_IN_HUGE_PAGE: usize = HUGE_PAGE_BYTES / BLOCK_BYTES;
/// About the nanoseconds that it takes to fault in as much memory in small pages.
const SLOW_HUGE_PAGE: i64 = 1_000_000;

pub static BLOCKS: Global<Blocks> = Global::new(Blocks {
    base: 0,
    reserved: 0,
    table: Vec::new(),
    free: Vec::new(),
    first_free_word: 0,
    has_huge_pages: false,
    next_trial: FIRST_TRIAL,
});

pub struct Blocks {
    pub base: usize,
    reserved: usize,
    /// Every block that has ever been used.
    pub table: Vec<Block>,
    /// One bit for each.
    free: Vec<u64>,
    /// No earlier word of `free` has a bit set.
    first_free_word: usize,
    has_huge_pages: bool,
    /// The first block of the next huge page to be timed.
    next_trial: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Free,
    /// Holds cells of this size class.
    Small(u8),
    /// Starts a large allocation, which is its one cell.
    Large,
    /// Continues the large allocation that starts at this block.
    Rest(u32),
}

/// A large allocation stays young through its first minor collection. It is often the latest of a
/// series, and its memory, which is in the cache, can then serve the next but one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Age {
    /// A collection that reaches it marks it.
    Ordinary,
    New,
    /// It was new, and the collection under way has reached it.
    Spared,
}

#[repr(C)]
#[derive(Clone)]
pub struct Block {
    pub role: Role,
    pub cell_bytes: usize,
    /// Multiplying by it and shifting by 32 divides an offset by `cell_bytes`.
    reciprocal: u32,
    pub cells: u16,
    pub contents: Contents,
    /// Whether it may hold anything but zeros.
    pub written: bool,
    pub age: Age,
    /// A set bit marks a cell that has survived a collection.
    pub marks: [u64; MOST_CELLS / 64],
}

impl Block {
    const UNUSED: Block = Block {
        role: Role::Free,
        cell_bytes: 0,
        reciprocal: 0,
        cells: 0,
        contents: Contents::PointerFree,
        written: false,
        age: Age::Ordinary,
        marks: [0; MOST_CELLS / 64],
    };

    pub fn format(&mut self, role: Role, cell_bytes: usize, contents: Contents) {
        (self.role, self.cell_bytes, self.contents) = (role, cell_bytes, contents);
        let is_spared = role == Role::Large && contents != Contents::Headed;
        self.age = if is_spared { Age::New } else { Age::Ordinary };
        (self.cells, self.reciprocal) = match role {
            Role::Small(_) => ((BLOCK_BYTES / cell_bytes) as u16, u32::MAX / cell_bytes as u32 + 1),
            Role::Large => (1, 0),
            Role::Free | Role::Rest(_) => (0, 0),
        };
    }

    #[inline(always)]
    pub fn cell_at(&self, offset: usize) -> usize {
        (offset * self.reciprocal as usize) >> 32
    }

    #[inline(always)]
    pub fn is_marked(&self, cell: usize) -> bool {
        self.marks[cell % MOST_CELLS / 64] & 1 << (cell % 64) != 0
    }

    #[inline(always)]
    pub fn mark(&mut self, cell: usize) {
        self.marks[cell % MOST_CELLS / 64] |= 1 << (cell % 64);
    }

    pub fn has_marks(&self) -> bool {
        self.marks.iter().fold(0, |all, word| all | word) != 0
    }

    pub fn marked_cells(&self) -> usize {
        let used = &self.marks[..usize::from(self.cells).div_ceil(64)];
        used.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub fn marked_runs(&self) -> impl Iterator<Item = Range<usize>> {
        let run = |from| {
            let start = next_bit(&self.marks, from, true)?;
            Some(start..next_bit(&self.marks, start, false).unwrap_or(MOST_CELLS))
        };
        std::iter::successors(run(0), move |last| run(last.end))
    }

    /// The first run of unmarked cells from `cell` on.
    #[inline]
    pub fn free_run(&self, cell: usize) -> Option<Range<usize>> {
        let cells = self.cells as usize;
        let start = next_bit(&self.marks, cell, false).filter(|start| *start < cells)?;
        Some(start..next_bit(&self.marks, start, true).unwrap_or(cells))
    }
}

/// The position of the first bit from `from` on that has the value `wanted`.
#[inline]
fn next_bit(words: &[u64], from: usize, wanted: bool) -> Option<usize> {
    let flip = if wanted { 0 } else { u64::MAX };
    let mut index = from / 64;
    let mut word = (words.get(index)? ^ flip) & u64::MAX << (from % 64);
    while word == 0 {
        index += 1;
        word = words.get(index)? ^ flip;
    }
    Some(index * 64 + word.trailing_zeros() as usize)
}

/// The nanoseconds of processor time that this thread has had.
fn now() -> i64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: it only writes the time.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    time.tv_sec * 1_000_000_000 + time.tv_nsec
}

/// The block and the cell at this offset in the heap.
#[inline(always)]
pub fn locate(table: &[Block], offset: usize) -> Option<(usize, usize)> {
    let block = table.get(offset / BLOCK_BYTES)?;
    let cell = block.cell_at(offset % BLOCK_BYTES);
    match block.role {
        _ if cell < block.cells as usize => Some((offset / BLOCK_BYTES, cell)),
        Role::Rest(first) => Some((first as usize, 0)),
        _ => None,
    }
}

impl Blocks {
    #[inline(always)]
    pub fn address(&self, block: usize) -> usize {
        self.base + block * BLOCK_BYTES
    }

    /// The block and the cell that `address` points into.
    #[inline(always)]
    pub fn locate(&self, address: usize) -> Option<(usize, usize)> {
        locate(&self.table, address.wrapping_sub(self.base))
    }

    pub fn has_free(&self) -> bool {
        next_bit(&self.free, self.first_free_word * 64, true).is_some()
    }

    /// Takes the lowest `count` adjacent free blocks, so that the nursery stays in the cache.
    pub fn take(&mut self, count: usize) -> Option<usize> {
        let used = self.table.len();
        let mut start = next_bit(&self.free, self.first_free_word * 64, true).unwrap_or(used);
        self.first_free_word = start / 64;
        while count > 1 && start < used {
            let end = next_bit(&self.free, start, false).unwrap_or(used);
            if end - start >= count || end == used {
                break;
            }
            start = next_bit(&self.free, end, true).unwrap_or(used);
        }
        self.take_at(start..start + count).map(|()| start)
    }

    /// Takes these blocks if they are all free.
    pub fn take_at(&mut self, wanted: Range<usize>) -> Option<()> {
        let used = self.table.len();
        if (wanted.start..wanted.end.min(used)).any(|block| self.table[block].role != Role::Free) {
            return None;
        } else if wanted.end > used {
            self.extend_to(wanted.end)?;
        }
        wanted.for_each(|block| self.free[block / 64] &= !(1 << (block % 64)));
        Some(())
    }

    fn extend_to(&mut self, blocks: usize) -> Option<()> {
        if self.reserved == 0 {
            self.reserve()?;
        }
        // One request for more than the machine has would only be killed when it was touched.
        if blocks > self.reserved || blocks - self.table.len() > self.reserved / 2 {
            return None;
        }
        if blocks > self.next_trial {
            self.try_huge_page(blocks);
        }
        self.table.resize(blocks, Block::UNUSED);
        self.free.resize(blocks.div_ceil(64), 0);
        Some(())
    }

    /// A virtual machine's host may have taken back the free huge pages, and each then costs
    /// several times what small ones do. After a slow one, the heap quadruples on small pages.
    fn try_huge_page(&mut self, wanted: usize) {
        if self.next_trial == FIRST_TRIAL {
            self.advise(self.next_trial..self.reserved, libc::MADV_HUGEPAGE);
        }
        let (trial, start) = (self.next_trial, now());
        // SAFETY: the block is mapped, and has never been used, so it holds zeros.
        unsafe { (self.address(trial) as *mut u8).write_volatile(0) };
        self.next_trial = wanted.next_multiple_of(BLOCKS_IN_HUGE_PAGE);
        if now() - start > SLOW_HUGE_PAGE {
            self.next_trial *= 4;
            let small = trial + BLOCKS_IN_HUGE_PAGE..self.next_trial.min(self.reserved);
            self.advise(small, libc::MADV_NOHUGEPAGE);
        }
    }

    /// Puts the first blocks on them too. They spare the processor's translation buffer, and spread
    /// the heap evenly over its caches. But clearing one can take longer than a short program does.
    pub fn use_huge_pages(&mut self) {
        if !std::mem::replace(&mut self.has_huge_pages, true) {
            self.advise(0..FIRST_TRIAL, libc::MADV_HUGEPAGE);
            let used = self.table.len().next_multiple_of(BLOCKS_IN_HUGE_PAGE);
            self.advise(0..used.min(FIRST_TRIAL), libc::MADV_COLLAPSE);
        }
    }

    fn reserve(&mut self) -> Option<()> {
        // SAFETY: zeros are a valid `sysinfo`, which the call fills in.
        let machine = unsafe {
            let mut machine: libc::sysinfo = std::mem::zeroed();
            libc::sysinfo(&mut machine);
            machine
        };
        let memory = (machine.totalram + machine.totalswap) as usize * machine.mem_unit as usize;
        let region = crate::stack::map_lazily(2 * memory)?;
        self.base = region.start.next_multiple_of(HUGE_PAGE_BYTES);
        self.reserved = (region.end - self.base) / BLOCK_BYTES;
        self.advise(0..FIRST_TRIAL, libc::MADV_NOHUGEPAGE);
        Some(())
    }

    /// Frees a block that has no marks, with the rest of its allocation if that is large.
    pub fn release(&mut self, first: usize) {
        for index in first..first + self.table[first].cell_bytes.div_ceil(BLOCK_BYTES) {
            let block = &mut self.table[index];
            (block.role, block.cells, block.contents) = (Role::Free, 0, Contents::PointerFree);
            self.free[index / 64] |= 1 << (index % 64);
        }
        self.first_free_word = self.first_free_word.min(first / 64);
    }

    /// Gives the system back the free blocks beyond the first `keep` bytes of them.
    pub fn trim(&mut self, keep: usize) {
        /// In blocks: a multiple of every page size.
        const GRAIN: usize = 16;
        let mut keep = keep / BLOCK_BYTES;
        let mut end = 0;
        while let Some(start) = next_bit(&self.free, end, true) {
            end = next_bit(&self.free, start, false).unwrap_or(self.table.len());
            let kept = keep.min(end - start);
            keep -= kept;
            let run = (start + kept).next_multiple_of(GRAIN)..end / GRAIN * GRAIN;
            let written = run.clone().any(|block| self.table[block].written);
            if written && self.advise(run.clone(), libc::MADV_DONTNEED) {
                self.table[run].iter_mut().for_each(|block| block.written = false);
            }
        }
    }

    fn advise(&self, blocks: Range<usize>, advice: i32) -> bool {
        let start = self.address(blocks.start) as *mut libc::c_void;
        // SAFETY: the blocks are part of the mapping, and only free ones are ever discarded.
        unsafe { libc::madvise(start, blocks.len() * BLOCK_BYTES, advice) == 0 }
    }
}

/// Whether `address` is in the heap, as opposed to static data.
#[inline]
pub fn contains<T>(address: *const T) -> bool {
    BLOCKS
        .with(|blocks| (address as usize).wrapping_sub(blocks.base) / BLOCK_BYTES < blocks.reserved)
}

/// Visits every [`Contents::Headed`] cell, in use or not. `visit` must not allocate.
pub fn for_each_header(mut visit: impl FnMut(&mut Header)) {
    BLOCKS.with(|blocks| {
        for (index, block) in blocks.table.iter().enumerate() {
            if block.contents == Contents::Headed {
                for cell in 0..block.cells as usize {
                    let address = blocks.address(index) + cell * block.cell_bytes;
                    // SAFETY: the cell is mapped, and starts with a header unless it is free.
                    visit(unsafe { &mut *(address as *mut Header) });
                }
            }
        }
    });
}
