//! Parses a pattern to a tree in which the flags have already been applied.

use super::characters::{Alphabet, CATEGORIES, Description, Draft};
use super::escapes::{MAX_GROUPS, Reader, group_number};
use super::flag::{self, ALPHABETS};
use super::pattern_error;
use crate::prelude::*;
use crate::stack::descend;
use crate::text::{Text, unicode};

/// The most of a repetition that has no limit.
pub const ENDLESS: u32 = u32::MAX;

pub enum Node {
    Character(u32),
    Set(Draft),
    Assertion(Assertion),
    Sequence(Vec<Node>),
    Alternatives(Vec<Node>),
    Repeat(Box<Node>, Repetition),
    Group(usize, Box<Node>),
    Atomic(Box<Node>),
    /// A lookahead, or a lookbehind that starts `back` characters earlier.
    Look {
        back: u32,
        negated: bool,
        body: Box<Node>,
    },
    /// Has an alphabet if it ignores case.
    Reference(usize, Option<Alphabet>),
    /// The group, and what to match if it took part and if not.
    Conditional(usize, Box<[Node; 2]>),
}

#[derive(Clone, Copy)]
pub enum Assertion {
    Start,
    LineStart,
    End,
    EndOrLastNewline,
    LineEnd,
    Boundary(Alphabet),
    NotBoundary(Alphabet),
}

#[derive(Clone, Copy)]
pub struct Repetition {
    pub least: u32,
    pub most: u32,
    pub greed: Greed,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Greed {
    Greedy,
    Lazy,
    Possessive,
}

/// The fewest and the most characters that something matches.
pub type Width = (u64, u64);

pub struct Tree {
    pub root: Node,
    /// With those that the pattern sets for all of itself.
    pub flags: u32,
    /// By number. Nothing is known of a group until it is closed, so never of group 0.
    pub group_widths: Vec<Option<Width>>,
    pub group_names: Dict,
}

impl Node {
    pub fn width(&self, groups: &[Option<Width>]) -> Width {
        let any_of = |nodes: &[Node]| {
            let widths = nodes.iter().map(|node| node.width(groups));
            widths.fold((u64::MAX, 0), |all, one| (all.0.min(one.0), all.1.max(one.1)))
        };
        match self {
            Node::Character(_) | Node::Set(_) => (1, 1),
            Node::Assertion(_) | Node::Look { .. } => (0, 0),
            Node::Sequence(nodes) => {
                nodes.iter().map(|node| node.width(groups)).fold((0, 0), |sum, one| {
                    (sum.0.saturating_add(one.0), sum.1.saturating_add(one.1))
                })
            }
            Node::Alternatives(nodes) => any_of(nodes),
            Node::Conditional(_, nodes) => any_of(&nodes[..]),
            Node::Repeat(body, Repetition { least, most, .. }) => {
                let (shortest, longest) = body.width(groups);
                (shortest.saturating_mul((*least).into()), longest.saturating_mul((*most).into()))
            }
            Node::Group(_, body) | Node::Atomic(body) => body.width(groups),
            Node::Reference(group, _) => groups[*group].unwrap_or((0, u64::MAX)),
        }
    }
}

struct Parser {
    reader: Reader,
    /// Those in force.
    flags: u32,
    global_flags: u32,
    group_widths: Vec<Option<Width>>,
    group_names: Dict,
    /// The first group inside the lookbehind being read.
    first_group_behind: Option<usize>,
    /// The group that each conditional tests, which may come later, and where it says so.
    tested_groups: Vec<(usize, usize)>,
    /// Whether only flags and comments have been read.
    at_start: bool,
}

pub fn parse(source: Text, flags: u32) -> Outcome<Tree> {
    let mut parser = Parser {
        reader: Reader::new(source),
        flags: with_alphabet(source, flags),
        global_flags: flags,
        group_widths: vec![None],
        group_names: Dict::new(),
        first_group_behind: None,
        tested_groups: Vec::new(),
        at_start: true,
    };
    let root = parser.alternatives()?;
    let Parser { reader, global_flags, group_widths, group_names, tested_groups, .. } = parser;
    let has = |flags| global_flags & flags == flags;
    let conflict = match source.is_str() {
        true if has(flag::LOCALE) => Some("cannot use LOCALE flag with a str pattern"),
        true if has(flag::ASCII | flag::UNICODE) => {
            Some("ASCII and UNICODE flags are incompatible")
        }
        false if has(flag::UNICODE) => Some("cannot use UNICODE flag with a bytes pattern"),
        false if has(flag::ASCII | flag::LOCALE) => Some("ASCII and LOCALE flags are incompatible"),
        _ => None,
    };
    if let Some(conflict) = conflict {
        return raise!(ValueError, "{conflict}");
    } else if reader.position() < source.len() {
        return reader.fail("unbalanced parenthesis", reader.position());
    } else if let Some((group, at)) = tested_groups.iter().find(|it| it.0 >= group_widths.len()) {
        return reader.fail(&format!("invalid group reference {group}"), *at);
    }
    Ok(Tree { root, flags: with_alphabet(source, global_flags), group_widths, group_names })
}

fn with_alphabet(source: Text, flags: u32) -> u32 {
    if source.is_str() && flags & flag::ASCII == 0 { flags | flag::UNICODE } else { flags }
}

fn flag_of(letter: u8) -> Option<u32> {
    Some(match letter {
        b'i' => flag::IGNORE_CASE,
        b'L' => flag::LOCALE,
        b'm' => flag::MULTILINE,
        b's' => flag::DOT_ALL,
        b'u' => flag::UNICODE,
        b'x' => flag::VERBOSE,
        b'a' => flag::ASCII,
        _ => return None,
    })
}

/// What is listed in a set.
enum Member {
    Character(u32),
    Category(u8),
}

fn category(code: u32) -> Option<u8> {
    CATEGORIES.iter().position(|&letter| code == letter.into()).map(|index| 1 << index)
}

impl Parser {
    fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    fn alternatives(&mut self) -> Outcome<Node> {
        let _level = descend(" while compiling a pattern")?;
        let mut choices = vec![self.sequence()?];
        while self.reader.take(b'|') {
            self.at_start = false;
            choices.push(self.sequence()?);
        }
        Ok(if choices.len() == 1 { choices.remove(0) } else { Node::Alternatives(choices) })
    }

    fn sequence(&mut self) -> Outcome<Node> {
        let mut items = Vec::new();
        // Why the last item cannot be repeated, if it cannot.
        let mut refusal = Some("nothing to repeat");
        while let Some(byte) = self.reader.scanner.peek().filter(|byte| !b"|)".contains(byte)) {
            let start = self.reader.position();
            if self.has(flag::VERBOSE) && matches!(byte, 9..=13 | b' ' | b'#') {
                let line_end = || self.reader.source.units.skip_until(start, |code| code == 10);
                self.reader.scanner.position = if byte == b'#' { line_end() } else { start + 1 };
            } else if let Some(repetition) = self.repetition()? {
                if let Some(message) = refusal.replace("multiple repeat") {
                    return self.reader.fail(message, start);
                }
                let body = items.pop().map(|body| Node::Repeat(Box::new(body), repetition));
                items.extend(body);
            } else if let Some(item) = self.item()? {
                let is_bare_assertion = matches!(item, Node::Assertion(_)) && byte != b'(';
                refusal = is_bare_assertion.then_some("nothing to repeat");
                self.at_start = false;
                items.push(item);
            }
        }
        Ok(if items.len() == 1 { items.remove(0) } else { Node::Sequence(items) })
    }

    fn repetition(&mut self) -> Outcome<Option<Repetition>> {
        let (reader, endless) = (&mut self.reader, u64::from(ENDLESS));
        let start = reader.position();
        let (least, most) = match reader.scanner.take(b"?*+{") {
            None => return Ok(None),
            Some(b'?') => (0, 1),
            Some(b'*') => (0, endless),
            Some(b'+') => (1, endless),
            Some(_) => {
                let first = reader.digits(10, usize::MAX);
                let last = if reader.take(b',') { reader.digits(10, usize::MAX) } else { first };
                if reader.position() == start + 1 || !reader.take(b'}') {
                    reader.scanner.position = start;
                    return Ok(None);
                } else if first.0.max(last.0) >= endless {
                    return raise!(OverflowError, "the repetition number is too large");
                }
                (first.0, if last.1 == 0 { endless } else { last.0 })
            }
        };
        if least > most {
            return reader.fail("min repeat greater than max repeat", start + 1);
        }
        let greed = match reader.scanner.take(b"?+") {
            None => Greed::Greedy,
            Some(b'?') => Greed::Lazy,
            Some(_) => Greed::Possessive,
        };
        Ok(Some(Repetition { least: least as u32, most: most as u32, greed }))
    }

    /// Gives nothing for a comment or for flags.
    fn item(&mut self) -> Outcome<Option<Node>> {
        let start = self.reader.position();
        let Some(code) = self.reader.scanner.next_code_point() else { return Ok(None) };
        let multiline = self.has(flag::MULTILINE);
        Ok(Some(match code.min(0xff) as u8 {
            b'(' => return self.group(start),
            b'[' => Node::Set(self.set(start)?),
            b'\\' => self.escape(start)?,
            b'^' => {
                Node::Assertion(if multiline { Assertion::LineStart } else { Assertion::Start })
            }
            b'$' if multiline => Node::Assertion(Assertion::LineEnd),
            b'$' => Node::Assertion(Assertion::EndOrLastNewline),
            b'.' => {
                let excluded = if self.has(flag::DOT_ALL) { &[][..] } else { &[(10, 10)] };
                Node::Set(Description { negated: true, ..Draft::new(excluded, 0) })
            }
            _ => self.character(code),
        }))
    }

    fn character(&self, code: u32) -> Node {
        if self.has(flag::IGNORE_CASE) && unicode::is(unicode::CASED, code) {
            return Node::Set(Draft::new(&[(code, code)], self.flags));
        }
        Node::Character(code)
    }

    fn escape(&mut self, start: usize) -> Outcome<Node> {
        let (code, alphabet) = (self.reader.escaped()?, Alphabet::of(self.flags));
        if let Some(categories) = category(code) {
            return Ok(Node::Set(Description {
                categories,
                ..Draft::new(&[], self.flags & ALPHABETS)
            }));
        }
        Ok(match code.min(0xff) as u8 {
            b'A' => Node::Assertion(Assertion::Start),
            b'Z' | b'z' => Node::Assertion(Assertion::End),
            b'b' => Node::Assertion(Assertion::Boundary(alphabet)),
            b'B' => Node::Assertion(Assertion::NotBoundary(alphabet)),
            b'1'..=b'9' if !self.reader.is_octal_escape(start) => {
                self.reader.scanner.position = start + 1;
                let group = self.reader.digits(10, 2).0 as usize;
                if group >= self.group_widths.len() {
                    return self
                        .reader
                        .fail(&format!("invalid group reference {group}"), start + 1);
                }
                self.reference(group, start)?
            }
            _ => {
                let code = self.reader.character_escape(code, start)?;
                self.character(code)
            }
        })
    }

    fn reference(&self, group: usize, position: usize) -> Outcome<Node> {
        if self.group_widths[group].is_none() {
            return self.reader.fail("cannot refer to an open group", position);
        }
        self.check_from_behind(group)?;
        Ok(Node::Reference(group, self.has(flag::IGNORE_CASE).then(|| Alphabet::of(self.flags))))
    }

    fn check_from_behind(&self, group: usize) -> Outcome<()> {
        let message = match (self.first_group_behind, self.group_widths.get(group)) {
            (Some(_), None | Some(None)) => "cannot refer to an open group",
            (Some(first), _) if group >= first => {
                "cannot refer to group defined in the same lookbehind subpattern"
            }
            _ => return Ok(()),
        };
        self.reader.fail(message, self.reader.position())
    }

    fn set(&mut self, start: usize) -> Outcome<Draft> {
        let mut set =
            Description { negated: self.reader.take(b'^'), ..Draft::new(&[], self.flags) };
        let first = self.reader.position();
        while self.reader.position() == first || !self.reader.take(b']') {
            let from = self.reader.position();
            let low = self.member(start)?;
            let after_dash = self.reader.source.units.byte(self.reader.position() + 1);
            let is_range = after_dash != Some(b']') && self.reader.take(b'-');
            match (low, is_range.then(|| self.member(start)).transpose()?) {
                (Member::Category(bit), None) => set.categories |= bit,
                (Member::Character(code), None) => set.ranges.push((code, code)),
                (Member::Character(low), Some(Member::Character(high))) if low <= high => {
                    set.ranges.push((low, high));
                }
                _ => {
                    let range = self.reader.since(from);
                    return self.reader.fail(&format!("bad character range {range}"), from);
                }
            }
        }
        Ok(set)
    }

    fn member(&mut self, set_start: usize) -> Outcome<Member> {
        let start = self.reader.position();
        if self.reader.take(b'\\') {
            let code = self.reader.escaped()?;
            return match category(code) {
                Some(bit) => Ok(Member::Category(bit)),
                None => self.reader.character_escape(code, start).map(Member::Character),
            };
        }
        match self.reader.scanner.next_code_point() {
            Some(code) => Ok(Member::Character(code)),
            None => self.reader.fail("unterminated character set", set_start),
        }
    }

    /// Reads up to and including the parenthesis that closes the one at `start`.
    fn body(&mut self, start: usize) -> Outcome<Box<Node>> {
        self.at_start = false;
        let body = self.alternatives()?;
        self.close(start)?;
        Ok(Box::new(body))
    }

    fn close(&mut self, start: usize) -> Outcome<()> {
        match self.reader.take(b')') {
            true => Ok(()),
            false => self.reader.fail("missing ), unterminated subpattern", start),
        }
    }

    fn capture(&mut self, start: usize) -> Outcome<Node> {
        let group = self.group_widths.len();
        self.group_widths.push(None);
        let body = self.body(start)?;
        self.group_widths[group] = Some(body.width(&self.group_widths));
        Ok(Node::Group(group, body))
    }

    fn group(&mut self, start: usize) -> Outcome<Option<Node>> {
        if !self.reader.take(b'?') {
            return self.capture(start).map(Some);
        } else if self
            .reader
            .scanner
            .peek()
            .is_some_and(|next| next == b'-' || flag_of(next).is_some())
        {
            return self.with_flags(start);
        }
        let kind = self.reader.scanner.take(b"P<");
        let Some(code) = self.reader.scanner.next_code_point() else {
            return self.reader.fail("unexpected end of pattern", self.reader.position());
        };
        Ok(Some(match (kind, code.min(0xff) as u8) {
            (None, b':') => *self.body(start)?,
            (None, b'>') => Node::Atomic(self.body(start)?),
            (None, sign @ (b'=' | b'!')) => {
                Node::Look { back: 0, negated: sign == b'!', body: self.body(start)? }
            }
            (None, b'(') => self.conditional(start)?,
            (None, b'#') => {
                while !self.reader.take(b')') {
                    self.reader.take(b'\\');
                    if self.reader.scanner.next_code_point().is_none() {
                        return self.reader.fail("missing ), unterminated comment", start);
                    }
                }
                return Ok(None);
            }
            (Some(b'<'), sign @ (b'=' | b'!')) => self.look_behind(start, sign == b'!')?,
            (Some(b'P'), b'<') => {
                self.name_next_group()?;
                self.capture(start)?
            }
            (Some(b'P'), b'=') => {
                let (position, name) =
                    (self.reader.position(), self.reader.name(b')', "group name")?);
                self.reference(self.group_named(name)?, position)?
            }
            _ => {
                let extension = self.reader.since(start + 1);
                return self.reader.fail(&format!("unknown extension {extension}"), start + 1);
            }
        }))
    }

    fn name_next_group(&mut self) -> Outcome<()> {
        let (name, group) = (self.reader.name(b'>', "group name")?, self.group_widths.len());
        self.reader.check_group_name(name)?;
        if let Some(earlier) = self.group_names.get_name(name).and_then(Value::as_small_int) {
            let quoted = self.reader.quote(name)?;
            let message = format!(
                "redefinition of group name {quoted} as group {group}; was group {earlier}"
            );
            return self.reader.fail_at_name(&message, name);
        }
        self.group_names.set_name(name, group.into());
        Ok(())
    }

    fn group_named(&self, name: Str) -> Outcome<usize> {
        self.reader.check_group_name(name)?;
        match self.group_names.get_name(name).and_then(Value::as_small_int) {
            Some(group) => Ok(group as usize),
            None => self
                .reader
                .fail_at_name(&format!("unknown group name {}", self.reader.quote(name)?), name),
        }
    }

    fn look_behind(&mut self, start: usize, negated: bool) -> Outcome<Node> {
        let outer = self.first_group_behind;
        self.first_group_behind = outer.or(Some(self.group_widths.len()));
        let body = self.body(start)?;
        self.first_group_behind = outer;
        let (shortest, longest) = body.width(&self.group_widths);
        match u32::try_from(shortest) {
            Err(_) => Err(pattern_error("looks too much behind", None)),
            Ok(back) if shortest == longest => Ok(Node::Look { back, negated, body }),
            Ok(_) => Err(pattern_error("look-behind requires fixed-width pattern", None)),
        }
    }

    fn conditional(&mut self, start: usize) -> Outcome<Node> {
        let _level = descend(" while compiling a pattern")?;
        let (position, name) = (self.reader.position(), self.reader.name(b')', "group name")?);
        let group = match group_number(name) {
            None => self.group_named(name)?,
            Some(0) => return self.reader.fail("bad group number", position),
            Some(MAX_GROUPS..) => {
                return self.reader.fail(&format!("invalid group reference {name}"), position);
            }
            Some(group) => group,
        };
        self.check_from_behind(group)?;
        self.tested_groups.push((group, position));
        self.at_start = false;
        let matched = self.sequence()?;
        let otherwise =
            if self.reader.take(b'|') { self.sequence()? } else { Node::Sequence(Vec::new()) };
        if self.reader.scanner.peek() == Some(b'|') {
            return self
                .reader
                .fail("conditional backref with more than two branches", self.reader.position());
        }
        self.close(start)?;
        Ok(Node::Conditional(group, Box::new([matched, otherwise])))
    }

    /// `(?i)` or `(?i-s:...)`.
    fn with_flags(&mut self, start: usize) -> Outcome<Option<Node>> {
        let on = self.flag_letters(true)?;
        let end = self.flags_end(b"-:)", "missing -, : or )")?;
        if end == b')' {
            if !self.at_start {
                return self.reader.fail("global flags not at the start of the expression", start);
            }
            self.global_flags |= on;
            self.flags = with_alphabet(self.reader.source, self.global_flags);
            return Ok(None);
        }
        let off = if end == b'-' { self.flag_letters(false)? } else { 0 };
        match (end, off) {
            (b'-', 0) => self.flags_end(b"", "missing flag")?,
            (b'-', _) => self.flags_end(b":", "missing :")?,
            _ => end,
        };
        if on & off != 0 {
            return self
                .reader
                .fail("bad inline flags: flag turned on and off", self.reader.position() - 1);
        }
        let (outer, replaced) = (self.flags, if on & ALPHABETS != 0 { ALPHABETS } else { 0 });
        self.flags = outer & !replaced & !off | on;
        let body = self.body(start)?;
        self.flags = outer;
        Ok(Some(*body))
    }

    fn flag_letters(&mut self, turns_on: bool) -> Outcome<u32> {
        let mut flags = 0;
        while let Some(flag) = self.reader.scanner.peek().and_then(flag_of) {
            self.reader.scanner.position += 1;
            flags |= flag;
            let problem = match (flag, self.reader.source.is_str()) {
                _ if !turns_on && flag & ALPHABETS != 0 => "cannot turn off flags 'a', 'u' and 'L'",
                (flag::LOCALE, true) => "cannot use 'L' flag with a str pattern",
                (flag::UNICODE, false) => "cannot use 'u' flag with a bytes pattern",
                _ if (flags & ALPHABETS).count_ones() > 1 => {
                    "flags 'a', 'u' and 'L' are incompatible"
                }
                _ => continue,
            };
            return self
                .reader
                .fail(&format!("bad inline flags: {problem}"), self.reader.position());
        }
        Ok(flags)
    }

    fn flags_end(&mut self, choices: &[u8], missing: &str) -> Outcome<u8> {
        let (position, scanner) = (self.reader.position(), &mut self.reader.scanner);
        match (scanner.take(choices), scanner.units.get(position)) {
            (Some(end), _) => Ok(end),
            (_, Some(code)) if unicode::is(unicode::ALPHA, code) => {
                self.reader.fail("unknown flag", position)
            }
            _ => self.reader.fail(missing, position),
        }
    }
}
