//! The text that `-S` writes.

use davit_midend::ir::Module;

use crate::machine_code::MachineCode;
use crate::reference::References;

pub fn write(module: &Module, functions: &[MachineCode]) -> String {
    let mut listing = String::new();
    for code in functions {
        let Some((text, references)) = &code.listing else { continue };
        let (name, size) = (code.function.name(module), code.bytes.len());
        listing += &format!("{name}: ; {size} bytes\n");
        for line in text.lines().filter(|line| !line.trim_start().starts_with("unwind ")) {
            listing += &with_name(line, module, references).unwrap_or_else(|| line.to_owned());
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
