//! The text that `-S` writes.

use cranelift_codegen::binemit::Reloc;
use davit_midend::ir::Module;

use crate::machine_code::MachineCode;
use crate::reference::References;

pub fn write(module: &Module, functions: &[MachineCode]) -> String {
    let mut listing = String::new();
    for code in functions {
        let Some((text, references)) = &code.listing else { continue };
        let (name, size) = (code.function.name(module), code.bytes.len());
        listing += &format!("{name}: ; {size} bytes\n");
        // On aarch64 the text leaves the callee out, but calls and relocations are in one order.
        let mut calls = code.relocations.iter().filter(|call| call.kind == Reloc::Arm64Call);
        for line in text.lines().filter(|line| !line.trim_start().starts_with("unwind ")) {
            let named = match line.trim() {
                "bl 0" => calls.next().map(|call| format!("  bl {}", call.target.name(module))),
                _ => with_name(line, module, references),
            };
            listing += named.as_deref().unwrap_or(line);
            listing.push('\n');
        }
        listing.push('\n');
    }
    listing
}

/// The line with its `userextnameN` or `User(userextnameN)` replaced by the symbol's name.
fn with_name(line: &str, module: &Module, references: &References) -> Option<String> {
    let (before, rest) = line.split_once("userextname")?;
    let after = rest.trim_start_matches(|character: char| character.is_ascii_digit());
    let name = references.get(rest[..rest.len() - after.len()].parse().ok()?)?.name(module);
    let unwrapped = before.strip_suffix("User(").zip(after.strip_prefix(')'));
    let (before, after) = unwrapped.unwrap_or((before, after));
    Some(format!("{before}{name}{after}"))
}
