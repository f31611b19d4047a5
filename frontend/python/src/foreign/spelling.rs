//! Python's spelling of another language's values and names.

use davit_frontend::c_names;
use davit_frontend::interface::Literal;
use ruff_python_parser::parse_expression;

pub fn literal(value: &Literal) -> String {
    match value {
        Literal::Bool(truth) => if *truth { "True" } else { "False" }.to_owned(),
        Literal::Int(number) => number.to_string(),
        Literal::Float(number) if number.is_finite() => format!("{number:?}"),
        Literal::Float(number) => format!("__builtins_float__('{number}')"),
        Literal::Constructor(name) => string(name),
        Literal::Record(number, fields) => {
            format!("_davit_type{number}({})", listed(fields.iter().map(literal)))
        }
        Literal::Array(items) => format!("[{}]", listed(items.iter().map(literal))),
        Literal::Repeat(item, count) => {
            format!("[{} for _ in __builtins_range__({count})]", literal(item))
        }
    }
}

pub fn listed(items: impl Iterator<Item = String>) -> String {
    items.map(|item| item + ", ").collect()
}

pub fn string(text: &str) -> String {
    let escaped = text.chars().map(|it| match it {
        ' '..='~' if it != '"' && it != '\\' => it.to_string(),
        _ => format!("\\U{:08x}", u32::from(it)),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// For the things of one scope. A prime is spelt as in C, and a keyword or a repeat gains `_`.
pub fn identifiers<'a>(names: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    let spell = |name: &String| {
        let spelt =
            name.replace('\'', "_prime").replace(|it: char| !it.is_ascii_alphanumeric(), "_");
        // A class would mangle it.
        spelt.strip_prefix("__").map(|rest| format!("_dunder_{rest}")).unwrap_or(spelt)
    };
    let is_keyword = |name: &str| !parse_expression(name).is_ok_and(|it| it.expr().is_name_expr());
    c_names::distinct(names.into_iter().map(spell).collect(), is_keyword)
}
