//! `__del__`, the `finally` blocks of abandoned generators, and the callbacks of weak references.
//!
//! A collection only queues these. They run where any Python code may: when the program makes
//! another such object, when it calls `gc.collect()`, and at exit.

use super::generator::Generator;
use crate::exceptions;
use crate::heap::Watched;
use crate::prelude::*;
use crate::state::Global;

static WATCHED: Global<Option<Watched<Value>>> = Global::new(None);
static IS_RUNNING: Global<bool> = Global::new(false);

/// Has the object finalised once, after it becomes unreachable.
#[inline(never)]
pub fn watch(object: Value) {
    start_watching();
    WATCHED.with(|watched| watched.iter_mut().for_each(|watched| watched.push(object)));
}

/// Whether the object is still waiting to become unreachable.
pub fn is_watched(object: Value) -> bool {
    WATCHED.with(|watched| watched.as_ref().is_some_and(|all| all.items().contains(&object)))
}

/// Whatever else revives objects calls this first, so that its turn comes after theirs.
pub fn start_watching() {
    if WATCHED.with(|watched| watched.is_none()) {
        WATCHED.set(Some(Watched::new()));
        heap::before_reviving(|major| {
            queue(major, |object| !heap::is_live(object.bits() as *const u8))
        });
    }
}

fn queue(everything: bool, is_dead: impl Fn(Value) -> bool) {
    let keep = |&object: &Value| {
        let (generator, is_dead) = (Generator::of(object), is_dead(object));
        if is_dead && generator.is_none_or(Generator::is_under_way) {
            heap::revive([Value::ABSENT, object]);
        }
        !is_dead && !generator.is_some_and(Generator::is_finished)
    };
    WATCHED.with(|watched| watched.iter_mut().for_each(|watched| watched.retain(everything, keep)));
}

/// Runs what is queued, and gives how much that was. An entry is a callback and its argument, or
/// `ABSENT` and an object to finalise.
#[inline(never)]
pub fn run_pending() -> usize {
    if IS_RUNNING.get() {
        return 0;
    }
    IS_RUNNING.set(true);
    let run = |[callback, object]: [Value; 2]| {
        let (outcome, doing) = match (callback, Generator::of(object)) {
            (Value::ABSENT, Some(generator)) => {
                let handed_over = super::asynchronous::call_hook(1, object);
                (handed_over.unwrap_or_else(|| generator.close().map(drop)), "closing a generator")
            }
            (Value::ABSENT, None) => (
                protocol::call_special(object, literal!("__del__"), &[]).map(drop),
                "calling __del__",
            ),
            _ => (
                protocol::call(callback, &[object]).map(drop),
                "calling a weak reference's callback",
            ),
        };
        outcome.unwrap_or_else(|Raised| exceptions::report_ignored(doing, exceptions::catch()));
    };
    let count =
        std::iter::from_fn(heap::take_revived).map(|it| exceptions::aside(|| run(it))).count();
    IS_RUNNING.set(false);
    count
}

/// At exit, finalises everything that is left, oldest first.
pub fn run_all() {
    run_pending();
    queue(true, |_| true);
    run_pending();
}
