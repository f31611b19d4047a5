//! The table of languages. Options, help and the choice of front end all derive from it.

use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Context as _, Result};
use davit_frontend::{ACCURACY, Frontend, Stage};
use davit_midend::passes;

use crate::ir_text::Ir;
use crate::plugins::Plugin;

static BUILT_IN: &[&dyn Frontend] = &[
    &davit_frontend_python::Python,
    &davit_frontend_dataflow::HEPTAGON,
    &davit_frontend_dataflow::LUSTRE,
    &davit_frontend_diderot::Diderot,
    &Ir,
];

/// Those of a crate that builds its own command on this library.
pub static ADDED: OnceLock<&[&dyn Frontend]> = OnceLock::new();

/// An added language comes first, so it can take over a name or a suffix.
pub fn all() -> impl Iterator<Item = &'static dyn Frontend> {
    ADDED.get().copied().unwrap_or_default().iter().chain(BUILT_IN).copied()
}

/// The language that `-x` names, which may be a plugin's.
pub fn named(name: &str) -> Result<&'static dyn Frontend> {
    let plugin = || Plugin::find(name).map(|plugin| &*Box::leak(Box::new(plugin)) as _);
    all().find(|language| language.name() == name).or_else(plugin).with_context(|| {
        format!("unknown language `{name}`: use {}, or put `davit-{name}` on the PATH", choices())
    })
}

/// The language that a file's suffix selects.
pub fn of(path: &Path) -> Result<&'static dyn Frontend> {
    let suffix = path.extension().unwrap_or_default().to_string_lossy();
    let language = all().find(|language| language.suffixes().contains(&&*suffix));
    language.with_context(|| {
        format!("cannot tell the language of `{}`: put {} before it", path.display(), choices())
    })
}

fn choices() -> String {
    let flags: Vec<_> = all().map(|language| format!("`-x {}`", language.name())).collect();
    flags.join(" or ")
}

/// The stage that languages share, those of every front end, then the midend's passes.
pub fn stages() -> Vec<Stage> {
    let passes = passes::stages().into_iter();
    let passes =
        passes.map(|pass| Stage { name: pass.name, summary: pass.summary, optional: true });
    let mut lists: Vec<_> = all().map(|language| language.stages()).collect();
    // Two languages may share a front end.
    lists.dedup_by_key(|stages| stages.first().map(|stage| stage.name));
    [ACCURACY].into_iter().chain(lists.concat()).chain(passes).collect()
}
