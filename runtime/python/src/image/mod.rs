//! `davit.image`: binds the image engine to Python's values.
//!
//! `functions` are what any code calls, `entries` what specialised code calls, and `operators` is
//! what the two share.

mod entries;
mod functions;
mod operators;

use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::num::NonZero;

use davit_image::{Engine, Error, Image};

use crate::heap::{Contents, Watched};
use crate::prelude::*;
use crate::state::Global;

/// About what an image holds outside the heap, besides its pixels.
const RECIPE_BYTES: usize = 256;
/// A collection is worth its while once it may free this much of pixels.
const LEAST_RECLAIMED_BYTES: usize = 512 << 10;

static ENGINE: Global<Option<Engine>> = Global::new(None);
static DEFERS: Global<bool> = Global::new(false);
static HANDLES: Global<Watched<Handle>> = Global::new(Watched::new());

#[repr(C)]
struct ImageObject {
    header: Header,
    /// Is taken when the object dies, or when compiled code has finished with it.
    image: ManuallyDrop<Cell<Option<Image>>>,
}

heap::layout!(ImageObject, Image);

type Handle = Gc<ImageObject>;

impl Handle {
    fn new(image: Image) -> Handle {
        let object = ImageObject {
            header: ImageObject::HEADER,
            image: ManuallyDrop::new(Some(image).into()),
        };
        let handle = Gc::allocate_with_tail(object, 0, Contents::PointerFree);
        HANDLES.with(|handles| handles.push(handle));
        heap::spend(RECIPE_BYTES);
        handle
    }

    /// A reference of its own, as the handle may die in any collection.
    fn image(self) -> Image {
        let image = self.image.take().expect("an image is not used after its release");
        self.image.set(Some(image.clone()));
        image
    }

    fn release(self) {
        self.image.set(None);
    }
}

/// Why a function failed. Unlike an exception, it can be dropped.
enum Fault {
    /// A parameter, what it must be, and what it was given.
    Type(&'static str, &'static str, Value),
    Engine(Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Fault {
        Fault::Engine(error)
    }
}

impl Fault {
    fn raise(self) -> Raised {
        match self {
            Fault::Type(name, expected, given) => {
                raised!(TypeError, "'{name}' must be {expected}, not {}", given.type_name())
            }
            Fault::Engine(Error::Invalid(message)) => raised!(ValueError, "{message}"),
            Fault::Engine(Error::OutOfMemory) => {
                crate::exceptions::raise_with(BuiltinClass::MemoryError, &[])
            }
        }
    }
}

fn image_argument(name: &'static str, value: Value) -> Result<Image, Fault> {
    value.exact().map(Handle::image).ok_or(Fault::Type(name, "an Image", value))
}

/// The engine calls back only to collect, which does not come here.
fn with_engine<T, E>(action: impl FnOnce(&mut Engine) -> Result<T, E>) -> Result<T, Fault>
where
    Fault: From<E>,
{
    ENGINE.with(|engine| {
        let engine = match engine {
            Some(engine) => engine,
            None => engine.insert(new_engine()?),
        };
        Ok(action(engine)?)
    })
}

#[cold]
fn new_engine() -> Result<Engine, Fault> {
    let threads = match std::env::var_os("DAVIT_THREADS").filter(|text| !text.is_empty()) {
        None => std::thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN),
        Some(text) => text.to_str().and_then(|text| text.trim().parse().ok()).ok_or_else(|| {
            Error::Invalid(format!("DAVIT_THREADS must be a positive integer, not {text:?}"))
        })?,
    };
    heap::after_marking(release_the_dead);
    let mut engine = Engine::default();
    (engine.defers, engine.threads, engine.reclaim) = (DEFERS.get(), threads.get(), reclaim);
    Ok(engine)
}

fn release_the_dead() {
    let survives = |handle: &Handle| {
        heap::is_live(handle.raw()) || {
            handle.release();
            false
        }
    };
    HANDLES.with(|handles| handles.retain(true, survives));
}

/// An image that was in use at one collection is old by the next, so this one must be major.
fn reclaim(pixel_bytes: usize) -> bool {
    let is_worthwhile = pixel_bytes >= LEAST_RECLAIMED_BYTES.max(2 * heap::old_bytes());
    if is_worthwhile {
        heap::collect();
    }
    is_worthwhile
}
