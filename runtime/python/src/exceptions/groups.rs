//! Exception groups, and `except*`.

use super::Exception;
use super::classes::is_exception_class;
use super::statements::exception_matches;
use crate::arguments::plural;
use crate::model::class::Class;
use crate::model::descriptors::Accessor;
use crate::prelude::*;
use crate::stack::descend;

pub const ACCESSORS: &[Accessor] = &[
    Accessor::new("message", |this| Ok(message(Exception::known(this)))),
    Accessor::new("exceptions", |this| Ok(members(Exception::known(this)).into())),
];

#[inline]
pub fn is_group_class(class: Class) -> bool {
    class.order().any(|class| class.id == BuiltinClass::BaseExceptionGroup as u32)
}

fn message(group: Exception) -> Value {
    group.detail(literal!("message")).into()
}

/// Gives nothing for an exception that is not a group.
pub fn members(group: Exception) -> Option<Tuple> {
    group.detail(literal!("exceptions"))?.exact()
}

pub fn describe(group: Exception) -> Outcome<String> {
    let count = members(group).map_or(0, Tuple::len);
    Ok(format!("{} ({count} sub-exception{})", protocol::str(message(group))?, plural(count)))
}

pub fn construct(mut class: Class, arguments: &[Value]) -> Outcome {
    const NAME: &str = "BaseExceptionGroup.__new__()";
    let &[message, sequence] = arguments else {
        return raise!(TypeError, "{NAME} takes exactly 2 arguments ({} given)", arguments.len());
    };
    if message.cast::<Str>().is_none() {
        return raise!(TypeError, "{NAME} argument 1 must be str, not {}", message.type_name());
    } else if Slots::of(sequence).get_item.is_none() || sequence.is_instance(BuiltinClass::Dict) {
        return raise!(TypeError, "second argument (exceptions) must be a sequence");
    }
    let members = Tuple::collect(sequence)?;
    let items = members.as_slice();
    if items.is_empty() {
        return raise!(ValueError, "second argument (exceptions) must be a non-empty sequence");
    } else if let Some(index) = items.iter().position(|item| Exception::of(*item).is_none()) {
        return raise!(
            ValueError,
            "Item {index} of second argument (exceptions) is not an exception"
        );
    }
    let are_ordinary = items.iter().all(|item| item.is_instance(BuiltinClass::Exception));
    match class.as_builtin() {
        Some(_) if are_ordinary => class = Class::builtin(BuiltinClass::ExceptionGroup),
        _ if are_ordinary || !class.is_subclass_of(Class::builtin(BuiltinClass::Exception)) => {}
        Some(_) => return raise!(TypeError, "Cannot nest BaseExceptions in an ExceptionGroup"),
        None => return raise!(TypeError, "Cannot nest BaseExceptions in '{}'", class.name()),
    }
    let group = Exception::new(class, arguments);
    group.set_detail(literal!("message"), message);
    group.set_detail(literal!("exceptions"), members.into());
    Ok(group.into())
}

fn new_group(message: Value, members: Value) -> Outcome {
    construct(Class::builtin(BuiltinClass::BaseExceptionGroup), &[message, members])
}

/// A group like `original` with these members, or `None` if there are none.
fn derive(original: Exception, members: List) -> Outcome {
    if members.is_empty() {
        return Ok(Value::NONE);
    }
    let made = match protocol::call_special(original.into(), literal!("derive"), &[members.into()])?
    {
        Some(made) => made,
        None => new_group(message(original), members.into())?,
    };
    let Some(group) = Exception::of(made).filter(|_| is_group_class(made.class())) else {
        return raise!(TypeError, "derive must return an instance of BaseExceptionGroup");
    };
    group.traceback.set(original.traceback.get());
    group.context.set(original.context.get());
    group.set_cause(original.cause.get());
    if let Some(notes) = protocol::find_attribute(original.into(), literal!("__notes__"))? {
        protocol::set_attribute(made, literal!("__notes__"), List::collect(notes)?.into())?;
    }
    Ok(made)
}

type Test<'a> = &'a dyn Fn(Value) -> Outcome<bool>;

/// The part that passes the test and, if it is wanted, the rest. Either may be `None`.
fn split(exception: Value, test: Test<'_>, wants_rest: bool) -> Outcome<[Value; 2]> {
    if test(exception)? {
        return Ok([exception, Value::NONE]);
    }
    let group = Exception::known(exception);
    let Some(members) = members(group) else { return Ok([Value::NONE, exception]) };
    let _level = descend(" while splitting an exception group")?;
    let (passed, rest) = (List::new(), List::new());
    for &member in members.as_slice() {
        let [one, other] = split(member, test, wants_rest)?;
        one.unless_none().inspect(|it| passed.push(*it));
        other.unless_none().filter(|_| wants_rest).inspect(|it| rest.push(*it));
    }
    Ok([derive(group, passed)?, derive(group, rest)?])
}

fn split_by(group: Value, condition: Value, wants_rest: bool) -> Outcome<[Value; 2]> {
    let options = condition.exact().map_or(std::slice::from_ref(&condition), Tuple::as_slice);
    if options.iter().all(|option| Class::of(*option).is_some_and(is_exception_class)) {
        split(group, &|it| exception_matches(it, condition), wants_rest)
    } else if protocol::is_callable(condition) && Class::of(condition).is_none() {
        split(group, &|it| protocol::truth(protocol::call(condition, &[it])?), wants_rest)
    } else {
        raise!(
            TypeError,
            "expected an exception type, a tuple of exception types, or a callable \
             (other than a class)"
        )
    }
}

fn add_leaves(exception: Value, leaves: &Buffer) -> Outcome<()> {
    let _level = descend(" while reading an exception group")?;
    match members(Exception::known(exception)) {
        Some(members) => members.as_slice().iter().try_for_each(|it| add_leaves(*it, leaves)),
        None => Ok(leaves.push(exception)),
    }
}

routines! {
    fn match_group(exception: Value, classes: Value) -> Outcome<Tuple> {
        let matches = exception_matches(exception, classes)?;
        let options = classes.cast().map_or(std::slice::from_ref(&classes), Tuple::as_slice);
        if options.iter().any(|option| is_group_class(Class::known(*option))) {
            return raise!(
                TypeError,
                "catching ExceptionGroups with except* is not allowed. Use except instead."
            );
        }
        Ok(Tuple::new(&match (is_group_class(exception.class()), matches) {
            (true, _) => split_by(exception, classes, true)?,
            (false, true) => {
                let group = new_group(literal!("").into(), Tuple::new(&[exception]).into())?;
                Exception::known(group).traceback.set(Exception::known(exception).traceback.get());
                [group, Value::NONE]
            }
            (false, false) => [Value::NONE, exception],
        }))
    }

    fn combine_groups(original: Value, raised: List) -> Outcome {
        let mut raised = raised.as_slice().iter().filter_map(|it| it.unless_none());
        if !is_group_class(original.class()) {
            return Ok(raised.next().into());
        }
        // What was raised again unchanged goes back into the shape that it came in.
        let history = |it| {
            let exception = Exception::known(it);
            (exception.traceback.get(), exception.context.get(), exception.cause.get())
        };
        let (results, kept) = (List::new(), Buffer::new());
        for exception in raised {
            match history(exception) == history(original) {
                true => add_leaves(exception, &kept)?,
                false => results.push(exception),
            }
        }
        let [again, _] = split(original, &|it| Ok(kept.as_slice().contains(&it)), false)?;
        again.unless_none().inspect(|again| results.push(*again));
        match results.as_slice() {
            [] => Ok(Value::NONE),
            [only] => Ok(*only),
            _ => new_group(literal!("").into(), results.into()),
        }
    }
}

natives! { "BaseExceptionGroup":
    fn derive(this: Value, arguments) {
        new_group(message(Exception::known(this)), arguments.one()?)
    }

    fn split(this: Value, arguments) {
        Ok(Tuple::new(&split_by(this, arguments.one()?, true)?))
    }

    fn subgroup(this: Value, arguments) {
        Ok(split_by(this, arguments.one()?, false)?[0])
    }
}
