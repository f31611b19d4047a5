//! `array.array`.

use std::ops::Range;

use super::format::{Format, Misfit, Packed};
use crate::containers::cursor::Cursor;
use crate::containers::slice::{Index, Span, Subscript};
use crate::containers::{items, iterators, repr, sequence};
use crate::prelude::*;
use crate::text::{ByteArray, Bytes, StrBuilder, bytes_argument, str_argument};

const TYPE_CODES: &str = "bBuwhHiIlLqQfd";

/// [`davit_python_abi::objects::Array`].
#[repr(C)]
pub struct ArrayObject {
    header: Header,
    pub(super) data: ByteArray,
    pub(super) format: Format,
}

pub type Array = Gc<ArrayObject>;

heap::layout!(ArrayObject, Array);

impl Array {
    fn new(format: Format, data: ByteArray) -> Array {
        Gc::allocate(ArrayObject { header: ArrayObject::HEADER, data, format })
    }

    fn copy(self) -> Array {
        Array::new(self.format, ByteArray::new(self.data.as_slice()))
    }

    #[inline(always)]
    fn len(self) -> usize {
        self.data.as_slice().len() >> self.format.size.trailing_zeros()
    }

    #[inline(always)]
    fn bytes_of(self, items: Range<usize>) -> Range<usize> {
        items.start * self.format.size()..items.end * self.format.size()
    }

    #[inline(always)]
    fn cell<'a>(self, position: usize) -> &'a mut [u8] {
        &mut self.data.as_mut_slice()[self.bytes_of(position..position + 1)]
    }

    #[inline]
    fn get(self, position: usize) -> Value {
        self.format.read(self.cell(position))
    }

    #[inline]
    fn pack(self, item: Value) -> Outcome<Packed> {
        self.format.pack(item)?.map_err(|misfit| overflow(self.format, misfit))
    }

    fn splice(self, items: Range<usize>, bytes: &[u8]) -> Outcome<()> {
        self.data.splice(self.bytes_of(items), bytes)
    }

    fn push(self, item: Value) -> Outcome<()> {
        self.data.extend(&self.pack(item)?[..self.format.size()])
    }

    fn push_all(self, iterable: Value) -> Outcome<()> {
        let mut cursor = Cursor::new(iterable)?;
        while let Some(item) = cursor.next()? {
            self.push(item)?;
        }
        Ok(())
    }

    fn push_bytes(self, bytes: &[u8]) -> Outcome<()> {
        if !bytes.len().is_multiple_of(self.format.size()) {
            return raise!(ValueError, "bytes length not a multiple of item size");
        }
        self.data.extend(bytes)
    }

    fn extend(self, iterable: Value) -> Outcome<()> {
        match iterable.cast::<Array>() {
            Some(other) if other.format == self.format => self.data.extend(other.data.as_slice()),
            Some(_) => raise!(TypeError, "can only extend with array of same kind"),
            None => self.push_all(iterable),
        }
    }

    fn to_list(self) -> List {
        List::from_buffer((0..self.len()).map(|position| self.get(position)).collect())
    }

    fn to_text(self) -> Str {
        let mut out = StrBuilder::new();
        (0..self.len()).for_each(|position| out.push(self.get(position).to()));
        out.finish()
    }

    fn check_text(self, method: &str) -> Outcome<()> {
        if self.format.is_text() {
            return Ok(());
        }
        raise!(ValueError, "{method}() may only be called on unicode type arrays ('u' or 'w')")
    }

    fn find(self, wanted: Value, range: Range<usize>) -> Outcome<Option<usize>> {
        for position in range.take_while(|position| *position < self.len()) {
            // Items have no identity, so a NaN equals nothing.
            let item = self.get(position);
            if item.as_float().is_none_or(|float| !float.is_nan()) && items::equal(item, wanted)? {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }

    fn select(self, span: Span) -> Outcome<Array> {
        let data =
            ByteArray::try_fill(span.length * self.format.size(), |out| match span.contiguous() {
                Some(range) => out.copy_from_slice(&self.data.as_slice()[self.bytes_of(range)]),
                None => {
                    let cells = out.chunks_mut(self.format.size()).zip(span.positions());
                    cells.for_each(|(cell, position)| cell.copy_from_slice(self.cell(position)));
                }
            });
        Ok(Array::new(self.format, data?))
    }

    fn assign(self, span: Span, source: Value) -> Outcome<()> {
        let source = match source.cast::<Array>() {
            Some(source) if source.format != self.format => return Err(bad_argument()),
            Some(source) if source == self => source.copy(),
            Some(source) => source,
            None => {
                let class = source.type_name();
                return raise!(TypeError, "can only assign array (not \"{class}\") to array slice");
            }
        };
        let (given, wanted) = (source.len(), span.length);
        if let Some(range) = span.contiguous() {
            return self.splice(range, source.data.as_slice());
        } else if given != wanted {
            return raise!(
                ValueError,
                "attempt to assign array of size {given} to extended slice of size {wanted}"
            );
        }
        span.positions()
            .enumerate()
            .for_each(|(from, to)| self.cell(to).copy_from_slice(source.cell(from)));
        Ok(())
    }

    fn delete(self, span: Span) -> Outcome<()> {
        let span = span.ascending();
        if let Some(range) = span.contiguous() {
            return self.splice(range, &[]);
        }
        let mut doomed = span.positions().peekable();
        let kept = (0..self.len()).filter(|position| doomed.next_if_eq(position).is_none());
        let bytes: Vec<u8> =
            kept.flat_map(|position| self.cell(position).iter().copied()).collect();
        self.splice(0..self.len(), &bytes)
    }

    fn repeated(self, count: usize) -> Outcome<Array> {
        let data = protocol::binary(Binary::Multiply, self.data.into(), count.into())?;
        Ok(Array::new(self.format, data.to()))
    }
}

#[cold]
fn overflow(format: Format, misfit: Misfit) -> Raised {
    let name = match (format.letter, &misfit) {
        (b'b', _) => "signed char",
        (b'B', _) => "unsigned byte integer",
        (b'h', _) => "signed short integer",
        (b'H', _) => "unsigned short",
        (b'i', _) => "signed integer",
        (b'I', Misfit::TooHigh) => "unsigned int",
        (b'I' | b'L', Misfit::TooLow) => {
            return raised!(OverflowError, "can't convert negative value to unsigned int");
        }
        (b'l', _) => return raised!(OverflowError, "Python int too large to convert to C long"),
        _ => return raised!(OverflowError, "int too big to convert"),
    };
    match misfit {
        Misfit::TooLow => raised!(OverflowError, "{name} is less than minimum"),
        Misfit::TooHigh => raised!(OverflowError, "{name} is greater than maximum"),
    }
}

#[cold]
fn bad_argument() -> Raised {
    raised!(TypeError, "bad argument type for built-in operation")
}

fn new(arguments: Arguments<'_>) -> Outcome {
    let (code, source) = match *arguments.positional() {
        [code] => (code, None),
        [code, source] => (code, Some(source)),
        [] => return raise!(TypeError, "array() takes at least 1 argument (0 given)"),
        ref all => {
            return raise!(TypeError, "array() takes at most 2 arguments ({} given)", all.len());
        }
    };
    let Some(code) = code.cast::<Str>().filter(|code| code.len() == 1) else {
        let class = code.type_name();
        return raise!(TypeError, "array() argument 1 must be a unicode character, not {class}");
    };
    let Some(format) = Format::named(&code.to_utf8(), TYPE_CODES.as_bytes()) else {
        return raise!(
            ValueError,
            "bad typecode (must be b, B, u, w, h, H, i, I, l, L, q, Q, f or d)"
        );
    };
    let array = Array::new(format, ByteArray::new(&[]));
    match source.map(|source| (source, source.payload().builtin_class())) {
        Some((_, Some(BuiltinClass::Str))) if !format.is_text() => {
            return raise!(
                TypeError,
                "cannot use a str to initialize an array with typecode '{code}'"
            );
        }
        Some((bytes, Some(BuiltinClass::Bytes | BuiltinClass::ByteArray))) => {
            array.push_bytes(bytes_argument(bytes)?)?;
        }
        Some((iterable, _)) => array.push_all(iterable)?,
        None => {}
    }
    Ok(array.into())
}

fn repr(this: Value) -> Outcome<Str> {
    let array: Array = this.to();
    let items =
        if array.format.is_text() { array.to_text().into() } else { array.to_list().into() };
    let shown = &[array.format.name().into(), items][..1 + array.len().min(1)];
    repr::call(&this.class().short_name().to_utf8(), shown)
}

fn binary(operator: Binary, left: Value, right: Value) -> Outcome {
    let result = match (operator, left.cast::<Array>(), right.cast::<Array>()) {
        (Binary::Add, Some(left), Some(right)) if left.format != right.format => {
            return Err(bad_argument());
        }
        (Binary::Add, Some(left), Some(right)) => {
            let joined = left.copy();
            joined.data.extend(right.data.as_slice()).map(|()| Some(joined))?
        }
        (Binary::Add, Some(_), None) => {
            return raise!(
                TypeError,
                "can only append array (not \"{}\") to array",
                right.type_name()
            );
        }
        (Binary::Multiply, Some(array), _) | (Binary::Multiply, _, Some(array)) => {
            let count = if left.cast() == Some(array) { right } else { left };
            sequence::repetitions(count)?.map(|count| array.repeated(count)).transpose()?
        }
        _ => None,
    };
    Ok(result.map_or(Value::not_implemented(), Value::from))
}

fn in_place(operator: Binary, this: Value, operand: Value) -> Outcome {
    let array: Array = this.to();
    if operator == Binary::Add && operand.cast::<Array>().is_none() {
        let class = operand.type_name();
        return raise!(TypeError, "can only extend array with array (not \"{class}\")");
    } else if operator == Binary::Add {
        array.extend(operand)?;
    } else if let Some(count) = sequence::repetitions(operand)? {
        array.splice(0..array.len(), array.repeated(count)?.data.as_slice())?;
    } else {
        return Ok(Value::not_implemented());
    }
    Ok(this)
}

#[inline(always)]
fn subscript(key: Value) -> Outcome<Subscript> {
    Subscript::try_of(key)?.ok_or_else(|| raised!(TypeError, "array indices must be integers"))
}

library_classes! {
    "array.array": Array => Slots {
        subclassable: true,
        new: Some(new),
        repr: Some(repr),
        compare: Some(|operator, left, right| {
            let Some(right) = right.cast::<Array>() else { return Ok(Value::not_implemented()) };
            let left: Array = left.to();
            let is_exact = left.format == right.format && !matches!(left.format.letter, b'f' | b'd');
            if is_exact && matches!(operator, Comparison::Equal | Comparison::NotEqual) {
                return protocol::equality(operator, Some(right), |it| Ok(left.data.as_slice() == it.data.as_slice()));
            }
            protocol::compare(operator, left.to_list().into(), right.to_list().into())
        }),
        binary: Some(binary),
        operators: &[Binary::Add, Binary::Multiply],
        in_place: Some(in_place),
        in_place_operators: &[Binary::Add, Binary::Multiply],
        is_sequence: true,
        length: Some(|this| Ok(this.to::<Array>().len())),
        get_item: Some(|this, key| {
            let array: Array = this.to();
            match subscript(key)? {
                Subscript::Index(index) => Ok(array.get(index.within(array.len(), "array")?)),
                Subscript::Slice(bounds) => Ok(array.select(bounds.span(array.len()))?.into()),
            }
        }),
        set_item: Some(|this, key, item| {
            let array: Array = this.to();
            match subscript(key)? {
                Subscript::Slice(bounds) => array.assign(bounds.span(array.len()), item),
                Subscript::Index(index) => {
                    let packed = array.pack(item)?;
                    let position = index.within(array.len(), "array assignment")?;
                    array.format.write(array.cell(position), packed);
                    Ok(())
                }
            }
        }),
        delete_item: Some(|this, key| {
            let array: Array = this.to();
            match subscript(key)? {
                Subscript::Slice(bounds) => array.delete(bounds.span(array.len())),
                Subscript::Index(index) => {
                    let position = index.within(array.len(), "array assignment")?;
                    array.splice(position..position + 1, &[])
                }
            }
        }),
        contains: Some(|this, item| Ok(this.to::<Array>().find(item, 0..usize::MAX)?.is_some())),
        iterate: Some(|this| Ok(iterators::by_fetching(this.payload(), |array, position| {
            let array: Array = array.to();
            Ok((position < array.len()).then(|| array.get(position)))
        }))),
        ..Slots::NONE
    };
}

natives! { "array":
    fn ArrayType(_) {
        Ok(crate::model::class::Class::builtin(BuiltinClass::Array))
    }

    fn typecodes(_) {
        Ok(TYPE_CODES)
    }
}

natives! { "array.array":
    fn append(this: Array, arguments) {
        this.push(arguments.one()?)
    }

    fn buffer_info(this: Array, arguments) {
        arguments.none()?;
        Ok(Tuple::new(&[this.data.as_slice().as_ptr().addr().into(), this.len().into()]))
    }

    fn byteswap(this: Array, arguments) {
        arguments.none().map(|()| (0..this.len()).for_each(|position| this.cell(position).reverse()))
    }

    fn clear(this: Array, arguments) {
        arguments.none().and_then(|()| this.splice(0..this.len(), &[]))
    }

    fn count(this: Array, arguments) {
        sequence::count(this.to_list(), arguments.one()?)
    }

    fn extend(this: Array, arguments) {
        this.extend(arguments.one()?)
    }

    fn frombytes(this: Array, arguments) {
        this.push_bytes(bytes_argument(arguments.one()?)?)
    }

    fn fromfile(this: Array, arguments) {
        let ([file, count], []) = arguments.unpack()?;
        let Ok(count) = usize::try_from(Index::argument(count)?.0) else {
            return raise!(ValueError, "negative count");
        };
        let size = count.saturating_mul(this.format.size());
        let bytes = bytes_argument(protocol::call_method(file, literal!("read"), &[size.into()])?)?;
        this.push_bytes(bytes)?;
        if bytes.len() == size { Ok(()) } else { raise!(EOFError, "read() didn't return enough bytes") }
    }

    fn fromlist(this: Array, arguments) {
        let Some(list) = arguments.one()?.cast::<List>() else { return raise!(TypeError, "arg must be list") };
        let packed = Array::new(this.format, ByteArray::new(&[]));
        packed.push_all(list.into())?;
        this.extend(packed.into())
    }

    fn fromunicode(this: Array, arguments) {
        let text = str_argument(arguments.one()?, "fromunicode", "argument")?;
        this.check_text("fromunicode").and_then(|()| this.push_all(text.into()))
    }

    fn index(this: Array, arguments) {
        let (wanted, range) = sequence::index_arguments(arguments, this.len())?;
        this.find(wanted, range)?.ok_or_else(|| raised!(ValueError, "array.index(x): x not in array"))
    }

    fn insert(this: Array, arguments) {
        let ([index, item], []) = arguments.unpack()?;
        let (index, packed) = (Index::argument(index)?, this.pack(item)?);
        let at = index.clamped(this.len());
        this.splice(at..at, &packed[..this.format.size()])
    }

    fn itemsize(this: Array, _) {
        Ok(this.format.size())
    }

    fn pop(this: Array, arguments) {
        let ([], [index]) = arguments.unpack()?;
        let index = index.map_or(Ok(Index(-1)), Index::argument)?;
        if this.data.as_slice().is_empty() {
            return raise!(IndexError, "pop from empty array");
        }
        let position = index.within(this.len(), "pop")?;
        let item = this.get(position);
        this.splice(position..position + 1, &[]).map(|()| item)
    }

    fn remove(this: Array, arguments) {
        match this.find(arguments.one()?, 0..usize::MAX)?.filter(|found| *found < this.len()) {
            Some(position) => this.splice(position..position + 1, &[]),
            None => raise!(ValueError, "array.remove(x): x not in array"),
        }
    }

    fn reverse(this: Array, arguments) {
        arguments.none()?;
        this.data.as_mut_slice().reverse();
        (0..this.len()).for_each(|position| this.cell(position).reverse());
        Ok(())
    }

    fn tobytes(this: Array, arguments) {
        arguments.none().map(|()| Bytes::new(this.data.as_slice()))
    }

    fn tofile(this: Array, arguments) {
        let bytes = Bytes::new(this.data.as_slice());
        protocol::call_method(arguments.one()?, literal!("write"), &[bytes.into()]).map(drop)
    }

    fn tolist(this: Array, arguments) {
        arguments.none().map(|()| this.to_list())
    }

    fn tounicode(this: Array, arguments) {
        arguments.none().and_then(|()| this.check_text("tounicode")).map(|()| this.to_text())
    }

    fn typecode(this: Array, _) {
        Ok(this.format.name())
    }

    fn __copy__(this: Array, arguments) {
        arguments.none().map(|()| this.copy())
    }

    fn __deepcopy__(this: Array, arguments) {
        arguments.one().map(|_| this.copy())
    }
}
