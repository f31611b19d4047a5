//! What specialised code calls. The midend's `ImageRole` describes each.
//!
//! The optimiser may move a call above the test that its operand was made, so any value may be 0.

use davit_image::{Engine, Error, Image, Pick};
use davit_python_abi::image::{MOST_ARGUMENTS, Measure, Operator};

use super::operators::{self, Call, engine_measure};
use super::{DEFERS, Handle, with_engine};
use crate::exports::image_entries;
use crate::prelude::*;

/// What a measure gives in place of raising.
const FAILED: u64 = u64::MAX;

image_entries! {
    fn start(defers: u64) {
        DEFERS.set(defers != 0);
    }

    fn apply(operator: Operator, a: u64, b: u64, c: u64, d: u64, e: u64) -> Option<Handle> {
        operators::apply(&call(operator, [a, b, c, d, e])).ok()
    }

    // A function has one declaration, and the optimiser is told more of these two.
    fn apply_list(operator: Operator, a: u64, b: u64, c: u64, d: u64, e: u64) -> Option<Handle> {
        apply(operator, a, b, c, d, e)
    }

    fn repeat(operator: Operator, a: u64, b: u64, c: u64, d: u64, e: u64) -> Option<Handle> {
        apply(operator, a, b, c, d, e)
    }

    fn check(operator: Operator, a: u64, b: u64, c: u64, d: u64, e: u64) -> u64 {
        let call = call(operator, [a, b, c, d, e]);
        with_engine(|engine| engine.check(|engine| call.run(engine))).is_ok().into()
    }

    fn measure(measure: Measure, image: Option<Value>) -> u64 {
        operators::measure(image.into(), measure).unwrap_or(FAILED)
    }

    fn equal(first: Option<Value>, second: Option<Value>) -> u64 {
        operators::equal(first.into(), second.into()).map_or(FAILED, u64::from)
    }

    fn pixel(image: Option<Value>, x: Option<Value>, y: Option<Value>) -> u64 {
        operators::pixel(image.into(), x.into(), y.into()).ok().flatten().map_or(FAILED, u64::from)
    }

    fn converge(from: Option<Value>, to: Option<Value>, ways: u64) -> Option<Value> {
        let Some((from, next)) = image(from).zip(image(to)) else { return to };
        let goes_on = |way| ways & if way == Pick::Greatest { 1 } else { 2 } != 0;
        let later = with_engine(|engine| engine.converge(&from, &next, goes_on));
        Some(Handle::new(later.unwrap_or(next)).into())
    }

    fn keep(image: Option<Value>) {
        hint(image, Engine::keep);
    }

    fn discard(image: Option<Value>) {
        hint(image, Engine::discard);
    }

    fn request(measure: Measure, image: Option<Value>) {
        hint(image, |engine, image| engine.request(image, engine_measure(measure)));
    }

    fn release(image: Option<Value>) {
        image.and_then(Value::exact).into_iter().for_each(Handle::release);
    }
}

fn call(operator: Operator, words: [u64; MOST_ARGUMENTS]) -> Call {
    let mut arguments = words.map(|word| (word != 0).then(|| Value::from_bits(word)));
    if operator.repeats() {
        arguments[1] = Some(Value::from(words[1] as i64));
    }
    Call { operator, arguments }
}

fn image(value: Option<Value>) -> Option<Image> {
    value?.exact().map(Handle::image)
}

fn hint(value: Option<Value>, tell: impl FnOnce(&mut Engine, &Image)) {
    if let Some(image) = image(value) {
        _ = with_engine(|engine| Ok::<_, Error>(tell(engine, &image)));
    }
}
