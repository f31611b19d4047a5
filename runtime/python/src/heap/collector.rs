//! Marking, and when to do it.
//!
//! Marks are sticky: a cell that has one is old. A minor collection marks what the stack, the
//! roots and the old cells on dirty cards reach, and stops at anything old, so it costs only what
//! survives. A major collection clears the marks first.

use std::collections::VecDeque;
use std::ops::Range;

use davit_python_abi::state::CARD_SHIFT;

use super::blocks::{Age, BLOCK_BYTES, BLOCKS, Block, Blocks, Role, locate};
use super::handles::ROOTS;
use super::{CARDS, Contents, allocator, card_of, write_barrier_range};
use crate::stack;
use crate::state::{Global, STATE};
use crate::value::Value;

/// What is allocated between minor collections, at least. It fits a second-level cache.
const NURSERY_BYTES: usize = 1 << 20;
/// The nursery grows until it is this many times what a minor collection has to read.
const WORK_RATIO: usize = 16;
/// How much the heap may grow between major collections, besides its proportion.
const SLACK_BYTES: usize = 2 << 20;
/// Stray survivors break up the nursery's runs, so a small heap is cleared of them this often.
const LITTER_BYTES: usize = 32 << 10;
/// The heap may grow by this much for each live cell, so that marking it is paid for. It is about
/// what the cell saves on CPython's headers.
const ROOM_FOR_CELL: usize = 40;
const ROOM_FOR_POINTER_FREE_CELL: usize = 8;
/// A program that collects this often runs long enough to gain from huge pages.
const COLLECTIONS_ON_SMALL_PAGES: usize = 32;
/// Under stress, one collection in this many is major.
const STRESS_PERIOD: usize = 32;
const CARD_BYTES: usize = 1 << CARD_SHIFT;
const CARDS_IN_BLOCK: usize = BLOCK_BYTES / CARD_BYTES;
/// A long array is scanned in pieces, so that its items do not all wait in the work list.
const PIECE_BYTES: usize = 4096;
/// A cell this large is probably an array, and may well be one of numbers.
const ARRAY_BYTES: usize = 256;

struct Schedule {
    /// Bytes left to allocate before the next collection.
    budget: isize,
    /// The size of all marked cells.
    old_bytes: usize,
    major_at: usize,
    /// What the old cells and the nursery may take together.
    limit: usize,
    /// The size of the nursery, if the limit allows.
    nursery: usize,
    /// The size of the large allocation that is waiting for this collection.
    wanted: usize,
    collections: usize,
    stressed: bool,
}

static SCHEDULE: Global<Schedule> = Global::new(Schedule {
    budget: NURSERY_BYTES as isize,
    old_bytes: 0,
    major_at: LITTER_BYTES,
    limit: SLACK_BYTES,
    nursery: NURSERY_BYTES,
    wanted: 0,
    collections: 0,
    stressed: false,
});

static REVIVED: Global<VecDeque<[Value; 2]>> = Global::new(VecDeque::new());
static REVIVERS: Global<Vec<fn(bool)>> = Global::new(Vec::new());
static HOOKS: Global<Vec<fn()>> = Global::new(Vec::new());

/// Has every allocation collect, to expose a missing root or barrier.
pub fn stress() {
    SCHEDULE.with(|schedule| schedule.stressed = true);
}

#[inline]
pub fn is_stressed() -> bool {
    SCHEDULE.with(|schedule| schedule.stressed)
}

#[inline]
pub fn spend(bytes: usize) {
    SCHEDULE.with(|schedule| schedule.budget -= bytes as isize);
}

/// How many there have been.
pub fn collections() -> usize {
    SCHEDULE.with(|schedule| schedule.collections as _)
}

/// What a major collection would have to mark, at most.
pub fn old_bytes() -> usize {
    SCHEDULE.with(|schedule| schedule.old_bytes)
}

/// Whether a heap of this size has more gaps than it is worth keeping for speed.
#[inline]
pub fn is_oversized(bytes: usize) -> bool {
    SCHEDULE.with(|schedule| bytes > schedule.limit)
}

/// For an old cell that has grown.
pub fn count_as_old(bytes: usize) {
    SCHEDULE.with(|schedule| schedule.old_bytes += bytes);
    spend(bytes);
}

/// `wanted` is the size of a large allocation that comes next, and may take the place of the dead.
#[inline]
pub fn collect_if_due(wanted: usize) {
    let due = SCHEDULE.with(|schedule| {
        schedule.wanted = wanted;
        let forced = schedule.stressed && schedule.collections % STRESS_PERIOD == 0;
        let is_full = schedule.old_bytes >= schedule.major_at
            || schedule.old_bytes.saturating_add(wanted) > schedule.limit;
        (schedule.budget.saturating_sub_unsigned(wanted) <= 0 || schedule.stressed)
            .then_some(forced || is_full)
    });
    if let Some(major) = due {
        collect_now(major);
    }
}

#[inline(never)]
pub(super) fn collect_now(major: bool) {
    stack::with_live_range(|stack| run(stack, major));
}

/// Runs a major collection. It is inlined so that it adds no frame, with stale words, to the scan.
#[inline(always)]
pub fn collect() {
    stack::with_live_range(|stack| run(stack, true));
}

/// Has `hook` run in each collection once all that is reachable has been marked. It is told
/// whether the collection is major, and may [`revive`] the dead. It must not allocate in the heap.
pub fn before_reviving(hook: fn(bool)) {
    REVIVERS.with(|hooks| hooks.push(hook));
}

/// Keeps two values alive until [`take_revived`] gives them back.
pub fn revive(pair: [Value; 2]) {
    REVIVED.with(|queue| queue.push_back(pair));
}

/// The oldest pair that a hook revived.
#[inline]
pub fn take_revived() -> Option<[Value; 2]> {
    REVIVED.with(VecDeque::pop_front)
}

/// Things that a hook checks in each collection, without keeping them alive.
pub struct Watched<T> {
    items: Vec<T>,
    /// How many of them have survived a collection, and so survive every minor one.
    old: usize,
}

impl<T> Watched<T> {
    pub const fn new() -> Self {
        Watched { items: Vec::new(), old: 0 }
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }

    pub fn push(&mut self, item: T) {
        self.items.push(item);
    }

    /// Asks about those that this collection may have changed, oldest first.
    pub fn retain(&mut self, major: bool, mut keep: impl FnMut(&T) -> bool) {
        let first = if major { 0 } else { self.old };
        self.items.extract_if(first.., |item| !keep(item)).for_each(drop);
        self.old = self.items.len();
    }
}

/// Has `hook` run in each collection, when [`is_live`] has its answers and the dead are still
/// intact. It must not allocate in the heap.
pub fn after_marking(hook: fn()) {
    HOOKS.with(|hooks| hooks.push(hook));
}

/// For a hook: whether the object at `address` survives this collection.
pub fn is_live<T>(address: *const T) -> bool {
    BLOCKS.with(|blocks| {
        let place = blocks.locate(address as usize);
        place.is_none_or(|(block, cell)| {
            blocks.table[block].is_marked(cell) || blocks.table[block].age == Age::Spared
        })
    })
}

#[inline(never)]
fn run(stack: Range<usize>, major: bool) {
    let stack_bytes = stack.len();
    let mut marked = mark(|marker| marker.begin(stack, major));
    if REVIVERS.with(|hooks| hooks.iter().map(|hook| hook(major)).count()) != 0 {
        marked += mark(|_| {});
    }
    HOOKS.with(|hooks| hooks.iter().for_each(|hook| hook()));
    BLOCKS.with(|blocks| {
        allocator::sweep(blocks, major);
        SCHEDULE.with(|schedule| schedule.plan(blocks, major, marked, stack_bytes));
    });
    stack::rearm_guard();
}

impl Schedule {
    fn plan(&mut self, blocks: &mut Blocks, major: bool, marked: usize, stack_bytes: usize) {
        self.collections += 1;
        if self.collections == COLLECTIONS_ON_SMALL_PAGES {
            blocks.use_huge_pages();
        }
        if major {
            let earned: usize = blocks.table.iter().map(earned_room).sum();
            let growth = earned.min((48 << 20) + marked / 2);
            let room = growth + SLACK_BYTES;
            // While nearly all that is old stays alive, the heap is only growing.
            let was_fruitless = marked >= self.old_bytes - self.old_bytes / 16;
            // As much as has just died may well be wanted again.
            let dead = self.old_bytes.saturating_sub(marked).min(64 << 20);
            (self.old_bytes, self.limit) = (marked, marked + room);
            self.major_at = marked + if was_fruitless { growth } else { growth / 2 } + LITTER_BYTES;
            blocks.trim(self.wanted.saturating_mul(2).saturating_add(room + dead + (16 << 20)));
        } else {
            // Objects that outlive a small nursery may die in a larger one.
            self.old_bytes += marked;
            self.nursery = (WORK_RATIO * marked).clamp(self.nursery / 2, self.nursery * 4);
            self.nursery = self.nursery.clamp(NURSERY_BYTES, self.limit);
        }
        // The stack and the card table are read each time, however little survives.
        let least = NURSERY_BYTES.max(blocks.table.len() * BLOCK_BYTES / 64).max(stack_bytes / 2);
        self.budget =
            self.nursery.min(self.limit.saturating_sub(self.old_bytes)).max(least) as isize;
    }
}

/// Text and arrays are quick to mark, so they earn little room for garbage.
fn earned_room(block: &Block) -> usize {
    let for_each = match block.contents {
        Contents::PointerFree => ROOM_FOR_POINTER_FREE_CELL + block.cell_bytes / 64,
        _ if block.cell_bytes < ARRAY_BYTES / 2 => ROOM_FOR_CELL + block.cell_bytes / 8,
        _ => block.cell_bytes / 8,
    };
    for_each * block.marked_cells()
}

/// Marks what the roots reach, after `prepare`. Gives the size of the cells that it marked.
fn mark(prepare: impl FnOnce(&mut Marker<'_>)) -> usize {
    static WORK: Global<Vec<Range<usize>>> = Global::new(Vec::new());
    BLOCKS.with(|blocks| {
        let mut marker = Marker { blocks, work: WORK.with(std::mem::take), marked: 0 };
        prepare(&mut marker);
        ROOTS.with(|roots| roots.iter().for_each(|&(at, size)| marker.work.push(at..at + size)));
        REVIVED
            .with(|queue| queue.iter().flatten().for_each(|it| marker.visit(it.bits() as usize)));
        marker.drain();
        WORK.set(marker.work);
        marker.marked
    })
}

#[inline(always)]
fn words(range: Range<usize>) -> impl Iterator<Item = usize> {
    // SAFETY: callers pass aligned parts of the stack, the heap or static data. The read is
    // volatile because the words may be padding, which the compiler believes has no value.
    let read = move |index| unsafe { (range.start as *const usize).add(index).read_volatile() };
    (0..(range.end - range.start) / 8).map(read)
}

/// How much at the start of `range` plainly has no pointer into the heap, as in a list of numbers.
/// It tests halves of words, of which a vector instruction compares several.
#[inline(never)]
fn plain_bytes(range: Range<usize>, heap: Range<usize>) -> usize {
    let (least, span) = ((heap.start >> 32) as u32, ((heap.end >> 32) - (heap.start >> 32)) as u32);
    // SAFETY: callers pass aligned parts of the heap or of static data.
    let halves = unsafe { std::slice::from_raw_parts(range.start as *const u32, range.len() / 4) };
    crate::text::leading(halves, |half| half.wrapping_sub(least) > span) / 2 * 8
}

/// Marks the cell that `word` points into, if that is new, and gives its size or 0. If the cell is
/// to stay young, it sets `points_to_young` instead.
#[inline(always)]
fn mark_cell(
    base: usize,
    table: &mut [Block],
    word: usize,
    points_to_young: &mut bool,
    scan: impl FnOnce(Range<usize>),
) -> usize {
    let Some((index, cell)) = locate(table, word.wrapping_sub(base)) else { return 0 };
    let block = &mut table[index];
    if block.is_marked(cell) {
        return 0;
    }
    let mut marked = block.cell_bytes;
    if block.age == Age::Ordinary {
        block.mark(cell);
    } else {
        (*points_to_young, marked) = (true, 0);
        if std::mem::replace(&mut block.age, Age::Spared) == Age::Spared {
            return 0;
        }
    }
    if block.contents != Contents::PointerFree {
        let start = base + index * BLOCK_BYTES + cell * block.cell_bytes;
        scan(start..start + block.cell_bytes);
    }
    marked
}

struct Marker<'a> {
    blocks: &'a mut Blocks,
    /// Memory still to be scanned.
    work: Vec<Range<usize>>,
    marked: usize,
}

impl Marker<'_> {
    fn begin(&mut self, stack: Range<usize>, major: bool) {
        if major {
            for block in &mut self.blocks.table {
                block.marks.fill(0);
                block.age = Age::Ordinary;
            }
        }
        self.take_cards();
        words(stack).for_each(|word| self.visit_held(word));
        let pending = STATE.with(|state| [state.exception, state.handled, state.surprise]);
        pending.into_iter().flatten().for_each(|value| self.visit(value.bits() as usize));
    }

    fn visit(&mut self, word: usize) {
        let (base, table) = (self.blocks.base, self.blocks.table.as_mut_slice());
        self.marked += mark_cell(base, table, word, &mut false, |cell| self.work.push(cell));
    }

    /// Compiled code may have stored to what it holds, and may yet, with no barrier.
    fn visit_held(&mut self, word: usize) {
        let Some((index, cell)) = self.blocks.locate(word) else { return };
        let block = &self.blocks.table[index];
        if block.contents == Contents::Headed {
            let start = self.blocks.address(index) + cell * block.cell_bytes;
            write_barrier_range(start as *const u8, block.cell_bytes);
            if block.is_marked(cell) {
                self.work.push(start..start + block.cell_bytes);
            }
        }
        self.visit(word);
    }

    /// This is where a collection spends its time, so all that it uses is in local variables.
    #[inline(never)]
    fn drain(&mut self) {
        let (base, table) = (self.blocks.base, self.blocks.table.as_mut_slice());
        let (mut work, mut marked) = (std::mem::take(&mut self.work), 0);
        let mut next = work.pop();
        while let Some(mut range) = next.take().or_else(|| work.pop()) {
            if range.end - range.start >= ARRAY_BYTES {
                if range.end - range.start > PIECE_BYTES {
                    work.push(range.start + PIECE_BYTES..range.end);
                    range.end = range.start + PIECE_BYTES;
                }
                range.start += plain_bytes(range.clone(), base..base + table.len() * BLOCK_BYTES);
            }
            let mut points_to_young = false;
            for word in words(range.clone()) {
                marked += mark_cell(base, table, word, &mut points_to_young, |cell| {
                    super::prefetch(cell.start as *const u8);
                    if let Some(earlier) = next.replace(cell) {
                        work.push(earlier)
                    }
                });
            }
            if points_to_young {
                super::mark_cards(range.start, range.len());
            }
        }
        self.work = work;
        self.marked += marked;
    }

    /// Queues the old memory on dirty cards, and cleans them.
    fn take_cards(&mut self) {
        // Blocks that are 4 GiB apart share cards, so a card is cleaned by the last of them.
        const PERIOD: usize = (1 << 32) / BLOCK_BYTES;
        let count = self.blocks.table.len();
        CARDS.with(|all| {
            let (groups, _) = all.as_chunks_mut::<CARDS_IN_BLOCK>();
            for index in 0..count {
                let cards = &mut groups[card_of(self.blocks.address(index)) / CARDS_IN_BLOCK];
                if *cards != [0; CARDS_IN_BLOCK] {
                    self.queue_dirty(index, cards);
                    if index + PERIOD >= count {
                        cards.fill(0);
                    }
                }
            }
        });
    }

    fn queue_dirty(&mut self, index: usize, cards: &[u8; CARDS_IN_BLOCK]) {
        let first = match self.blocks.table[index].role {
            Role::Rest(first) => first as usize,
            _ => index,
        };
        let block = &self.blocks.table[first];
        if block.contents == Contents::PointerFree {
            return;
        }
        let (origin, base) = (self.blocks.address(first), self.blocks.address(index));
        for cells in block.marked_runs() {
            let mut start = (origin + cells.start * block.cell_bytes).max(base);
            let limit = (origin + cells.end * block.cell_bytes).min(base + BLOCK_BYTES);
            while start < limit {
                let end = (start + 1).next_multiple_of(CARD_BYTES).min(limit);
                if cards[(start - base) / CARD_BYTES] != 0 {
                    match self.work.last_mut() {
                        Some(last) if last.end == start => last.end = end,
                        _ => self.work.push(start..end),
                    }
                }
                start = end;
            }
        }
    }
}
