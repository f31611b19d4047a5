//! Reports what cannot be imported or run: an error if the program must get there, and a warning
//! if it only may. Either way it raises when it is reached.

use std::collections::VecDeque;

use davit_frontend::{Context, Diagnostic, Severity, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::reach::{Certainty, Site};
use super::{MAIN, Modules, prefixes, standard};
use crate::hir::ModuleId;
use crate::tree::NO_PACKAGE;

/// The surest way from the script to each module.
#[derive(Default)]
pub struct Chains {
    /// How surely the module is imported, by which module, and where.
    links: FxHashMap<ModuleId, (Certainty, ModuleId, Span)>,
}

impl Chains {
    pub(super) fn new(sites: &[Site]) -> Self {
        let mut by_importer: FxHashMap<_, Vec<_>> = FxHashMap::default();
        sites.iter().for_each(|site| by_importer.entry(site.importer).or_default().push(site));
        let mut chains = Chains::default();
        let mut queue = VecDeque::from([MAIN]);
        while let Some(importer) = queue.pop_front() {
            for site in by_importer.get(&importer).into_iter().flatten() {
                let certainty = chains.certainty(importer).min(site.certainty);
                for &module in site.found.iter().filter(|&&module| module != MAIN) {
                    if chains.links.get(&module).is_none_or(|&(known, ..)| known < certainty) {
                        chains.links.insert(module, (certainty, importer, site.span));
                        queue.push_back(module);
                    }
                }
            }
        }
        chains
    }

    fn certainty(&self, module: ModuleId) -> Certainty {
        self.links.get(&module).map_or(Certainty::Must, |link| link.0)
    }
}

impl Modules<'_> {
    /// Sets the severity of a refusal in `module`, and adds the imports that lead there.
    pub fn refusal(
        &self,
        mut diagnostic: Diagnostic,
        mut module: ModuleId,
        is_certain: bool,
        context: &Context,
    ) -> Diagnostic {
        if !is_certain || self.chains.certainty(module) != Certainty::Must {
            diagnostic.severity = Severity::Warning;
            diagnostic = diagnostic.note("this may never run; if it does, it raises an exception");
        }
        while let Some(&(_, importer, span)) = self.chains.links.get(&module) {
            let (name, file) = (&self.all[module].name, &context.sources[span.file]);
            let (path, line) = (file.path().display(), file.line_and_column(span.start).0);
            diagnostic = diagnostic.note(format!("`{name}` is imported at {path}:{line}"));
            module = importer;
        }
        diagnostic
    }
}

pub fn report(sites: &[Site], modules: &Modules, context: &mut Context) {
    for (&module, &(certainty, span)) in &modules.reach.threads {
        let error = Diagnostic::error(span, "starting a thread is not supported");
        context.report(modules.refusal(error, module, certainty == Certainty::Must, context));
    }
    let mut reported = FxHashSet::default();
    for site in sites {
        let certainty = modules.chains.certainty(site.importer).min(site.certainty);
        let missing = prefixes(&site.module).nth(site.found.len());
        // The program may put it in `sys.modules` first.
        let reach = &modules.reach;
        let is_supplied = reach.user_lists_modules
            && missing.is_some_and(|name| name.split('.').all(|it| reach.mentions(it)));
        let certainty = if is_supplied { certainty.min(Certainty::May) } else { certainty };
        let diagnostic = match (missing, &site.member) {
            // Here the program takes a path that it would not take under CPython.
            (Some(name), _) if standard::is_module(name) && certainty == Certainty::Guarded => {
                let is_own = !modules.all[site.importer].is_standard;
                is_own.then(|| missing_module(name, site.span, modules))
            }
            _ if certainty == Certainty::Guarded => None,
            (Some(name), _) => Some(missing_module(name, site.span, modules)),
            (None, Some(member)) => missing_member(site, member, modules),
            (None, None) => None,
        };
        let subject = (site.importer, missing.or(site.member.as_deref()));
        if let Some(diagnostic) = diagnostic.filter(|_| reported.insert(subject)) {
            let is_certain = certainty == Certainty::Must;
            context.report(modules.refusal(diagnostic, site.importer, is_certain, context));
        }
    }
}

fn missing_member(site: &Site, member: &str, modules: &Modules) -> Option<Diagnostic> {
    let is_submodule = modules.submodule(&site.module, member).is_some();
    let whole = format!("{}.{member}", site.module);
    if modules.extensions.contains_key(&*whole) {
        return Some(missing_module(&whole, site.span, modules));
    }
    modules.missing_member(modules.get(&site.module)?, member, site.span).filter(|_| !is_submodule)
}

impl Modules<'_> {
    /// An error, if the module is davit's own and cannot have this member.
    pub fn missing_member(&self, module: ModuleId, member: &str, span: Span) -> Option<Diagnostic> {
        let module =
            Some(&self.all[module]).filter(|it| it.is_standard && !member.starts_with("__"))?;
        let names: Vec<&str> = match module.tree {
            None => standard::members(&module.name).map(|(name, _)| name).collect(),
            Some(tree) => tree.known_globals()?.collect(),
        };
        let is_davits = module.tree.is_none() || standard::library_source(&module.name).is_some();
        let owner = if is_davits { "davit's " } else { "" };
        let message = format!("{owner}`{}` has no `{member}`", module.name);
        (!names.contains(&member))
            .then(|| standard::suggest(Diagnostic::error(span, message), member, names.into_iter()))
    }
}

fn missing_module(name: &str, span: Span, modules: &Modules) -> Diagnostic {
    if name == NO_PACKAGE {
        return Diagnostic::error(span, "this relative import leads outside of any package");
    }
    if let Some(path) = modules.extensions.get(name) {
        let message = format!("`{name}` is a C extension module, which is not supported");
        return Diagnostic::error(span, message).note(format!("it is {}", path.display()));
    }
    let parent = name.rsplit_once('.').and_then(|(parent, _)| modules.get(parent));
    let error = Diagnostic::error(span, format!("no module named `{name}`"));
    match parent.map(|parent| &modules.all[parent]) {
        Some(parent) if parent.folders.is_empty() => {
            error.note(format!("`{}` is not a package", parent.name))
        }
        Some(parent) if !parent.is_standard => error,
        None if !standard::is_module(name) => error.help(
            "modules are looked for beside the script, then in `-I`, `PYTHONPATH` and the active \
             virtual environment",
        ),
        _ => Diagnostic::error(span, format!("the standard module `{name}` is not supported")),
    }
}
