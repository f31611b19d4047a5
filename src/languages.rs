//! The table of languages. Options, help and the choice of front end all derive from it.

use std::path::Path;

use anyhow::{Context as _, Result};
use davit_frontend::{ACCURACY, Context, Diagnostic, Failed, Frontend, Span, Stage, Unit};
use davit_midend::passes;

static LANGUAGES: &[&dyn Frontend] = &[
    &davit_frontend_python::Python,
    &davit_frontend_dataflow::HEPTAGON,
    &davit_frontend_dataflow::LUSTRE,
    &davit_frontend_diderot::Diderot,
    &Ir,
];

/// The language that `-x` names.
pub fn named(name: &str) -> Result<&'static dyn Frontend> {
    let language = LANGUAGES.iter().find(|language| language.name() == name);
    language.copied().with_context(|| format!("unknown language `{name}`: use {}", choices()))
}

/// The language that a file's suffix selects.
pub fn of(path: &Path) -> Result<&'static dyn Frontend> {
    let suffix = path.extension().unwrap_or_default().to_string_lossy();
    let language = LANGUAGES.iter().find(|language| language.suffixes().contains(&&*suffix));
    language.copied().with_context(|| {
        format!("cannot tell the language of `{}`: put {} before it", path.display(), choices())
    })
}

fn choices() -> String {
    let flags: Vec<_> =
        LANGUAGES.iter().map(|language| format!("`-x {}`", language.name())).collect();
    flags.join(" or ")
}

/// The stage that languages share, those of every front end, then the midend's passes.
pub fn stages() -> Vec<Stage> {
    let passes = passes::stages().into_iter();
    let passes =
        passes.map(|pass| Stage { name: pass.name, summary: pass.summary, optional: true });
    let mut lists: Vec<_> = LANGUAGES.iter().map(|language| language.stages()).collect();
    // Two languages may share a front end.
    lists.dedup_by_key(|stages| stages.first().map(|stage| stage.name));
    [ACCURACY].into_iter().chain(lists.concat()).chain(passes).collect()
}

/// The IR's own text form.
struct Ir;

impl Frontend for Ir {
    fn name(&self) -> &'static str {
        "ir"
    }

    fn suffixes(&self) -> &'static [&'static str] {
        &["ir"]
    }

    fn needs_runtime(&self) -> bool {
        false
    }

    fn compile(&self, input: &Path, context: &mut Context) -> Result<Unit, Failed> {
        let file = context.read_text(input, None)?;
        match davit_midend::text::parse(context.sources[file].text()) {
            Ok(module) => Ok(module.into()),
            Err(error) => {
                let span = Span::new(file, error.span.start as u32, error.span.end as u32);
                Err(context.fail(Diagnostic::error(span, error.message)))
            }
        }
    }
}
