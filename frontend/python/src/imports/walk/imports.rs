//! Follows an import to its module, and notes the site.

use davit_frontend::Span;

use super::{Certainty, Position, Site, Walk};
use crate::hir::ModuleId;
use crate::imports::{package_of, prefixes};
use crate::tree::{Exports, Name};

impl<'t> Walk<'_, '_, 't, '_> {
    pub(super) fn find(&mut self, name: &str, span: Span) -> Option<ModuleId> {
        let found = self.outcome.and_then(|()| self.loader.find(name, span));
        self.outcome = found.map(|_| ());
        found.unwrap_or_default()
    }

    pub(super) fn import(
        &mut self,
        name: &str,
        member: Option<&Name>,
        span: Span,
        position: Position<'t>,
    ) -> Option<ModuleId> {
        let found: Vec<_> = prefixes(name).map_while(|prefix| self.find(prefix, span)).collect();
        let module = found.last().copied().filter(|_| found.len() == prefixes(name).count());
        // A submodule is an attribute of its package, so it can be had without being named.
        self.reach.exposed.extend(found.iter().skip(1));
        let Position { module: importer, certainty, .. } = position;
        self.sites.push(Site {
            importer,
            module: name.into(),
            member: member.cloned(),
            found,
            certainty,
            span,
        });
        if let Some((module, member)) = module.zip(member) {
            self.reach.user_lists_modules |= position.is_users && &**member == "modules";
            self.reach.user_attributes.extend(position.is_users.then(|| member.clone()));
            self.want(module, member.clone());
            // It may be a module that the other has imported.
            let bound =
                self.loader.modules.all[module].tree.filter(|it| it.imports_module_as(member));
            self.reach.mentioned.extend(bound.map(|_| member.clone()));
            let submodule = format!("{name}.{member}");
            if self.find(&submodule, span).is_some() {
                self.import(&submodule, None, span, position);
            }
        }
        module
    }

    pub(super) fn import_all(&mut self, name: &str, span: Span, position: Position<'t>) {
        let source = self.import(name, None, span, position);
        self.reach.stars.push((source, position.module));
        self.reach.exposed.extend(source);
        let module =
            source.map(|source| &self.loader.modules.all[source]).filter(|it| !it.is_standard);
        if let Some(Exports::Listed(members)) = module.and_then(|it| it.tree).map(|it| &it.exports)
        {
            members.iter().for_each(|member| _ = self.import(name, Some(member), span, position));
        }
    }

    /// For `importlib.import_module`. A relative name is taken to be in the caller's package.
    pub(super) fn import_by_name(&mut self, name: &str, span: Span, position: Position<'t>) {
        let importer = &self.loader.modules.all[position.module];
        let inside = format!(
            "{}.{}",
            package_of(&importer.name, &importer.folders),
            name.trim_start_matches('.')
        );
        for name in [name, &inside].into_iter().filter(|it| !it.split('.').any(str::is_empty)) {
            if prefixes(name).all(|prefix| self.find(prefix, span).is_some()) {
                let module = self.import(name, None, span, position.at_most(Certainty::Guarded));
                self.reach.exposed.extend(module);
            }
        }
    }
}
