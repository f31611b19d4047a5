//! A program as a C library. The header that `davit --header` writes wraps these functions, with
//! a name and a type for each input and output.
//!
//! Every function trusts its caller to keep to that header, which is their one safety condition.

use std::ffi::{CString, c_char};
use std::{ptr, slice};

use davit_diderot_abi::{Input, Scalar, StrandSet};
use davit_nrrd::Orientation;

use crate::console::Console;
use crate::images::Image;
use crate::layout::{self, items};
use crate::system::{CText, CallersOutput};
use crate::team::Team;
use crate::world::World;
use crate::{Program, Result, outputs};

pub struct Session {
    world: World,
    given: Vec<bool>,
    stage: Stage,
    error: Option<CString>,
}

#[derive(PartialEq)]
enum Stage {
    TakingInputs,
    Running,
    Failed,
}

impl Session {
    fn note(&mut self, outcome: Result<()>) -> bool {
        self.error = outcome.err().map(|it| CString::new(it.replace('\0', "")).unwrap_or_default());
        self.error.is_none()
    }

    fn set(&mut self, number: usize, set: impl FnOnce(&mut World, &Input) -> Result<()>) -> bool {
        let program = self.world.program;
        let outcome = match self.stage {
            Stage::TakingInputs => set(&mut self.world, &items(&program.inputs)[number]),
            _ => Err("inputs cannot be set once the program has started".to_owned()),
        };
        self.given[number] |= outcome.is_ok();
        self.note(outcome)
    }

    fn start(&mut self) -> Result<()> {
        if self.stage == Stage::TakingInputs {
            self.world.complete_inputs(&self.given)?;
            self.stage = Stage::Failed;
            self.world.initialize().and_then(|count| self.world.create(count))?;
            self.stage = Stage::Running;
        }
        Ok(())
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn davit_diderot_new(program: &'static Program) -> Option<Box<Session>> {
    let world = World::new(program, Console::new(Box::new(CallersOutput), false)).ok()?;
    let given = vec![false; program.inputs.count];
    Some(Box::new(Session { world, given, stage: Stage::TakingInputs, error: None }))
}

#[unsafe(no_mangle)]
pub extern "C" fn davit_diderot_free(_: Option<Box<Session>>) {}

#[unsafe(no_mangle)]
pub extern "C" fn davit_diderot_error(session: &Session) -> *const c_char {
    session.error.as_ref().map_or(ptr::null(), |error| error.as_ptr())
}

#[unsafe(no_mangle)]
pub extern "C" fn davit_diderot_set_threads(session: &mut Session, threads: usize) {
    session.world.team = Team::new(threads);
}

/// `components` are those of `count` values; only a dynamic sequence has other than one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn davit_diderot_set(
    session: &mut Session,
    input: usize,
    components: *const u8,
    count: usize,
) -> bool {
    session.set(input, |world, input| {
        let format = &input.variable.format;
        if format.scalar == Scalar::Address {
            // SAFETY: there is a C string for each component.
            let strings: &[CText] =
                unsafe { slice::from_raw_parts(components.cast(), format.components()) };
            let words = strings.iter().map(|string| string.path().as_os_str());
            return world.set_from_words(input, &Vec::from_iter(words));
        }
        let bytes = count * format.components() * format.scalar.bytes();
        let packed = match count {
            0 => &[],
            // SAFETY: there are so many values.
            _ => unsafe { slice::from_raw_parts(components, bytes) },
        };
        world.globals.set(&input.variable, packed);
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn davit_diderot_load(session: &mut Session, input: usize, file: CText) -> bool {
    session.set(input, |world, input| world.set_from_file(input, file.path()))
}

/// `directions` and `origin` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn davit_diderot_set_image(
    session: &mut Session,
    input: usize,
    samples: *const u8,
    sizes: *const usize,
    directions: *const f64,
    origin: *const f64,
) -> bool {
    // SAFETY: each array has the length that the dimension and the sizes give it.
    session.set(input, |world, input| unsafe {
        let (dimension, format) = (input.dimension, input.variable.format);
        let (sizes, mut orientation) =
            (slice::from_raw_parts(sizes, dimension).to_vec(), Orientation::IDENTITY);
        for axis in (0..dimension).filter(|_| !directions.is_null()) {
            orientation.directions[axis]
                .as_mut_ptr()
                .copy_from(directions.add(axis * dimension), dimension);
        }
        if !origin.is_null() {
            orientation.origin.as_mut_ptr().copy_from(origin, dimension);
        }
        orientation.inverse().ok_or("the image's directions do not span the space")?;
        let sample_bytes = format.components() * format.scalar.bytes();
        let bytes = sizes.iter().try_fold(sample_bytes, |bytes, &size| bytes.checked_mul(size));
        let bytes =
            bytes.filter(|&bytes| bytes > 0).ok_or("the image's sizes are empty or too large")?;
        let (name, bytes) =
            (layout::name(&input.variable).into(), slice::from_raw_parts(samples, bytes).to_vec());
        let sample = outputs::sample(format.scalar);
        world.set_image(input, Image { name, format, sizes, orientation, sample, bytes })
    })
}

/// Creates the strands if need be, and takes at most so many steps. Gives their number, or -1.
#[unsafe(no_mangle)]
pub extern "C" fn davit_diderot_run(session: &mut Session, steps: u64) -> i64 {
    if session.stage == Stage::Failed {
        return -1;
    }
    let before = session.world.steps;
    let until = before.saturating_add(steps).min(i64::MAX as u64);
    let outcome = session
        .start()
        .and_then(|()| session.world.run(until).inspect_err(|_| session.stage = Stage::Failed));
    if session.note(outcome) { (session.world.steps - before) as i64 } else { -1 }
}

#[unsafe(no_mangle)]
pub extern "C" fn davit_diderot_population(session: &Session, set: StrandSet) -> usize {
    if session.stage == Stage::Running { session.world.count(set) } else { 0 }
}

/// Axis 0 is that of the last iterator, as in an output file.
#[unsafe(no_mangle)]
pub extern "C" fn davit_diderot_extent(session: &Session, axis: usize) -> usize {
    session.world.extents.iter().rev().nth(axis).copied().unwrap_or(0)
}

/// Copies out an output of every living strand, and gives the number of values. Either array may
/// be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn davit_diderot_get(
    session: &mut Session,
    output: usize,
    components: *mut u8,
    lengths: *mut usize,
) -> usize {
    if session.stage != Stage::Running {
        return 0;
    }
    let format = items(&session.world.program.outputs)[output].format;
    let table = session.world.outputs(true);
    let column = &table.pieces[0].columns[output];
    if !components.is_null() {
        // SAFETY: the caller has made room for the values that an earlier call counted.
        unsafe { components.copy_from(column.packed.as_ptr(), column.packed.len()) };
    }
    if !lengths.is_null() {
        // SAFETY: the caller has made room for a length for each strand.
        unsafe { lengths.copy_from(column.lengths.as_ptr(), column.lengths.len()) };
    }
    column.packed.len() / (format.components() * format.scalar.bytes())
}
