//! Errors and warnings as data, and the one place where they are drawn.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Patch, Renderer, Snippet};

use crate::{Sources, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

/// Messages start in lower case and have no full stop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub span: Option<Span>,
    labels: Vec<(Span, String)>,
    notes: Vec<String>,
    advice: Vec<Advice>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Advice {
    message: String,
    replacement: Option<(Span, String)>,
}

impl Diagnostic {
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Diagnostic::new(Severity::Error, Some(span), message)
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Diagnostic::new(Severity::Warning, Some(span), message)
    }

    pub fn new(severity: Severity, span: Option<Span>, message: impl Into<String>) -> Self {
        let message = message.into();
        Diagnostic { severity, message, span, labels: vec![], notes: vec![], advice: vec![] }
    }

    /// Writes `text` beside `span`, which may be the diagnostic's own or a related place.
    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.labels.push((span, text.into()));
        self
    }

    pub fn note(mut self, text: impl Into<String>) -> Self {
        self.notes.push(text.into());
        self
    }

    pub fn help(mut self, text: impl Into<String>) -> Self {
        self.advice.push(Advice { message: text.into(), replacement: None });
        self
    }

    /// Help that shows the source with `span` replaced.
    pub fn fix(mut self, text: impl Into<String>, span: Span, with: impl Into<String>) -> Self {
        self.advice.push(Advice { message: text.into(), replacement: Some((span, with.into())) });
        self
    }

    pub fn render(&self, sources: &Sources, colour: bool) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let mut main = Group::with_title(level.primary_title(&self.message))
            .elements(self.snippets(sources))
            .elements(self.notes.iter().map(|note| Level::NOTE.message(note)));
        let mut fixes = Vec::new();
        for Advice { message, replacement } in &self.advice {
            match replacement {
                None => main = main.element(Level::HELP.message(message)),
                Some((span, text)) => {
                    let patch = Patch::new(visible_range(sources, *span), text);
                    let title = Level::HELP.secondary_title(message);
                    fixes.push(title.element(snippet(sources, *span).patch(patch)));
                }
            }
        }
        let groups: Vec<_> = std::iter::once(main).chain(fixes).collect();
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&groups)
    }

    /// One snippet for each file mentioned, with the diagnostic's own first.
    fn snippets<'a>(
        &'a self,
        sources: &'a Sources,
    ) -> Vec<Snippet<'a, annotate_snippets::Annotation<'a>>> {
        let mut marks: Vec<_> =
            self.labels.iter().map(|(span, text)| (*span, Some(text))).collect();
        if let Some(span) = self.span.filter(|own| marks.iter().all(|(span, _)| span != own)) {
            marks.insert(0, (span, None));
        }
        let own_file = self.span.map(|span| span.file);
        marks.sort_by_key(|(span, _)| (Some(span.file) != own_file, span.file));
        let annotation = |&(span, text): &(Span, Option<&'a String>)| {
            let is_own = Some(span) == self.span;
            let kind = if is_own { AnnotationKind::Primary } else { AnnotationKind::Context };
            kind.span(visible_range(sources, span)).label(text.map(String::as_str))
        };
        marks
            .chunk_by(|a, b| a.0.file == b.0.file)
            .map(|marks| snippet(sources, marks[0].0).annotations(marks.iter().map(annotation)))
            .collect()
    }
}

fn snippet<T: Clone>(sources: &Sources, span: Span) -> Snippet<'_, T> {
    let file = &sources[span.file];
    Snippet::source(file.text()).path(file.path().to_string_lossy())
}

/// The span widened to whole characters and kept inside its file.
fn visible_range(sources: &Sources, span: Span) -> Range<usize> {
    let text = sources[span.file].text();
    text.floor_char_boundary(span.start as usize)..text.ceil_char_boundary(span.end as usize)
}
