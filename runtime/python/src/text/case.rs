//! The methods of strings and bytes that change case or test the classes of characters.

use davit_python_abi::text::Width;

use super::unicode::{
    self, ALPHA, CASE_IGNORABLE, CASED, DECIMAL, DIGIT, LOWER, Mapped, Memo, NUMERIC, TITLE, UPPER,
};
use super::{StrBuilder, Text, Units, shared_methods};
use crate::prelude::*;

shared_methods! {
    lower => |this, arguments| change(this, arguments, |_| Case::Lower),
    upper => |this, arguments| change(this, arguments, |_| Case::Upper),
    capitalize => |this, arguments| {
        change(this, arguments, |at| if at.index == 0 { Case::Title } else { Case::Lower })
    },
    title => |this, arguments| {
        change(this, arguments, |at| if at.follows_cased { Case::Lower } else { Case::Title })
    },
    swapcase => |this, arguments| {
        change(this, arguments, |at| match at.flags & (LOWER | UPPER) {
            0 => Case::Same,
            LOWER => Case::Upper,
            _ => Case::Lower,
        })
    },
    isalpha => |this, arguments| is_made_of(this, arguments, ALPHA),
    isalnum => |this, arguments| is_made_of(this, arguments, ALPHA | NUMERIC),
    isdigit => |this, arguments| is_made_of(this, arguments, DIGIT),
    islower => |this, arguments| has_only_case(this, arguments, LOWER),
    isupper => |this, arguments| has_only_case(this, arguments, UPPER),
    istitle => is_title,
    isspace => |this: Text, arguments: Arguments<'_>| {
        arguments.none().map(|()| !this.is_empty() && this.units.all(|code| this.is_space(code)))
    },
    isascii => |this: Text, arguments: Arguments<'_>| {
        arguments.none()?;
        Ok(matches!(this.units, Units::Ascii(_)) || (!this.is_str() && this.units.as_bytes().is_ascii()))
    },
}

natives! { "str":
    fn casefold(this: Str, arguments) { change(this.into(), arguments, |_| Case::Folded) }
    fn isdecimal(this: Str, arguments) { is_made_of(this.into(), arguments, DECIMAL) }
    fn isnumeric(this: Str, arguments) { is_made_of(this.into(), arguments, NUMERIC) }
    fn isidentifier(this: Str, arguments) { arguments.none().map(|()| this.is_identifier()) }

    fn isprintable(this: Str, arguments) {
        arguments.none()?;
        Ok(this.units().all(|code| unicode::is(unicode::PRINTABLE, code)))
    }
}

impl Str {
    pub fn is_identifier(self) -> bool {
        let units = self.units();
        units.get(0).is_some_and(|first| unicode::is(unicode::IDENTIFIER_START, first))
            && units.all(|code| unicode::is(unicode::IDENTIFIER_CONTINUE, code))
    }
}

#[derive(Clone, Copy)]
enum Case {
    Same,
    Lower,
    Upper,
    Title,
    Folded,
}

impl Case {
    #[inline(always)]
    fn of_ascii(self, byte: u8) -> u8 {
        match self {
            Case::Same => byte,
            Case::Lower | Case::Folded => byte.to_ascii_lowercase(),
            Case::Upper | Case::Title => byte.to_ascii_uppercase(),
        }
    }
}

/// What decides the case that a character takes.
struct Place {
    index: usize,
    flags: u16,
    follows_cased: bool,
}

#[inline(always)]
fn change(this: Text, arguments: Arguments<'_>, choose: impl Fn(Place) -> Case) -> Outcome {
    arguments.none()?;
    let mut follows_cased = false;
    let mut case_at = |index, flags: u16| {
        let follows_cased = std::mem::replace(&mut follows_cased, flags & CASED != 0);
        choose(Place { index, flags, follows_cased })
    };
    let mut change_ascii = |out: &mut [u8]| {
        for (index, (out, &byte)) in out.iter_mut().zip(this.units.as_bytes()).enumerate() {
            let flags = LOWER * u16::from(byte.is_ascii_lowercase())
                + UPPER * u16::from(byte.is_ascii_uppercase());
            *out = case_at(index, flags).of_ascii(byte);
        }
    };
    match this.units {
        Units::Ascii([]) => Ok(Str::EMPTY.into()),
        Units::Ascii([_]) => {
            let mut byte = [0];
            change_ascii(&mut byte);
            Ok(Str::character(byte[0].into()).into())
        }
        Units::Ascii(bytes) => Ok(Str::fill(bytes.len(), Width::Ascii, change_ascii).into()),
        _ if !this.is_str() => this.kind.try_fill_bytes(this.len(), change_ascii),
        units => {
            let mut out = StrBuilder::new();
            let codes = out.widen();
            codes.reserve(units.len());
            for (index, code) in units.iter().enumerate() {
                let case = case_at(index, unicode::flags(code));
                match MEMOS[case as usize].get(code, || changed_anywhere(code, case)) {
                    0 => push_changed(codes, units, index, case),
                    changed => codes.push(changed.into()),
                }
            }
            Ok(out.finish().into())
        }
    }
}

/// One for each case.
static MEMOS: [Memo; 5] = [const { Memo::new() }; 5];

#[inline(never)]
fn changed(code: u32, case: Case) -> Mapped {
    match case {
        Case::Same => Mapped::One(code),
        Case::Lower => unicode::to_lower(code),
        Case::Upper => unicode::to_upper(code),
        Case::Title => unicode::to_title(code),
        Case::Folded => unicode::to_folded(code),
    }
}

/// The one character of the first plane that this becomes wherever it stands, or else 0.
#[cold]
fn changed_anywhere(code: u32, case: Case) -> u16 {
    match changed(code, case) {
        Mapped::One(changed) if code != 'Σ'.into() => changed.try_into().unwrap_or(0),
        _ => 0,
    }
}

fn push_changed(out: &mut Vec<u32>, units: Units<'_>, index: usize, case: Case) {
    let mapped = match (units.at(index), case) {
        (code, Case::Lower) if code == 'Σ'.into() && ends_word(units, index) => {
            Mapped::One('ς'.into())
        }
        (code, _) => changed(code, case),
    };
    match mapped {
        Mapped::One(code) => out.push(code),
        Mapped::Many(codes) => {
            out.extend(codes.iter().filter(|&&code| code != 0).map(|&code| u32::from(code)))
        }
    }
}

/// Unicode's condition for a final sigma.
fn ends_word(units: Units<'_>, index: usize) -> bool {
    let counts = |&code: &u32| !unicode::is(CASE_IGNORABLE, code);
    let is_cased = |code: Option<u32>| code.is_some_and(|code| unicode::is(CASED, code));
    is_cased(units.slice(..index).iter().rfind(counts))
        && !is_cased(units.slice(index + 1..).iter().find(counts))
}

#[inline(always)]
fn is_made_of(this: Text, arguments: Arguments<'_>, classes: u16) -> Outcome<bool> {
    arguments.none()?;
    Ok(!this.is_empty() && this.units.all(|code| this.flags(code) & classes != 0))
}

#[inline]
fn has_only_case(this: Text, arguments: Arguments<'_>, case: u16) -> Outcome<bool> {
    arguments.none()?;
    Ok(this.units.all(|code| this.flags(code) & CASED & !case == 0)
        && !this.units.all(|code| this.flags(code) & case == 0))
}

fn is_title(this: Text, arguments: Arguments<'_>) -> Outcome<bool> {
    arguments.none()?;
    let (mut follows_cased, mut any_cased) = (false, false);
    for flags in this.units.iter().map(|code| this.flags(code)) {
        if flags & if follows_cased { UPPER | TITLE } else { LOWER } != 0 {
            return Ok(false);
        }
        follows_cased = flags & CASED != 0;
        any_cased |= follows_cased;
    }
    Ok(any_cased)
}
