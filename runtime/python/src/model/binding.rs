//! Binds the arguments of a call to a function's parameters.

use super::function::Function;
use crate::arguments::plural;
use crate::prelude::*;

/// Fills every place of `values`, which has one for each of `names`.
#[inline(always)]
pub(super) fn bind(
    function: Function,
    names: &[Value],
    arguments: Arguments<'_>,
    values: &mut [Option<Value>],
) -> Outcome<()> {
    let code = function.code;
    let (positional, named) =
        (code.positional as usize, (code.positional + code.keyword_only) as usize);
    let given = arguments.positional();
    let (taken, surplus) = given.split_at(given.len().min(positional));
    values.iter_mut().zip(taken).for_each(|(place, value)| *place = Some(*value));
    if code.has_star {
        values[named] = Some(Tuple::new(surplus).into());
    }
    let others = code.has_double_star.then(Dict::new);
    if let Some(others) = others {
        values[names.len() - 1] = Some(others.into());
    }
    let first = code.positional_only as usize;
    for (name, value) in arguments.keywords() {
        match (position(&names[first..named], name), others) {
            (Some(index), _) if values[first + index].replace(value).is_none() => {}
            (Some(_), _) => {
                let function = function.qualified_name();
                return raise!(TypeError, "{function}() got multiple values for argument '{name}'");
            }
            (None, Some(others)) => others.set_name(name, value),
            (None, None) => return Err(unexpected(function, &names[..first], arguments, name)),
        }
    }
    let defaults = function.defaults.get().map_or(&[][..], |defaults| defaults.as_slice());
    if !surplus.is_empty() && !code.has_star {
        let keyword_only = values[positional..named].iter().flatten().count();
        return Err(too_many(function, defaults.len(), given.len(), keyword_only));
    }
    for (place, default) in
        values[taken.len()..positional].iter_mut().rev().zip(defaults.iter().rev())
    {
        place.get_or_insert(*default);
    }
    require(function, "positional", &names[..positional], values)?;
    if named > positional {
        let defaults = function.keyword_defaults.get();
        for index in positional..named {
            values[index] = values[index].or_else(|| defaults?.get_name(names[index].to()));
        }
        require(function, "keyword-only", &names[positional..named], &values[positional..])?;
    }
    Ok(())
}

#[inline]
fn position(names: &[Value], name: Str) -> Option<usize> {
    let same = names.iter().position(|candidate| *candidate == name.into());
    same.or_else(|| names.iter().position(|candidate| candidate.to::<Str>().equals(name)))
}

#[inline(always)]
fn require(
    function: Function,
    kind: &str,
    names: &[Value],
    values: &[Option<Value>],
) -> Outcome<()> {
    if values[..names.len()].contains(&None) {
        Err(missing(function, kind, names, values))
    } else {
        Ok(())
    }
}

#[cold]
fn missing(function: Function, kind: &str, names: &[Value], values: &[Option<Value>]) -> Raised {
    let unbound = names.iter().zip(values).filter(|(_, value)| value.is_none());
    let names: Vec<_> = unbound.map(|(name, _)| format!("'{}'", name.to::<Str>())).collect();
    let list = match names.as_slice() {
        [first @ .., last] if first.len() > 1 => format!("{}, and {last}", first.join(", ")),
        few => few.join(" and "),
    };
    let (function, count, s) = (function.qualified_name(), names.len(), plural(names.len()));
    raised!(TypeError, "{function}() missing {count} required {kind} argument{s}: {list}")
}

#[cold]
fn unexpected(
    function: Function,
    positional_only: &[Value],
    arguments: Arguments<'_>,
    name: Str,
) -> Raised {
    let is_given = |name: &Str| arguments.keywords().any(|(keyword, _)| keyword.equals(*name));
    let misused = positional_only.iter().map(|name| name.to::<Str>()).filter(is_given);
    let misused = misused.map(|name| name.to_string()).collect::<Vec<_>>().join(", ");
    let function = function.qualified_name();
    if misused.is_empty() {
        return raised!(TypeError, "{function}() got an unexpected keyword argument '{name}'");
    }
    raised!(
        TypeError,
        "{function}() got some positional-only arguments passed as keyword arguments: '{misused}'"
    )
}

#[cold]
fn too_many(function: Function, defaults: usize, given: usize, keyword_only: usize) -> Raised {
    let most = function.code.positional as usize;
    let takes = match defaults {
        0 => format!("{most} positional argument{}", plural(most)),
        _ => format!("from {} to {most} positional arguments", most.saturating_sub(defaults)),
    };
    let given = match (given, keyword_only) {
        (1, 0) => "1 was".to_owned(),
        (_, 0) => format!("{given} were"),
        _ => format!(
            "{given} positional argument{} (and {keyword_only} keyword-only argument{}) were",
            plural(given),
            plural(keyword_only)
        ),
    };
    raised!(TypeError, "{}() takes {takes} but {given} given", function.qualified_name())
}
