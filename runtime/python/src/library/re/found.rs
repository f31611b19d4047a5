//! `re.Match`.

use super::machine::UNSET;
use super::pattern::{Pattern, Subject};
use super::template::Template;
use crate::containers::alias;
use crate::model::slots::library_classes;
use crate::numbers::Int;
use crate::prelude::*;
use crate::text::{Kind, StrBuilder, Text};

/// The start and end of each group follow it.
#[repr(C)]
pub struct MatchObject {
    header: Header,
    pattern: Pattern,
    subject: Subject,
    last_group: usize,
    spans: &'static [[usize; 2]],
}

heap::layout!(MatchObject, ReMatch);

pub type Match = Gc<MatchObject>;

/// What a group captured, if it took part.
#[inline]
pub fn capture(text: Text, [start, end]: [usize; 2]) -> Option<Value> {
    if start > end || end == UNSET {
        return None;
    }
    Some(match text.kind {
        // It may have shrunk since.
        Kind::ByteArray => {
            Kind::Bytes.make(text.units.slice(start.min(text.len())..end.min(text.len())))
        }
        _ => text.piece(start..end),
    })
}

impl Match {
    #[inline]
    pub fn new(
        pattern: Pattern,
        subject: Subject,
        last_group: usize,
        spans: &[[usize; 2]],
    ) -> Match {
        let header = MatchObject::HEADER;
        Gc::allocate_with_items(spans, |spans| MatchObject {
            header,
            pattern,
            subject,
            last_group,
            spans,
        })
    }

    #[inline(always)]
    pub fn spans<'a>(self) -> &'a [[usize; 2]] {
        self.spans
    }

    /// The span of the group with this number or name.
    #[inline]
    fn span_of(self, group: Value) -> Outcome<[usize; 2]> {
        let number = match (group.as_small_int(), group.cast::<Str>()) {
            (Some(number), _) => Some(number),
            (_, Some(name)) => {
                self.pattern.group_names.get_name(name).and_then(Value::as_small_int)
            }
            _ => protocol::try_index(group)?.and_then(|number| number.to::<Int>().as_small()),
        };
        let span = number.and_then(|number| self.spans().get(number as usize));
        span.copied().ok_or_else(|| raised!(IndexError, "no such group"))
    }

    #[inline]
    fn group(self, group: Value) -> Outcome<Option<Value>> {
        Ok(capture(self.subject.value.to(), self.span_of(group)?))
    }

    /// The bounds of the optional argument's group, which are -1 if it took no part.
    #[inline]
    fn bounds(self, arguments: Arguments<'_>) -> Outcome<[Value; 2]> {
        let ([], [group]) = arguments.unpack()?;
        Ok(show_span(group.map_or(Ok(self.spans()[0]), |group| self.span_of(group))?))
    }

    fn last_group(self) -> Option<usize> {
        Some(self.last_group).filter(|&group| group != UNSET)
    }
}

fn show_span(span: [usize; 2]) -> [Value; 2] {
    if span.contains(&UNSET) { [(-1).into(); 2] } else { span.map(Value::from) }
}

library_classes! {
    "re.Match": ReMatch => Slots {
        repr: Some(|this| {
            let this = this.to::<Match>();
            let ([start, end], text) = (this.spans()[0], protocol::repr(this.group(0.into())?.into())?);
            let text = text.substring(0..text.len().min(50));
            Ok(Str::new(&format!("<re.Match object; span=({start}, {end}), match={text}>")))
        }),
        get_item: Some(|this, group| this.to::<Match>().group(group).map(Value::from)),
        ..Slots::NONE
    };
}

natives! { "re.Match":
    fn start(this: Match, arguments) { Ok(this.bounds(arguments)?[0]) }
    fn end(this: Match, arguments) { Ok(this.bounds(arguments)?[1]) }
    fn span(this: Match, arguments) { Ok(Tuple::new(&this.bounds(arguments)?)) }
    fn string(this: Match, _) { Ok(this.subject.value) }
    fn re(this: Match, _) { Ok(this.pattern) }
    fn pos(this: Match, _) { Ok(this.subject.start) }
    fn endpos(this: Match, _) { Ok(this.subject.end) }
    fn lastindex(this: Match, _) { Ok(this.last_group()) }
    fn __class_getitem__(class: Value, arguments) { Ok(alias::new(class, arguments.one()?)) }
    fn __copy__(this: Match, _) { Ok(this) }
    fn __deepcopy__(this: Match, _) { Ok(this) }

    fn lastgroup(this: Match, _) {
        let last = Value::from(this.last_group());
        Ok(this.pattern.group_names.entries().find(|&(_, group)| group == last).map(|(name, _)| name))
    }

    fn regs(this: Match, _) {
        Tuple::build(this.spans().len(), |group| Ok(Tuple::new(&show_span(this.spans()[group])).into()))
    }

    fn group(this: Match, arguments) {
        match arguments.variadic()? {
            [] => Ok(capture(this.subject.value.to(), this.spans()[0]).into()),
            [group] => this.group(*group).map(Value::from),
            groups => Tuple::build(groups.len(), |index| this.group(groups[index]).map(Value::from)).map(Value::from),
        }
    }

    fn groups(this: Match, arguments) {
        let ([], [default]) = arguments.bind(&["default"])?;
        let (text, spans) = (this.subject.value.to(), &this.spans()[1..]);
        Tuple::build(spans.len(), |index| Ok(capture(text, spans[index]).or(default).into()))
    }

    fn groupdict(this: Match, arguments) {
        let ([], [default]) = arguments.bind(&["default"])?;
        let groups = Dict::with_capacity(this.pattern.group_names.len());
        for (name, group) in this.pattern.group_names.entries() {
            groups.set(name, this.group(group)?.or(default).into())?;
        }
        Ok(groups)
    }

    fn expand(this: Match, arguments) {
        let ([template], []) = arguments.bind(&["template"])?;
        let (source, mut out) = (template, StrBuilder::new());
        let template = Template::of(this.pattern, source)?;
        this.pattern.piece(source, 0)?;
        let text = this.subject.value.to::<Text>();
        template.write(&mut out, text.units, this.spans());
        Ok(text.kind.frozen().make(out.units()))
    }
}
