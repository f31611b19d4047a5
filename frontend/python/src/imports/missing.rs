//! Reports the imports that must fail, unless the program is ready to catch the failure.

use davit_frontend::{Context, Diagnostic};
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
                    let names = || standard::members(&import.module).map(|(name, _)| name);
                    if is_native && !names().any(|name| *name == *member) {
                        let message = format!("davit's `{}` has no `{member}`", import.module);
                        let error = Diagnostic::error(*span, message);
                        context.report(standard::suggest(error, &member, names()));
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
        let supported = standard::native_modules().collect::<IndexSet<_>>();
        let supported = Vec::from_iter(supported).join(", ");
        return Diagnostic::error(import.span, message).note(format!("davit has: {supported}"));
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
