//! Steps through the tokens, and knows the words of each version.

use davit_frontend::{Diagnostic, Span};
use rustc_hash::FxHashSet;

use super::Name;
use super::lex::Token;
use crate::{Result, error};

const MAX_DEPTH: usize = 2000;

pub const TYPE_WORDS: &[&str] = &[
    "bool", "int", "real", "string", "vec2", "vec3", "vec4", "mat2", "mat3", "mat4", "tensor",
    "image", "field", "kernel",
];
const OTHER_KEYWORDS: &[&str] = &[
    "continue",
    "die",
    "else",
    "false",
    "foreach",
    "function",
    "identity",
    "if",
    "in",
    "input",
    "nan",
    "new",
    "output",
    "print",
    "return",
    "stabilize",
    "strand",
    "true",
    "update",
    "zeros",
];
const ONLY_IN_1: &[&str] = &["global", "initially", "load"];
const ONLY_IN_2: &[&str] = &[
    "const",
    "create_array",
    "create_collection",
    "initialize",
    "load_image",
    "load_sequence",
    "mat2",
    "mat3",
    "mat4",
    "start",
];

pub struct Parser<'a> {
    pub tokens: Vec<(Token<'a>, Span)>,
    pub next: usize,
    pub is_version_2: bool,
    /// How many norms are open, since the last bracket.
    pub open_norms: usize,
    pub assigned: FxHashSet<&'a str>,
    depth: usize,
}

impl<'a> Parser<'a> {
    pub fn new(tokens: Vec<(Token<'a>, Span)>) -> Self {
        Parser {
            tokens,
            next: 0,
            is_version_2: false,
            open_norms: 0,
            assigned: FxHashSet::default(),
            depth: 0,
        }
    }

    pub fn ahead(&self, distance: usize) -> (Token<'a>, Span) {
        self.tokens[(self.next + distance).min(self.tokens.len() - 1)]
    }

    pub fn peek(&self) -> Token<'a> {
        self.ahead(0).0
    }

    pub fn span(&self) -> Span {
        self.ahead(0).1
    }

    /// From the start of `first` to the end of the last token taken.
    pub fn since(&self, first: Span) -> Span {
        first.to(self.tokens[self.next - 1].1)
    }

    pub fn take(&mut self) -> Token<'a> {
        let token = self.peek();
        self.next += usize::from(token != Token::End);
        token
    }

    fn is_of_other_version(&self, word: &str) -> bool {
        (if self.is_version_2 { ONLY_IN_1 } else { ONLY_IN_2 }).contains(&word)
    }

    /// The next token, if it is a symbol or a keyword of this version.
    pub fn keyword(&self) -> Option<&'static str> {
        match self.peek() {
            Token::Symbol(symbol) => Some(symbol),
            Token::Word(word) if !self.is_of_other_version(word) => {
                let lists = [TYPE_WORDS, OTHER_KEYWORDS, ONLY_IN_1, ONLY_IN_2];
                lists.into_iter().flatten().copied().find(|&keyword| keyword == word)
            }
            _ => None,
        }
    }

    pub fn at(&self, keyword: &str) -> bool {
        self.keyword() == Some(keyword)
    }

    pub fn eat_one_of(&mut self, keywords: &[&str]) -> Option<&'static str> {
        self.keyword().filter(|next| keywords.contains(next)).inspect(|_| self.next += 1)
    }

    pub fn eat(&mut self, keyword: &str) -> bool {
        self.eat_one_of(&[keyword]).is_some()
    }

    pub fn expect(&mut self, keyword: &str) -> Result<()> {
        if self.eat(keyword) {
            return Ok(());
        } else if keyword == ";" {
            let last = self.tokens[self.next - 1].1;
            return error(Span { start: last.end, ..last }, "expected `;`");
        }
        self.expected(&format!("`{keyword}`"))
    }

    pub fn expected<T>(&self, what: &str) -> Result<T> {
        let found = match self.peek() {
            Token::Word(word) | Token::Symbol(word) => format!("`{word}`"),
            Token::Int(_) | Token::Real(_) => "a number".to_owned(),
            Token::Text(_) => "a string".to_owned(),
            Token::End => "the end of the file".to_owned(),
        };
        let error = Diagnostic::error(self.span(), format!("expected {what}, found {found}"));
        Err(Box::new(match self.peek() {
            Token::Word(word) if self.is_of_other_version(word) => self.blame_version(error),
            _ => error,
        }))
    }

    pub fn blame_version(&self, error: Diagnostic) -> Diagnostic {
        let [own, other] = if self.is_version_2 { [2, 1] } else { [1, 2] };
        error.note(format!(
            "that is the syntax of `#version {other}.0`, and this file is in {own}.0"
        ))
    }

    /// Refuses a word that only the other version knows, where it is surely meant as a keyword.
    pub fn check_version(&self) -> Result<()> {
        match self.peek() {
            Token::Word(word) if self.is_of_other_version(word) => {
                self.expected("a word of this version")
            }
            _ => Ok(()),
        }
    }

    pub fn name(&mut self) -> Result<Name<'a>> {
        match self.ahead(0) {
            (Token::Word(text), span) if self.keyword().is_none() => {
                self.next += 1;
                Ok(Name { text, span })
            }
            _ => self.expected("a name"),
        }
    }

    pub fn continuity(&mut self) -> Result<u32> {
        let Token::Int(number @ 0..=1000) = self.peek() else {
            return self.expected("a number of continuous derivatives");
        };
        self.next += 1;
        Ok(number as u32)
    }

    /// Items with commas between, up to and including `close`.
    pub fn list<T>(
        &mut self,
        close: &str,
        item: impl Fn(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(",") {
                return self.expected(&format!("`,` or `{close}`"));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let depth = self.depth;
        self.deepen()?;
        let result = parse(self);
        self.depth = depth;
        result
    }

    /// Notes that the tree is one deeper, until the enclosing [`Parser::nested`] ends.
    pub fn deepen(&mut self) -> Result<()> {
        self.depth += 1;
        match self.depth > MAX_DEPTH {
            true => error(self.span(), format!("this is nested more than {MAX_DEPTH} deep")),
            false => Ok(()),
        }
    }
}
