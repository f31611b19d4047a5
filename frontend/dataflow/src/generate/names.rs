//! The names that C has for a program's things.

use davit_frontend::c_names;

use crate::clocked::{Dialect, Implementation, Node, Program};

/// A Lustre name at file scope.
pub fn identifier(name: &str) -> String {
    if c_names::is_reserved_globally(name) { format!("{name}_") } else { spelled(name) }
}

/// The fields of one structure, or the parameters of one function.
pub fn scope<'a>(
    names: impl Iterator<Item = &'a str>,
    is_taken: impl Fn(&str) -> bool,
) -> Vec<String> {
    let is_taken = |name: &str| c_names::is_reserved(name) || is_taken(name);
    c_names::distinct(names.map(spelled).collect(), is_taken)
}

/// The first of `names` that is also another.
pub fn repeated(mut names: Vec<&str>) -> Option<String> {
    names.sort_unstable();
    names.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| pair[0].to_owned())
}

/// As heptc spells a prime or an operator. A module is named after its file, so it may hold
/// anything, and start with a digit.
pub fn spelled(name: &str) -> String {
    let spell = |character: char| match character {
        'a'..='z' | 'A'..='Z' | '0'..='9' | '_' => character.to_string(),
        '\'' => "_prime".to_owned(),
        _ => format!("lex{}_", u32::from(character)),
    };
    let start = name.starts_with(|first: char| first.is_ascii_digit()).then(|| "_".to_owned());
    start.into_iter().chain(name.chars().map(spell)).collect()
}

/// A type, a constructor or a constant.
pub fn global(program: &Program, module: &str, name: &str) -> String {
    match program.dialect {
        Dialect::Heptagon => spelled(&format!("{module}__{name}")),
        Dialect::Lustre => identifier(name),
    }
}

/// One of a node's functions, types or macros.
pub fn member(program: &Program, node: &Node, suffix: &str) -> String {
    global(program, &node.module, &format!("{}_{suffix}", node.name))
}

pub fn step(program: &Program, node: &Node) -> String {
    match node.implementation {
        Implementation::Prototype if c_names::is_reserved(&node.name) => identifier(&node.name),
        Implementation::Prototype => spelled(&node.name),
        _ => member(program, node, "step"),
    }
}
