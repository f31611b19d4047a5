//! `re.Pattern`, and the scanner behind `finditer`.

use std::cell::Cell;

use super::found::{Match, capture};
use super::machine::Mode;
use super::program::{self, Program};
use super::template::Template;
use super::{flag, syntax};
use crate::containers::alias;
use crate::model::slots::library_classes;
use crate::prelude::*;
use crate::text::{StrBuilder, Text, Units};

#[repr(C)]
pub struct PatternObject {
    header: Header,
    source: Value,
    flags: u32,
    pub program: Program,
    pub group_names: Dict,
    /// The last replacement that had escapes, and what it was parsed to.
    pub last_template: Field<Option<(Value, Template)>>,
}

heap::layout!(PatternObject, RePattern);

pub type Pattern = Gc<PatternObject>;

/// A text, and the part of it to look in.
#[derive(Clone, Copy)]
pub struct Subject {
    pub value: Value,
    pub start: usize,
    pub end: usize,
}

impl Subject {
    /// A `bytearray` may have shrunk.
    #[inline(always)]
    fn units(self) -> Units<'static> {
        let units = self.value.to::<Text>().units;
        units.slice(..self.end.min(units.len()))
    }
}

/// Where the next match of a series may start.
#[derive(Clone, Copy)]
struct Progress(usize, Mode);

impl Pattern {
    pub fn new(source: Value, flags: u32) -> Outcome<Pattern> {
        let tree = syntax::parse(source.to(), flags)?;
        let (header, flags, group_names) = (PatternObject::HEADER, tree.flags, tree.group_names);
        let (program, last_template) = (program::compile(tree), Field::new(None));
        Ok(Gc::allocate(PatternObject {
            header,
            source,
            flags,
            program,
            group_names,
            last_template,
        }))
    }

    pub fn is_str(self) -> bool {
        self.source.to::<Text>().is_str()
    }

    #[inline]
    fn subject(self, value: Value, [start, end]: [Option<Value>; 2]) -> Outcome<Subject> {
        let length = match value.cast::<Text>() {
            Some(text) if text.is_str() == self.is_str() => text.len(),
            other => return self.other_subject(value, other, [start, end]),
        };
        let clamp =
            |bound: Value| Ok(protocol::to_isize(bound)?.clamp(0, length as isize) as usize);
        Ok(Subject {
            value,
            start: start.map_or(Ok(0), clamp)?,
            end: end.map_or(Ok(length), clamp)?,
        })
    }

    /// A view or an array is searched as a copy of its bytes.
    #[cold]
    fn other_subject(
        self,
        value: Value,
        text: Option<Text>,
        bounds: [Option<Value>; 2],
    ) -> Outcome<Subject> {
        match crate::buffers::bytes(value).filter(|_| text.is_none()) {
            Some(bytes) => self.subject(crate::text::Bytes::new(bytes).into(), bounds),
            None => Err(wrong_subject(value, text)),
        }
    }

    #[inline]
    fn subject_argument(self, arguments: Arguments<'_>) -> Outcome<Subject> {
        let ([value], bounds) = arguments.bind(&["string", "pos", "endpos"])?;
        self.subject(value, bounds)
    }

    #[inline]
    fn find(self, subject: Subject, start: usize, mode: Mode) -> Option<Match> {
        self.program.find(subject.units(), start, mode, |last, spans| {
            Match::new(self, subject, last, spans)
        })
    }

    #[inline]
    fn find_once(self, arguments: Arguments<'_>, mode: Mode) -> Outcome<Option<Match>> {
        let subject = self.subject_argument(arguments)?;
        Ok(self.find(subject, subject.start, mode))
    }

    /// Finds the next match of a series. `take` must not run Python code.
    #[inline]
    fn advance<R>(
        self,
        units: Units<'_>,
        progress: &mut Progress,
        take: impl FnOnce(usize, &[[usize; 2]]) -> R,
    ) -> Option<R> {
        self.program.find(units, progress.0, progress.1, |last, spans| {
            let [start, end] = spans[0];
            *progress = Progress(end, if start == end { Mode::SearchOnward } else { Mode::Search });
            take(last, spans)
        })
    }

    fn find_all(self, subject: Subject) -> List {
        let (text, units, found) = (subject.value.to::<Text>(), subject.units(), List::new());
        let (mut progress, empty) =
            (Progress(subject.start, Mode::Search), text.kind.frozen().make(Units::Ascii(&[])));
        let item = |_, spans: &[[usize; 2]]| match spans {
            [span] | [_, span] => Ok(capture(text, *span).unwrap_or(empty)),
            _ => Tuple::build(spans.len() - 1, |index| {
                Ok(capture(text, spans[index + 1]).unwrap_or(empty))
            })
            .map(Value::from),
        };
        while let Some(Ok(item)) = self.advance(units, &mut progress, item) {
            found.push(item);
        }
        found
    }

    fn split(self, subject: Subject, most: isize) -> List {
        let (text, pieces) = (subject.value.to::<Text>(), List::new());
        let (mut progress, mut left) = (Progress(0, Mode::Search), limit(most));
        loop {
            let start = progress.0;
            let cut = |_, spans: &[[usize; 2]]| {
                pieces.push(capture(text, [start, spans[0][0]]).into());
                spans[1..].iter().for_each(|&span| pieces.push(capture(text, span).into()));
            };
            if left == 0 || self.advance(text.units, &mut progress, cut).is_none() {
                pieces.push(capture(text, [start, text.len()]).into());
                return pieces;
            }
            left -= 1;
        }
    }

    /// Gives the new text and the number of replacements.
    fn substitute(self, arguments: Arguments<'_>) -> Outcome<(Value, usize)> {
        let ([replacement, value], [most]) = arguments.bind(&["repl", "string", "count"])?;
        let most = limit(most.map_or(Ok(0), protocol::to_isize)?);
        let is_function =
            replacement.cast::<Text>().is_none() && protocol::is_callable(replacement);
        let template = (!is_function).then(|| Template::of(self, replacement)).transpose()?;
        let (subject, mut out) = (self.subject(value, [None; 2])?, StrBuilder::new());
        let (text, mut progress, mut count) = (value.to::<Text>(), Progress(0, Mode::Search), 0);
        while count < most {
            let copied = progress.0;
            let found = self.advance(text.units, &mut progress, |last, spans| {
                out.push_units(text.units.slice(copied..spans[0][0]));
                let Some(template) = template else {
                    return Some(Match::new(self, subject, last, spans));
                };
                template.write(&mut out, text.units, spans);
                None
            });
            let Some(found) = found else { break };
            if let Some(piece) = found.map(|found| protocol::call(replacement, &[found.into()])) {
                let piece = piece?.unless_none().map(|piece| self.piece(piece, 2 * count));
                out.push_units(piece.unwrap_or(Ok(Units::Ascii(&[])))?);
            }
            count += 1;
        }
        if count == 0 {
            return Ok((capture(text, [0, text.len()]).into(), 0));
        }
        // A template of the wrong kind is an error only once something has matched.
        template.map(|_| self.piece(replacement, 0)).transpose()?;
        out.push_units(text.units.slice(progress.0..));
        Ok((text.kind.frozen().make(out.units()), count))
    }

    /// Checks that a replacement is of the pattern's kind.
    pub fn piece(self, value: Value, index: usize) -> Outcome<Units<'static>> {
        let text = value.cast::<Text>().filter(|text| text.is_str() == self.is_str());
        text.map(|text| text.units).ok_or_else(|| {
            let expected = if self.is_str() { "str instance" } else { "a bytes-like object" };
            raised!(
                TypeError,
                "sequence item {index}: expected {expected}, {} found",
                value.type_name()
            )
        })
    }
}

/// A count of 0 sets no limit.
fn limit(count: isize) -> usize {
    if count == 0 { usize::MAX } else { count.max(0) as usize }
}

#[cold]
fn wrong_subject(value: Value, text: Option<Text>) -> Raised {
    match text.map(Text::is_str) {
        Some(true) => raised!(TypeError, "cannot use a bytes pattern on a string-like object"),
        Some(false) => raised!(TypeError, "cannot use a string pattern on a bytes-like object"),
        None => {
            raised!(TypeError, "expected string or bytes-like object, got '{}'", value.type_name())
        }
    }
}

fn repr(this: Pattern) -> Outcome<Str> {
    const NAMES: [&str; 8] =
        ["IGNORECASE", "LOCALE", "MULTILINE", "DOTALL", "UNICODE", "VERBOSE", "DEBUG", "ASCII"];
    let (mut flags, mut shown) = (this.flags & !flag::UNICODE, Vec::new());
    for (bit, name) in (1..).zip(NAMES) {
        shown.extend((flags >> bit & 1 != 0).then(|| format!("re.{name}")));
        flags &= !(1 << bit);
    }
    shown.extend((flags != 0).then(|| format!("{flags:#x}")));
    let (source, comma) = (protocol::repr(this.source)?, if shown.is_empty() { "" } else { ", " });
    let source = source.substring(0..source.len().min(200));
    Ok(Str::new(&format!("re.compile({source}{comma}{})", shown.join("|"))))
}

#[repr(C)]
struct ScannerObject {
    header: Header,
    pattern: Pattern,
    subject: Subject,
    /// Nothing once there are no more matches.
    progress: Cell<Option<Progress>>,
}

heap::layout!(ScannerObject, ReScanner);

type Scanner = Gc<ScannerObject>;

impl Scanner {
    fn new(pattern: Pattern, subject: Subject) -> Scanner {
        let progress = Cell::new(Some(Progress(subject.start, Mode::Search)));
        Gc::allocate(ScannerObject { header: ScannerObject::HEADER, pattern, subject, progress })
    }

    /// `scans` lets the match start later than where the last one ended.
    fn next(self, scans: bool) -> Option<Match> {
        let (mut progress, ScannerObject { pattern, subject, .. }) =
            (self.progress.take()?, &*self);
        let start = progress.0;
        let make = |last, spans: &[[usize; 2]]| Match::new(*pattern, *subject, last, spans);
        let found = pattern.advance(subject.units(), &mut progress, make);
        let found = found.filter(|found| scans || found.spans()[0][0] == start)?;
        self.progress.set(Some(progress));
        Some(found)
    }
}

library_classes! {
    "re.Pattern": RePattern => Slots {
        repr: Some(|this| repr(this.to())),
        hash: Some(|this| Ok(protocol::hash(this.to::<Pattern>().source)? ^ i64::from(this.to::<Pattern>().flags))),
        compare: Some(|operator, this, other| {
            let this = this.to::<Pattern>();
            protocol::equality(operator, other.exact::<Pattern>(), |other| {
                Ok(this.flags == other.flags && protocol::equal(this.source, other.source)?)
            })
        }),
        ..Slots::NONE
    };
    "_re.Scanner": ReScanner => Slots {
        next: Some(|this| Ok(this.to::<Scanner>().next(true).map(Value::from))),
        ..Slots::NONE
    };
}

natives! { "re.Pattern":
    fn match(this: Pattern, arguments) { this.find_once(arguments, Mode::Prefix) }
    fn fullmatch(this: Pattern, arguments) { this.find_once(arguments, Mode::Whole) }
    fn search(this: Pattern, arguments) { this.find_once(arguments, Mode::Search) }
    fn findall(this: Pattern, arguments) { Ok(this.find_all(this.subject_argument(arguments)?)) }
    fn finditer(this: Pattern, arguments) { Ok(Scanner::new(this, this.subject_argument(arguments)?)) }
    fn scanner(this: Pattern, arguments) { Ok(Scanner::new(this, this.subject_argument(arguments)?)) }
    fn sub(this: Pattern, arguments) { Ok(this.substitute(arguments)?.0) }
    fn pattern(this: Pattern, _) { Ok(this.source) }
    fn flags(this: Pattern, _) { Ok(this.flags) }
    fn groups(this: Pattern, _) { Ok(this.program.groups - 1) }
    fn groupindex(this: Pattern, _) { Ok(crate::model::proxy::new(this.group_names)) }
    fn __class_getitem__(class: Value, arguments) { Ok(alias::new(class, arguments.one()?)) }
    fn __copy__(this: Pattern, _) { Ok(this) }
    fn __deepcopy__(this: Pattern, _) { Ok(this) }

    fn subn(this: Pattern, arguments) {
        let (text, count) = this.substitute(arguments)?;
        Ok(Tuple::new(&[text, count.into()]))
    }

    fn split(this: Pattern, arguments) {
        let ([value], [most]) = arguments.bind(&["string", "maxsplit"])?;
        let most = most.map_or(Ok(0), protocol::to_isize)?;
        Ok(this.split(this.subject(value, [None; 2])?, most))
    }
}

natives! { "_re.Scanner":
    fn match(this: Scanner, arguments) { arguments.none().map(|()| this.next(false)) }
    fn search(this: Scanner, arguments) { arguments.none().map(|()| this.next(true)) }
}
