//! Reports the imports that must fail, unless the program is ready to catch the failure.

use davit_frontend::{Context, Diagnostic, Severity};
use indexmap::IndexSet;

use super::{MAIN, Modules, prefixes, standard};
use crate::tree::Import;

/// A module that is only ever imported under a guard is itself guarded, so it is never visited.
pub fn report(modules: &Modules, context: &mut Context) {
    let mut reached = IndexSet::from([MAIN]);
    let mut visited = 0;
    while let Some(&importer) = reached.get_index(visited) {
        visited += 1;
        let imports = modules.all[importer].tree.iter().flat_map(|tree| &tree.imports);
        for import in imports.filter(|import| !import.is_guarded) {
            reached.extend(prefixes(&import.module).map_while(|name| modules.get(name)));
            let Some(module) = modules.get(&import.module) else {
                context.report(missing_module(import, modules));
                continue;
            };
            let is_native = modules.all[module].tree.is_none();
            for (written, span) in &import.members {
                for member in modules.named_by(module, written) {
                    reached.extend(modules.submodule(&import.module, &member));
                    let mut members = standard::members(&import.module);
                    if is_native && !members.any(|(name, _)| *name == *member) {
                        context.report(standard::missing_member(
                            Severity::Error,
                            &import.module,
                            &member,
                            *span,
                        ));
                    }
                }
            }
        }
    }
}

fn missing_module(import: &Import, modules: &Modules) -> Diagnostic {
    let is_missing = |name: &&str| modules.get(name).is_none();
    let name = prefixes(&import.module).find(is_missing).unwrap_or(&import.module);
    if standard::is_module(name) {
        let message = format!("the standard module `{name}` is not supported");
        return Diagnostic::error(import.span, message);
    }
    let error = Diagnostic::error(import.span, format!("no module named `{name}`"));
    let parent = name.rsplit_once('.').and_then(|(parent, _)| modules.get(parent));
    match parent.map(|parent| &modules.all[parent]) {
        None => error.help("modules are looked for beside the script, then in each `-I` folder"),
        Some(parent) if parent.folders.is_empty() => {
            error.note(format!("`{}` is not a package", parent.name))
        }
        Some(_) => error,
    }
}
