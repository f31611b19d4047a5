//! The functions that compiled code calls.
//!
//! It passes addresses of the things that `davit_diderot_abi` describes. Every routine trusts them,
//! which is the one safety condition of all the functions here.

use std::ffi::c_char;
use std::{ptr, slice};

use davit_diderot_abi::{Border, Format, Scalar, Sequence, Status, StrandSet, View};

use crate::images::Image;
use crate::layout::{self, Strand, items};
use crate::sequences::{self, Buffer};
use crate::system::CText;
use crate::worker::Worker;
use crate::world::World;
use crate::{Program, command, eigen, inputs, values};

/// A parameter may be taken as another type, where the compiler's promises make it one.
trait PassedAs<Declared> {}

impl<T> PassedAs<T> for T {}
impl<T> PassedAs<*const T> for &T {}
impl<T> PassedAs<*const T> for Option<&T> {}
impl<T> PassedAs<*mut T> for &mut T {}
impl PassedAs<*const c_char> for CText {}

/// Checks that each routine has the signature that the compiler expects.
macro_rules! check {
    ($($variant:ident $symbol:ident($($name:ident: $ty:ty),*) -> $result:ty;)*) => {$(
        const _: () = {
            #[allow(non_camel_case_types, reason = "each type is named after its parameter")]
            const fn check<$($name: PassedAs<$ty>),*>(_: unsafe extern "C" fn($($name),*) -> $result) {}
            check($symbol)
        };
    )*};
}
davit_diderot_abi::routines!(check);

/// Only global code calls the routines that need it.
fn world<'a>(worker: &Worker) -> &'a mut World {
    // SAFETY: while global code runs, the worker has the world, and nothing else runs.
    unsafe { &mut *worker.world }
}

/// Appends what `print` shows of a value.
///
/// # Safety
/// There is a value of this format at `value`.
unsafe fn show(format: &Format, value: *const u8, text: &mut Vec<u8>) {
    // SAFETY: the caller's promise.
    let contents = unsafe { layout::contents(format, format.bytes(), value) };
    // SAFETY: the only addresses that can be printed are those of strings.
    let string = |address: usize| unsafe { CText::new(address as *const c_char) };
    values::show(format, contents, &string, text);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn davit_diderot_main(
    count: i32,
    arguments: *const *const c_char,
    program: &'static Program,
) -> i32 {
    // SAFETY: these are the arguments of `main`.
    let arguments = unsafe { slice::from_raw_parts(arguments.cast::<CText>(), count as usize) };
    command::main(program, &Vec::from_iter(arguments.iter().map(|word| word.path().as_os_str())))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn davit_diderot_print(worker: &mut Worker, format: &Format, value: *const u8) {
    // SAFETY: the value has this format, and the worker does not outlive its console.
    unsafe { worker.print(&*worker.console, |text| show(format, value, text)) }
}

#[unsafe(no_mangle)]
extern "C" fn davit_diderot_fail(worker: &mut Worker, place: CText, message: CText) {
    worker.fail(place, &message.text());
}

#[unsafe(no_mangle)]
extern "C" fn davit_diderot_fail_index(worker: &mut Worker, place: CText, index: i64, length: i64) {
    worker.fail(place, &format!("the index is {index}, but the length is {length}"));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn davit_diderot_fail_probe(
    worker: &mut Worker,
    place: CText,
    view: &View,
    format: &Format,
    position: *const u8,
) {
    let mut shown = Vec::new();
    // SAFETY: the position has this format, and the world keeps the image of every view.
    let image = unsafe {
        show(format, position, &mut shown);
        &*view.image.cast::<Image>()
    };
    let (position, name) = (String::from_utf8_lossy(&shown), &image.name);
    let help = "help: test the position with `inside`, or give the image a border with `clamp`";
    worker.fail(place, &format!("the probe at {position} needs samples outside `{name}`\n{help}"));
}

#[unsafe(no_mangle)]
extern "C" fn davit_diderot_load_image(
    worker: &mut Worker,
    place: CText,
    file: CText,
    dimension: usize,
    format: &Format,
) -> *const Image {
    let image = Image::load(file.path(), dimension, format);
    let added = image.and_then(|image| world(worker).images.add(image));
    added.map_err(|message| worker.fail(place, &message)).unwrap_or(ptr::null())
}

#[unsafe(no_mangle)]
extern "C" fn davit_diderot_load_sequence(
    worker: &mut Worker,
    place: CText,
    file: CText,
    format: &Format,
) -> Sequence {
    let packed = inputs::read_sequence(file.path(), format);
    let Ok(packed) = packed.map_err(|message| worker.fail(place, &message)) else {
        return Sequence { elements: ptr::null_mut(), length: 0 };
    };
    let (sequence, buffer) = Buffer::unpacked(format, &packed);
    worker.buffers.push(buffer);
    sequence
}

#[unsafe(no_mangle)]
extern "C" fn davit_diderot_image_size(image: Option<&Image>, axis: usize) -> usize {
    image.map_or(0, |image| image.sizes[axis])
}

#[unsafe(no_mangle)]
unsafe extern "C" fn davit_diderot_view(
    worker: &mut Worker,
    place: CText,
    image: Option<&Image>,
    border: Border,
    support: usize,
    beyond: *const u8,
) -> *const View {
    let Some(image @ Image { format, .. }) = image else {
        worker.fail(place, "the image has been given no value");
        return ptr::null();
    };
    let mut components = Vec::new();
    if border == Border::Constant {
        // SAFETY: such a border comes with a sample.
        let sample = unsafe { slice::from_raw_parts(beyond, format.bytes()) };
        components
            .extend(format.offsets().map(|at| values::read_number(format.scalar, &sample[at..])));
    }
    world(worker).images.view(image, border, support, components)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn davit_diderot_join(
    worker: &mut Worker,
    elements: *mut u8,
    bytes: usize,
    more: *const u8,
    more_bytes: usize,
) -> *mut u8 {
    // SAFETY: the first two are a sequence, and the others that many bytes.
    unsafe { sequences::join(elements, bytes, more, more_bytes, &mut worker.buffers) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn davit_diderot_keep(worker: &mut Worker, state: *mut u8) {
    // SAFETY: a state has a sequence at each of these offsets.
    unsafe { sequences::keep(state, items(&worker.program.state_sequences), &mut worker.buffers) }
}

#[unsafe(no_mangle)]
extern "C" fn davit_diderot_release(worker: &mut Worker) {
    worker.buffers.clear()
}

#[unsafe(no_mangle)]
extern "C" fn davit_diderot_add_extent(worker: &mut Worker, extent: i64) {
    world(worker).extents.push(extent.max(0) as usize)
}

#[unsafe(no_mangle)]
extern "C" fn davit_diderot_birth(worker: &mut Worker) -> *mut u8 {
    let strand = Strand::born(worker.program);
    worker.births.push(strand);
    strand.0
}

/// The list lasts until another strand asks.
#[unsafe(no_mangle)]
unsafe extern "C" fn davit_diderot_sphere(
    worker: &mut Worker,
    asker: *const u8,
    centre: *const u8,
    radius: f64,
) -> Sequence {
    worker.radii.note(radius);
    let neighbours = worker.neighbours.expect("a program with queries has an index");
    let found = worker.list_for(asker);
    // SAFETY: the centre is a position, and the index stands still while strands run.
    unsafe { (*neighbours).search(Strand(asker.cast_mut()), centre, radius, found) };
    sequence_of(found)
}

/// The list is a copy, since the block may stop strands while it goes through them.
#[unsafe(no_mangle)]
extern "C" fn davit_diderot_strands(worker: &mut Worker, set: StrandSet) -> Sequence {
    let world = world(worker);
    sequence_of(worker.sets[set as usize].get_or_insert_with(|| world.list(set)))
}

fn sequence_of(strands: &mut [Strand]) -> Sequence {
    Sequence { elements: strands.as_mut_ptr().cast(), length: strands.len() }
}

#[unsafe(no_mangle)]
extern "C" fn davit_diderot_count(worker: &mut Worker, set: StrandSet) -> usize {
    world(worker).count(set)
}

#[unsafe(no_mangle)]
extern "C" fn davit_diderot_end_all(worker: &mut Worker, status: Status) -> bool {
    let world = world(worker);
    worker.lists.extend(std::mem::take(&mut worker.sets).into_iter().flatten());
    world.console.offer(0, &mut worker.text);
    worker.failure = world.end_all(status).err();
    worker.failure.is_none()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn davit_diderot_eigen(
    format: &Format,
    matrix: *const u8,
    wants_vectors: bool,
    result: *mut u8,
) {
    macro_rules! solve {
        ($real:ty, $size:literal, $stride:literal) => {{
            // SAFETY: it is a matrix of this format, whose rows are whole vectors.
            let matrix = unsafe { matrix.cast::<[_; $size]>().read() };
            // SAFETY: so is this.
            let result = unsafe { &mut *result.cast() };
            eigen::solve::<$real, $size, $stride>(&matrix, wants_vectors, result)
        }};
    }
    match (format.scalar, format.extents[0]) {
        (Scalar::Float, 2) => solve!(f32, 2, 4),
        (Scalar::Float, _) => solve!(f32, 3, 4),
        (_, 2) => solve!(f64, 2, 2),
        _ => solve!(f64, 3, 4),
    }
}
