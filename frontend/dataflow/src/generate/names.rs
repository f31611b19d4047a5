//! The names that C has for a program's things.

use crate::clocked::{Dialect, Implementation, Node, Program};

/// Those that can be names in Heptagon or Lustre, with the macros of the headers that ours include.
const KEYWORDS: &str = "asm auto bool break case char const continue default do double else enum \
    extern false float for goto if inline int long register restrict return short signed sizeof \
    static struct switch true typedef typeof union unsigned void volatile while";

pub fn identifier(name: &str) -> String {
    let is_keyword = KEYWORDS.split(' ').any(|keyword| keyword == name);
    if is_keyword { format!("{name}_") } else { spelled(name) }
}

/// As heptc spells a prime or an operator.
fn spelled(name: &str) -> String {
    let spell = |character: char| match character {
        'a'..='z' | 'A'..='Z' | '0'..='9' | '_' => character.to_string(),
        '\'' => "_prime".to_owned(),
        _ => format!("lex{}_", u32::from(character)),
    };
    name.chars().map(spell).collect()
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
        Implementation::Prototype => node.name.clone(),
        _ => member(program, node, "step"),
    }
}
