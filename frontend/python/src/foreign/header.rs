//! The C header of a program's exports.

use davit_frontend::{Header, c_names};

use crate::hir::{CType, Program, Prototype};

/// It holds only declarations, which C allows to be repeated, so it needs no guard.
const OPENING: &str = r#"/* The exports of a Python module, written by davit. Any thread may call them, and the calls
   run one at a time. Text is UTF-8. Text or bytes that a call returns last until the thread's next. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Why this thread's last call failed and returned zero, or NULL if it did not fail. */
const char *davit_error(void);
"#;

const CLOSING: &str = "\n#ifdef __cplusplus\n}\n#endif\n";

pub fn header(program: &Program, name: &str) -> Header {
    let mut text = OPENING.to_owned();
    for export in &program.exports {
        text.push('\n');
        export.doc.as_deref().inspect(|doc| text += &comment(doc));
        let (symbol, parameters) = (export.symbol(), parameters(export));
        let declare = |name: &str| format!("{}{name}({parameters})", spelling(export.result));
        text += &if c_names::is_reserved_in_cpp(&symbol) {
            let (in_cpp, in_c) = (declare(&format!("{symbol}_")), declare(&symbol));
            format!("#ifdef __cplusplus\n{in_cpp} __asm__(\"{symbol}\");\n#else\n{in_c};\n#endif\n")
        } else {
            declare(&symbol) + ";\n"
        };
    }
    Header { name: name.to_owned(), text: text + CLOSING }
}

fn parameters(export: &Prototype) -> String {
    let mut declared = Vec::new();
    for (name, kind) in &export.parameters {
        let name = name.replace(|it: char| !it.is_ascii(), "_");
        declared.push((spelling(*kind), name.clone()));
        declared.extend((*kind == CType::Bytes).then(|| ("size_t ", name + "_size")));
    }
    declared
        .extend((export.result == CType::Bytes).then(|| ("size_t *", "result_size".to_owned())));
    let (types, names): (Vec<_>, _) = declared.into_iter().unzip();
    let names = c_names::distinct(names, may_be_taken);
    let list = Vec::from_iter(types.iter().zip(names).map(|(ty, name)| format!("{ty}{name}")));
    if list.is_empty() { "void".to_owned() } else { list.join(", ") }
}

/// By the language, or by a type or a macro of a header that the caller includes.
fn may_be_taken(name: &str) -> bool {
    let is_like_macro = !name.ends_with('_') && !name.contains(char::is_lowercase);
    c_names::is_reserved_in_cpp(name) || name.ends_with("_t") || name == "errno" || is_like_macro
}

fn spelling(kind: CType) -> &'static str {
    match kind {
        CType::Void => "void ",
        CType::Bool => "bool ",
        CType::Int32 => "int32_t ",
        CType::Int64 => "int64_t ",
        CType::Float32 => "float ",
        CType::Float64 => "double ",
        CType::Str => "const char *",
        CType::Bytes => "const uint8_t *",
    }
}

/// The first paragraph, on one line, with nothing that could end a comment or start another.
fn comment(doc: &str) -> String {
    let lines = doc.trim().lines().take_while(|line| !line.trim().is_empty());
    let words = Vec::from_iter(lines.flat_map(str::split_whitespace));
    let text = words.join(" ").replace(char::is_control, " ");
    format!("/* {} */\n", text.replace("*/", "* /").replace("/*", "/ *").replace("??", "? ?"))
}
