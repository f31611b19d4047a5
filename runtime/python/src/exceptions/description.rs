//! The text of a traceback, for an exception that nothing caught and for the `traceback` module.

use std::collections::BTreeSet;

use super::traceback::Traceback;
use super::{Exception, ExceptionObject, catch, groups};
use crate::arguments::plural;
use crate::prelude::*;

/// How many times in a row one line is shown.
const MOST_REPEATS: usize = 3;
const MOST_MEMBERS: usize = 15;
const MOST_NESTING: usize = 10;
const CAUSE: &str = "\nThe above exception was the direct cause of the following exception:\n\n";
const CONTEXT: &str = "\nDuring handling of the above exception, another exception occurred:\n\n";

/// Gives pieces that each end a line. `limit` keeps that many of the outermost calls, or if it is
/// negative of the innermost.
pub fn describe(exception: Exception, limit: isize, follows_chain: bool) -> Vec<String> {
    let mut writer =
        Writer { pieces: Vec::new(), seen: BTreeSet::new(), nesting: 0, limit, follows_chain };
    writer.chain(exception);
    writer.pieces
}

struct Writer {
    pieces: Vec<String>,
    seen: BTreeSet<*mut ExceptionObject>,
    /// How many groups enclose what is being written.
    nesting: usize,
    limit: isize,
    follows_chain: bool,
}

impl Writer {
    fn put(&mut self, text: &str) {
        let margin = if self.nesting == 0 { String::new() } else { self.indent() + "| " };
        self.pieces.push(text.split_inclusive('\n').map(|line| margin.clone() + line).collect());
    }

    fn indent(&self) -> String {
        "  ".repeat(self.nesting)
    }

    fn chain(&mut self, last: Exception) {
        let chain = Buffer::new();
        let mut next = Some((last, ""));
        while let Some((exception, link)) = next {
            self.seen.insert(exception.raw());
            chain.push((exception, link));
            let context = exception.context.get().filter(|_| !exception.suppresses_context.get());
            next = exception.cause.get().map(|it| (it, CAUSE)).or(context.map(|it| (it, CONTEXT)));
            next = next.filter(|(it, _)| self.follows_chain && !self.seen.contains(&it.raw()));
        }
        for &(exception, link) in chain.as_slice().iter().rev() {
            match groups::members(exception) {
                Some(members) => self.group(exception, members.as_slice()),
                None => self.single(exception, "Traceback"),
            }
            if !link.is_empty() {
                self.put(link);
            }
        }
    }

    fn single(&mut self, exception: Exception, title: &str) {
        let calls = self.calls(exception.traceback.get());
        if !calls.is_empty() {
            self.put(&format!("{title} (most recent call last):\n"));
            if let Some(heading) = self.pieces.last_mut().filter(|_| self.nesting == 1) {
                *heading = heading.replacen('|', "+", 1);
            }
        }
        for run in calls.chunk_by(|one, other| one == other) {
            run.iter().take(MOST_REPEATS).for_each(|call| self.put(call));
            if let more @ 1.. = run.len().saturating_sub(MOST_REPEATS) {
                self.put(&format!("  [Previous line repeated {more} more time{}]\n", plural(more)));
            }
        }
        headline(exception.into()).iter().for_each(|line| self.put(line));
    }

    fn calls(&self, outermost: Option<Traceback>) -> Vec<String> {
        let calls = std::iter::successors(outermost, |call| call.next);
        let most = self.limit.unsigned_abs();
        let hidden = if self.limit < 0 { calls.clone().count().saturating_sub(most) } else { 0 };
        let describe = |call: Traceback| {
            let (file, name) = (call.code.file.to::<Str>(), call.code.name.to::<Str>());
            format!("  File \"{file}\", line {}, in {name}\n", call.line())
        };
        calls.skip(hidden).take(most).map(describe).collect()
    }

    fn group(&mut self, group: Exception, members: &[Value]) {
        if self.nesting > MOST_NESTING {
            return self.put(&format!("... (max_group_depth is {MOST_NESTING})\n"));
        }
        let outer = self.nesting;
        self.nesting = outer.max(1);
        self.single(group, "Exception Group Traceback");
        let indent = self.indent();
        self.nesting += 1;
        for (index, &member) in members.iter().enumerate().take(MOST_MEMBERS + 1) {
            let joint = if index == 0 { "+-" } else { "  " };
            let title = if index < MOST_MEMBERS { (index + 1).to_string() } else { "...".into() };
            self.pieces.push(format!("{indent}{joint}+{0} {title} {0}\n", "-".repeat(16)));
            match members.len() - index {
                _ if index < MOST_MEMBERS => self.chain(Exception::known(member)),
                more => self.put(&format!("and {more} more exception{}\n", plural(more))),
            }
        }
        let closing = format!("+{}\n", "-".repeat(36));
        if self.pieces.last().is_none_or(|last| last.trim_start() != closing) {
            self.pieces.push(self.indent() + &closing);
        }
        self.nesting = outer;
    }
}

/// The class with the message, and then each line of any notes.
pub fn headline(exception: Value) -> Vec<String> {
    let class = exception.class().full_name();
    let class = class.strip_prefix("__main__.").unwrap_or(&class);
    let place = exception
        .is_instance(BuiltinClass::SyntaxError)
        .then(|| syntax_place(Exception::known(exception)));
    let (mut lines, subject) = place.flatten().unwrap_or((Vec::new(), exception));
    let message = text_of(subject).unwrap_or_else(|| "<exception str() failed>".to_owned());
    lines.push(format!("{class}{}{message}\n", if message.is_empty() { "" } else { ": " }));
    let notes =
        protocol::find_attribute(exception, literal!("__notes__")).map_err(|Raised| catch());
    if let Some(notes) = notes.ok().flatten().and_then(Value::cast::<List>) {
        for note in notes.to_tuple().as_slice() {
            let note = text_of(*note).unwrap_or_default();
            lines.extend(note.split('\n').map(|line| format!("{line}\n")));
        }
    }
    lines
}

/// The lines that point at a `SyntaxError`, and its message, if it has a line number.
fn syntax_place(error: Exception) -> Option<(Vec<String>, Value)> {
    let number = |name| error.detail(name)?.as_small_int();
    let text = |name| Some(error.detail(name)?.cast::<Str>()?.to_string());
    let file = text(literal!("filename")).unwrap_or_else(|| "<string>".to_owned());
    let mut lines = vec![format!("  File \"{file}\", line {}\n", number(literal!("lineno"))?)];
    if let Some(source) = text(literal!("text")) {
        let (source, shown) = (source.trim_end_matches('\n'), source.trim_matches(['\n', ' ']));
        let (length, indent) =
            (source.chars().count() as i64, source.len() - source.trim_start().len());
        lines.push(format!("    {shown}\n"));
        let start = number(literal!("offset"))
            .map(|it| it.min(length + 1))
            .filter(|it| *it > indent as i64);
        lines.extend(start.map(|start| {
            let width =
                (number(literal!("end_offset")).unwrap_or(0).min(length + 1) - start).max(1);
            format!(
                "    {}{}\n",
                " ".repeat(start as usize - 1 - indent),
                "^".repeat(width as usize)
            )
        }));
    }
    Some((lines, error.detail(literal!("msg")).or(error.arguments().first().copied())?))
}

pub fn text_of(value: Value) -> Option<String> {
    protocol::str(value).map(|text| text.to_string()).map_err(|Raised| catch()).ok()
}
