//! The arguments of a call to a native, and their parsing with CPython's messages.

use crate::prelude::*;

#[derive(Clone, Copy)]
pub struct Arguments<'a> {
    /// `OWNER.NAME` or `NAME`, for messages.
    callee: &'static &'static str,
    /// The positional arguments, then one for each of `names`.
    values: &'a [Value],
    names: Option<Tuple>,
}

impl<'a> Arguments<'a> {
    /// The last of `values` are the keyword arguments that `names` names.
    #[inline(always)]
    pub fn new(values: &'a [Value], names: Option<Tuple>) -> Self {
        Arguments { callee: &"function", values, names }
    }

    /// Sets the name that messages give: `arguments.named(&"range")`. A native has its own, and
    /// the slots `new` and `init` have their class's.
    #[inline(always)]
    pub fn named(self, callee: &'static &'static str) -> Self {
        Arguments { callee, ..self }
    }

    /// The positional arguments and then the keyword ones.
    #[inline(always)]
    pub fn values(self) -> &'a [Value] {
        self.values
    }

    #[inline(always)]
    pub fn names(self) -> Option<Tuple> {
        self.names
    }

    #[inline(always)]
    fn keyword_count(self) -> usize {
        self.names.map_or(0, |names| names.as_slice().len())
    }

    #[inline(always)]
    pub fn has_keywords(self) -> bool {
        self.keyword_count() != 0
    }

    /// The positional arguments, whatever keywords there are.
    #[inline(always)]
    pub fn positional(self) -> &'a [Value] {
        &self.values[..self.values.len() - self.keyword_count()]
    }

    pub fn keywords(self) -> impl Iterator<Item = (Str, Value)> + 'a {
        let names = self.names.map_or(&[][..], |names| names.as_slice());
        let values = &self.values[self.values.len() - names.len()..];
        names.iter().zip(values).map(|(name, value)| (name.to(), *value))
    }

    /// Splits off the first argument.
    #[inline(always)]
    pub fn receiver<T: Cast>(self) -> Outcome<(T, Self)> {
        match self.positional().first().and_then(|first| first.cast()) {
            Some(receiver) => Ok((receiver, Arguments { values: &self.values[1..], ..self })),
            None => Err(wrong_receiver(self.callee, self.positional().first().copied())),
        }
    }

    /// Accepts any number of positional arguments, and no keywords.
    #[inline(always)]
    pub fn variadic(self) -> Outcome<&'a [Value]> {
        if self.has_keywords() { Err(no_keywords(self.callee)) } else { Ok(self.values) }
    }

    /// Accepts no arguments.
    #[inline(always)]
    pub fn none(self) -> Outcome<()> {
        match self.variadic()? {
            [] => Ok(()),
            values => Err(wrong_count(self.callee, "no arguments", values.len())),
        }
    }

    /// Accepts exactly one positional argument.
    #[inline(always)]
    pub fn one(self) -> Outcome {
        match self.variadic()? {
            [only] => Ok(*only),
            values => Err(wrong_count(self.callee, "exactly one argument", values.len())),
        }
    }

    /// Accepts required and optional positional arguments:
    /// `let ([key], [default]) = arguments.unpack()?`.
    #[inline(always)]
    pub fn unpack<const REQUIRED: usize, const OPTIONAL: usize>(
        self,
    ) -> Outcome<([Value; REQUIRED], [Option<Value>; OPTIONAL])> {
        let values = self.variadic()?;
        if values.len() < REQUIRED || values.len() > REQUIRED + OPTIONAL {
            return Err(out_of_range(self.callee, REQUIRED, REQUIRED + OPTIONAL, values.len()));
        }
        let optional = std::array::from_fn(|index| values.get(REQUIRED + index).copied());
        Ok((std::array::from_fn(|index| values[index]), optional))
    }

    /// Binds to a signature written as in Python, with `"/"` and `"*"` as markers:
    /// `let ([items], [key, reverse]) = arguments.bind(&["iterable", "/", "*", "key", "reverse"])?`.
    #[inline(always)]
    pub fn bind<const REQUIRED: usize, const OPTIONAL: usize>(
        self,
        signature: &'static [&'static str],
    ) -> Outcome<([Value; REQUIRED], [Option<Value>; OPTIONAL])> {
        let positional = parameters(signature).take_while(|(_, marker)| *marker != "*").count();
        if self.names.is_none() && (REQUIRED..=positional).contains(&self.values.len()) {
            return self.unpack();
        }
        let (mut required, mut optional) = ([None; REQUIRED], [None; OPTIONAL]);
        self.bind_slowly(signature, positional, &mut required, &mut optional)?;
        Ok((required.map(Value::from), optional))
    }

    /// Accepts any positional arguments, and the keywords in `names`:
    /// `let [sep, end] = arguments.options(&["sep", "end"])?`.
    #[inline(always)]
    pub fn options<const COUNT: usize>(
        self,
        names: &'static [&'static str; COUNT],
    ) -> Outcome<[Option<Value>; COUNT]> {
        let mut options = [None; COUNT];
        if self.has_keywords() {
            let keywords = Arguments { values: &self.values[self.positional().len()..], ..self };
            keywords.bind_slowly(names, 0, &mut [], &mut options)?;
        }
        Ok(options)
    }

    /// Gives nothing if the call is wrong.
    fn try_bind(
        self,
        signature: &'static [&'static str],
        required: &mut [Option<Value>],
        optional: &mut [Option<Value>],
    ) -> Option<()> {
        let mut place = |index: usize, value| match index.checked_sub(required.len()) {
            Some(index) => optional[index].replace(value),
            None => required[index].replace(value),
        };
        self.positional().iter().enumerate().for_each(|(index, value)| _ = place(index, *value));
        let named_from = signature.iter().position(|name| *name == "/").unwrap_or(0);
        for (keyword, value) in self.keywords() {
            let keyword = keyword.as_ascii()?;
            let index = parameters(signature).position(|(name, _)| name == keyword)?;
            if index < named_from || place(index, value).is_some() {
                return None;
            }
        }
        required.iter().all(Option::is_some).then_some(())
    }

    fn bind_slowly(
        self,
        signature: &'static [&'static str],
        most: usize,
        required: &mut [Option<Value>],
        optional: &mut [Option<Value>],
    ) -> Outcome<()> {
        if self.positional().len() <= most && self.try_bind(signature, required, optional).is_some()
        {
            return Ok(());
        }
        let callee = short_name(self.callee);
        let (given, total) = (self.positional(), required.len() + optional.len());
        if given.len() > most {
            let count = given.len();
            let bound = if required.len() >= most { "exactly" } else { "at most" };
            let (s, kind) = (plural(most), if count > total { "" } else { "positional " });
            return match most {
                _ if count > total => raise!(
                    TypeError,
                    "{callee}() takes at most {total} argument{} ({count} given)",
                    plural(total)
                ),
                0 => raise!(TypeError, "{callee}() takes no positional arguments"),
                _ => raise!(
                    TypeError,
                    "{callee}() takes {bound} {most} {kind}argument{s} ({count} given)"
                ),
            };
        }
        let positional_only = signature.iter().position(|name| *name == "/").unwrap_or(0);
        let least = positional_only.min(required.len());
        if given.len() < least {
            let bound = if least < most { "at least" } else { "exactly" };
            let (s, count) = (plural(least), given.len());
            return raise!(
                TypeError,
                "{callee}() takes {bound} {least} positional argument{s} ({count} given)"
            );
        }
        for (index, (name, _)) in parameters(signature).enumerate() {
            let is_named = index >= positional_only && self.keywords().any(|(it, _)| it.is(name));
            let position = index + 1;
            if is_named && index < given.len() {
                return raise!(
                    TypeError,
                    "argument for {callee}() given by name ('{name}') and position ({position})"
                );
            } else if !is_named && (given.len()..required.len()).contains(&index) {
                return raise!(
                    TypeError,
                    "{callee}() missing required argument '{name}' (pos {position})"
                );
            }
        }
        let known = |keyword: Str| {
            parameters(signature).skip(positional_only).any(|(name, _)| keyword.is(name))
        };
        match self.keywords().find(|(keyword, _)| !known(*keyword)) {
            Some((name, _)) => {
                raise!(TypeError, "{callee}() got an unexpected keyword argument '{name}'")
            }
            None => raise!(TypeError, "{callee}() got multiple values for a keyword argument"),
        }
    }
}

/// Each parameter's name, with the marker that came last before it.
#[inline(always)]
fn parameters(
    signature: &'static [&'static str],
) -> impl Iterator<Item = (&'static str, &'static str)> {
    let mut marker = "";
    signature.iter().filter_map(move |&name| {
        if matches!(name, "/" | "*") {
            marker = name;
            return None;
        }
        Some((name, marker))
    })
}

pub fn plural(count: usize) -> &'static str {
    if count == 1 { "" } else { "s" }
}

fn short_name(callee: &'static str) -> &'static str {
    callee.rsplit('.').next().unwrap_or(callee)
}

fn full_name(callee: &'static str) -> &'static str {
    callee.strip_prefix("builtins.").unwrap_or(callee)
}

#[cold]
fn no_keywords(callee: &'static &'static str) -> Raised {
    raised!(TypeError, "{}() takes no keyword arguments", full_name(callee))
}

#[cold]
fn wrong_count(callee: &'static &'static str, expected: &str, given: usize) -> Raised {
    raised!(TypeError, "{}() takes {expected} ({given} given)", full_name(callee))
}

#[cold]
fn out_of_range(callee: &'static &'static str, least: usize, most: usize, given: usize) -> Raised {
    let (bound, limit) = match given < least {
        _ if least == most => ("", least),
        true => ("at least ", least),
        false => ("at most ", most),
    };
    let (callee, s) = (short_name(callee), plural(limit));
    raised!(TypeError, "{callee} expected {bound}{limit} argument{s}, got {given}")
}

#[cold]
fn wrong_receiver(callee: &'static &'static str, receiver: Option<Value>) -> Raised {
    let (owner, name) = callee.rsplit_once('.').unwrap_or((callee, callee));
    match receiver {
        Some(receiver) => raised!(
            TypeError,
            "descriptor '{name}' for '{owner}' objects doesn't apply to a '{}' object",
            receiver.type_name()
        ),
        None => raised!(TypeError, "unbound method {callee}() needs an argument"),
    }
}
