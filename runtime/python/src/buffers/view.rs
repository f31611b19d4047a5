//! `memoryview`.
//!
//! A `bytearray` or an array must not be resized while a view of it is held. With no reference
//! counts, that is certain only of a view in a `with` statement or in one of the script's
//! variables, so only those stop a resize. Any other raises if it is used afterwards.

use std::cell::Cell;

use super::Array;
use super::format::{Format, Packed};
use super::shape::Shape;
use crate::containers::sequence::Sequence;
use crate::containers::slice::{Span, Subscript};
use crate::containers::{iterators, sequence};
use crate::exceptions::catch_only;
use crate::model::module::{self, Module};
use crate::prelude::*;
use crate::text::{ByteArray, Bytes};

/// Evenly spaced items in the memory of a `bytes` or a `bytearray`.
#[derive(Clone, Copy)]
pub struct Window {
    storage: Value,
    /// The length that the storage must keep.
    extent: usize,
    /// Its start and step are in bytes.
    span: Span,
    format: Format,
    pub is_read_only: bool,
}

impl Window {
    /// Gives nothing if the value has no such memory, and an error if it is a released view.
    pub fn of(value: Value) -> Option<Outcome<Window>> {
        let whole = |storage: Value, bytes: &[u8], format: Format| {
            let span =
                Span { start: 0, step: format.size.into(), length: bytes.len() / format.size() };
            let is_read_only = storage.exact::<Bytes>().is_some();
            Some(Ok(Window { storage, extent: bytes.len(), span, format, is_read_only }))
        };
        let payload = value.payload();
        match payload.builtin_class()? {
            BuiltinClass::Bytes => whole(payload, payload.to::<Bytes>().as_slice(), Format::BYTE),
            BuiltinClass::ByteArray => {
                whole(payload, payload.to::<ByteArray>().as_slice(), Format::BYTE)
            }
            BuiltinClass::Array => {
                let array: Array = payload.to();
                whole(array.data.into(), array.data.as_slice(), array.format)
            }
            BuiltinClass::MemoryView => Some(payload.to::<View>().window()),
            _ => None,
        }
    }

    pub fn is_contiguous(self) -> bool {
        self.span.step == self.format.size.into() || self.span.length <= 1
    }

    fn size(self) -> usize {
        self.span.length * self.format.size()
    }

    /// Callers write to it only if the window is not read-only.
    #[inline]
    fn part<'a>(self, start: usize, size: usize) -> Outcome<&'a mut [u8]> {
        let all = match self.storage.exact::<ByteArray>() {
            Some(array) => array.as_mut_slice(),
            None => self.storage.to::<Bytes>().as_viewed_slice(),
        };
        if all.len() != self.extent {
            return Err(resized());
        }
        all.get_mut(start..start + size).ok_or_else(released)
    }

    /// That of a contiguous window.
    pub fn memory<'a>(self) -> Outcome<&'a mut [u8]> {
        self.part(self.span.start, self.size())
    }

    #[inline]
    fn cell<'a>(self, index: usize) -> Outcome<&'a mut [u8]> {
        self.part(self.span.position(index), self.format.size())
    }

    pub fn contents<'a>(self) -> Outcome<&'a [u8]> {
        if self.is_contiguous() {
            return Ok(self.memory()?);
        }
        let mut bytes = Vec::with_capacity(self.size());
        for index in 0..self.span.length {
            bytes.extend_from_slice(self.cell(index)?);
        }
        Ok(Bytes::new(&bytes).as_slice())
    }

    fn to_list(self) -> Outcome<List> {
        let items = self.contents()?.chunks(self.format.size());
        Ok(List::from_buffer(items.map(|bytes| self.format.read(bytes)).collect()))
    }

    fn select(self, Span { start, step, length }: Span) -> Window {
        let start = if length == 0 { self.span.start } else { self.span.position(start) };
        Window { span: Span { start, step: step.saturating_mul(self.span.step), length }, ..self }
    }

    fn position(self, index: crate::containers::slice::Index) -> Outcome<usize> {
        let position = index.position(self.span.length);
        position.ok_or_else(|| raised!(IndexError, "index out of bounds on dimension 1"))
    }

    fn pack(self, item: Value) -> Outcome<Packed> {
        let letter = char::from(self.format.letter);
        match self.format.pack(item) {
            Ok(Ok(packed)) => Ok(packed),
            Ok(Err(_)) => raise!(ValueError, "memoryview: invalid value for format '{letter}'"),
            Err(raised) => {
                catch_only(raised, BuiltinClass::TypeError)?;
                raise!(TypeError, "memoryview: invalid type for format '{letter}'")
            }
        }
    }

    fn assign(self, source: Value) -> Outcome<()> {
        let Some(source) = Window::of(source).transpose()? else {
            return crate::text::bytes_argument(source).map(drop);
        };
        if (source.format, source.span.length) != (self.format, self.span.length) {
            return raise!(
                ValueError,
                "memoryview assignment: lvalue and rvalue have different structures"
            );
        }
        let bytes = source.contents()?;
        let bytes =
            if source.storage == self.storage { Bytes::new(bytes).as_slice() } else { bytes };
        if self.is_contiguous() {
            self.memory()?.copy_from_slice(bytes);
            return Ok(());
        }
        let mut items = bytes.chunks(self.format.size()).enumerate();
        items.try_for_each(|(at, item)| self.cell(at).map(|cell| cell.copy_from_slice(item)))
    }
}

#[cold]
fn resized() -> Raised {
    raised!(BufferError, "Existing exports of data: object cannot be re-sized")
}

/// The views whose `with` statements are running.
static ENTERED: Root<List> = Root::new();

/// For an array that has had a view made of it, and is about to change its length.
#[cold]
pub fn allow_resize(array: ByteArray) -> Outcome<()> {
    let script = module::loaded().get_name(literal!("__main__")).and_then(Value::cast);
    let entered = ENTERED.get().into_iter().flat_map(|views| views.iter());
    let held = entered.chain(script.into_iter().flat_map(Module::values));
    let mut windows = held.filter_map(|value| value.exact::<View>()?.window.get());
    if windows.any(|window| window.storage == array.into()) {
        return Err(resized());
    }
    Ok(array.set_viewed(false))
}

#[cold]
fn released() -> Raised {
    raised!(ValueError, "operation forbidden on released memoryview object")
}

#[repr(C)]
struct ViewObject {
    header: Header,
    /// What the program made the first view of.
    source: Value,
    window: Cell<Option<Window>>,
    /// Unless there is one dimension. The window is then contiguous, and holds every item.
    shape: Option<Shape>,
}

type View = Gc<ViewObject>;

heap::layout!(ViewObject, MemoryView);

impl View {
    fn make(source: Value, window: Window, shape: Option<Shape>) -> Value {
        let window = Cell::new(Some(window));
        Gc::allocate(ViewObject { header: ViewObject::HEADER, source, window, shape }).into()
    }

    /// The lengths of its dimensions.
    fn lengths(self) -> Outcome<Shape> {
        let length = self.window()?.span.length;
        Ok(self.shape.unwrap_or_else(|| Shape::of(&[length])))
    }

    /// The position in the window of an item, or a view of some.
    #[inline]
    fn locate(self, key: Value) -> Outcome<Result<usize, (Window, Option<Shape>)>> {
        let window = self.window()?;
        if let Some(indices) = key.exact::<Tuple>() {
            return self.lengths()?.position(indices).map(Ok);
        }
        let subscript = Subscript::try_of(key)?;
        match (
            subscript.ok_or_else(|| raised!(TypeError, "memoryview: invalid slice key"))?,
            self.shape,
        ) {
            (Subscript::Index(index), None) => window.position(index).map(Ok),
            (Subscript::Slice(bounds), None) => {
                Ok(Err((window.select(bounds.span(window.span.length)), None)))
            }
            (Subscript::Index(_), Some(shape)) => shape.position(Tuple::new(&[key])).map(Ok),
            (Subscript::Slice(bounds), Some(shape)) => {
                let (span, shape) = shape.rows(bounds.span(shape.first()?))?;
                Ok(Err((window.select(span), Some(shape))))
            }
        }
    }

    #[inline]
    fn window(self) -> Outcome<Window> {
        self.window.get().ok_or_else(released)
    }
}

/// `memoryview(source)`.
pub fn new(source: Value) -> Outcome {
    let offered =
        crate::numbers::call_override(source, literal!("__buffer__"), &[FULL_READ_ONLY.into()])?;
    let Some(window) = Window::of(offered.unwrap_or(source)).transpose()? else {
        let class = source.type_name();
        return raise!(TypeError, "memoryview: a bytes-like object is required, not '{class}'");
    };
    window.storage.exact::<ByteArray>().inspect(|array| array.set_viewed(true));
    let view = source.exact::<View>();
    Ok(View::make(
        view.map_or(source, |view| view.source),
        window,
        view.and_then(|view| view.shape),
    ))
}

/// `inspect.BufferFlags.FULL_RO`.
const FULL_READ_ONLY: i32 = 0x11c;

pub const SLOTS: Slots = Slots {
    new: Some(|arguments| arguments.bind(&["object"]).and_then(|([source], [])| new(source))),
    repr: Some(|this| {
        let state = if this.to::<View>().window.get().is_some() { "" } else { "released " };
        Ok(Str::new(&format!("<{state}memory at {:#x}>", this.bits())))
    }),
    hash: Some(|this| {
        let window = this.to::<View>().window()?;
        if !window.is_read_only {
            return raise!(ValueError, "cannot hash writable memoryview object");
        }
        protocol::hash(this.to::<View>().source)?;
        Ok(Bytes::new(window.contents()?).hash().into())
    }),
    compare: Some(|operator, left, right| {
        let Some(other) = Window::of(right) else { return Ok(Value::not_implemented()) };
        let other = super::unless_released(other);
        let shapes = [left, right]
            .map(|it| it.exact::<View>().and_then(|view| view.shape).map(|shape| shape.0));
        let are_alike = protocol::equal(shapes[0].into(), shapes[1].into())?;
        protocol::equality(operator, right.cast(), |_: Value| {
            match (left.to::<View>().window.get(), other) {
                (Some(_), Some(_)) if !are_alike => Ok(false),
                (Some(own), Some(other)) if [own.format, other.format] == [Format::BYTE; 2] => {
                    Ok(own.contents()? == other.contents()?)
                }
                (Some(own), Some(other)) => {
                    protocol::equal(own.to_list()?.into(), other.to_list()?.into())
                }
                _ => Ok(left == right),
            }
        })
    }),
    length: Some(|this| {
        let (view, window) = (this.to::<View>(), this.to::<View>().window()?);
        view.shape.map_or(Ok(window.span.length), Shape::first)
    }),
    get_item: Some(|this, key| {
        let view: View = this.to();
        Ok(match view.locate(key)? {
            Ok(position) => view.window()?.format.read(view.window()?.cell(position)?),
            Err((window, shape)) => View::make(view.source, window, shape),
        })
    }),
    set_item: Some(set_item),
    delete_item: Some(|_, _| raise!(TypeError, "cannot delete memory")),
    iterate: Some(|this| this.to::<View>().window().map(|_| iterators::by_index(this))),
    ..Slots::NONE
};

fn set_item(this: Value, key: Value, item: Value) -> Outcome<()> {
    let window = this.to::<View>().window()?;
    if window.is_read_only {
        return raise!(TypeError, "cannot modify read-only memory");
    }
    match this.to::<View>().locate(key)? {
        Err((window, None)) => window.assign(item),
        Err(_) => raise!(
            NotImplementedError,
            "memoryview slice assignments are currently restricted to ndim = 1"
        ),
        Ok(position) => {
            let packed = window.pack(item)?;
            window.format.write(this.to::<View>().window()?.cell(position)?, packed);
            Ok(())
        }
    }
}

fn cast(window: Window, name: Str, shape: Option<Shape>) -> Outcome<Window> {
    let name = name.as_ascii().unwrap_or_default();
    let Some(format) = Format::named(name.strip_prefix('@').unwrap_or(name), b"cbB?hHiIlLqQnNPfd")
    else {
        return raise!(
            ValueError,
            "memoryview: destination format must be a native single character format prefixed \
             with an optional '@'"
        );
    };
    let length = window.size() / format.size();
    if !window.is_contiguous() {
        raise!(TypeError, "memoryview: casts are restricted to C-contiguous views")
    } else if format.size > 1 && window.format.size > 1 {
        raise!(TypeError, "memoryview: cannot cast between two non-byte formats")
    } else if length * format.size() != window.size() {
        raise!(TypeError, "memoryview: length is not a multiple of itemsize")
    } else if shape.is_some_and(|shape| shape.size() != length) {
        raise!(TypeError, "memoryview: product(shape) * itemsize != buffer size")
    } else {
        let span = Span { start: window.span.start, step: format.size.into(), length };
        Ok(Window { span, format, ..window })
    }
}

macro_rules! getters {
    ($($name:ident: |$window:pat_param| $value:expr,)*) => {
        natives! { "memoryview": $(
            fn $name(this: View, _) {
                this.window().map(|$window| $value)
            }
        )* }
    };
}

getters! {
    c_contiguous: |window| window.is_contiguous(),
    contiguous: |window| window.is_contiguous(),
    format: |window| window.format.name(),
    itemsize: |window| window.format.size(),
    nbytes: |window| window.size(),
    readonly: |window| window.is_read_only,
    suboffsets: |_| Tuple::empty(),
}

natives! { "memoryview":
    fn cast(this: View, arguments) {
        let ([name], [shape]) = arguments.bind(&["format", "shape"])?;
        let name = crate::text::str_argument(name, "cast", "argument 'format'")?;
        let shape = shape.map(Shape::read).transpose()?;
        let grid = shape.filter(|shape| shape.lengths().len() != 1);
        if grid.is_some() && this.shape.is_some() {
            return raise!(TypeError, "memoryview: cast must be 1D -> ND or ND -> 1D");
        }
        Ok(View::make(this.source, cast(this.window()?, name, shape)?, grid))
    }

    fn f_contiguous(this: View, _) {
        Ok(this.window()?.is_contiguous() && this.lengths()?.lengths().filter(|it| *it > 1).count() <= 1)
    }

    fn ndim(this: View, _) {
        Ok(this.lengths()?.lengths().len())
    }

    fn shape(this: View, _) {
        Ok(this.lengths()?.0)
    }

    fn strides(this: View, _) {
        Ok(this.lengths()?.strides(this.window()?.span.step))
    }

    fn __class_getitem__(class: Value, arguments) {
        Ok(crate::containers::alias::new(class, arguments.one()?))
    }

    fn count(this: View, arguments) {
        sequence::count(this.window()?.to_list()?, arguments.one()?)
    }

    fn hex(this: View, arguments) {
        let bytes = Bytes::new(this.window()?.contents()?);
        protocol::call_with(protocol::get_attribute(bytes.into(), literal!("hex"))?, arguments)
    }

    fn index(this: View, arguments) {
        let items = this.window()?.to_list()?;
        let (wanted, range) = sequence::index_arguments(arguments, items.len())?;
        let found = sequence::find(items, wanted, range.start, range.end)?;
        found.ok_or_else(|| raised!(ValueError, "memoryview.index(x): x not found"))
    }

    fn obj(this: View, _) {
        this.window().map(|_| this.source)
    }

    fn release(this: View, arguments) {
        arguments.none().map(|()| this.window.set(None))
    }

    fn tobytes(this: View, arguments) {
        let ([], [order]) = arguments.bind(&["order"])?;
        let (window, order) = (this.window()?, order.and_then(Value::unless_none));
        let order = order.map(|it| crate::text::str_argument(it, "tobytes", "argument 'order'")).transpose()?;
        let bytes = window.contents()?;
        match (order.map_or(Some("C"), Str::as_ascii), this.shape) {
            (Some("F"), Some(shape)) => {
                let size = window.format.size();
                let cells = shape.by_columns().flat_map(|at| &bytes[at * size..][..size]);
                Ok(Bytes::new(&cells.copied().collect::<Vec<_>>()))
            }
            (Some("C" | "F" | "A"), _) => Ok(Bytes::new(bytes)),
            _ => raise!(ValueError, "order must be 'C', 'F' or 'A'"),
        }
    }

    fn tolist(this: View, arguments) {
        arguments.none()?;
        let items = this.window()?.to_list()?;
        Ok(this.shape.map_or(items.into(), |shape| shape.nest(0, items.as_slice())))
    }

    fn toreadonly(this: View, arguments) {
        arguments.none()?;
        Ok(View::make(this.source, Window { is_read_only: true, ..this.window()? }, this.shape))
    }

    fn __enter__(this: View, arguments) {
        arguments.none().and_then(|()| this.window())?;
        ENTERED.get_or_init(List::new).push(this.into());
        Ok(this)
    }

    fn __exit__(this: View, _) {
        this.window.set(None);
        let is_open = |view: &Value| view.to::<View>().window.get().is_some();
        let entered = ENTERED.get_or_init(List::new);
        Ok(ENTERED.set(List::from_buffer(entered.iter().filter(is_open).collect())))
    }
}
