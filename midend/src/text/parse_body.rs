//! Reads a function's body. Each constant operand becomes an instruction just before its use.

use std::collections::BTreeMap;

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::lex::{Result, Span, Token, fail};
use super::parse::Parser;
use super::{OPERATIONS, lane_operation};
use crate::ir::{
    Access, BlockId, Body, Edge, InlinedId, Inst, Op, Position, Slot, SlotId, Symbol, Terminator,
    Type, Value, Values,
};

/// For each block, the spans of its instructions and then of its terminator.
pub type BodySpans = IndexVec<BlockId, Vec<Span>>;

/// Reads from after the opening brace to after the closing one.
pub fn parse_body(parser: &mut Parser<'_>) -> Result<(Body, BodySpans)> {
    parser.tokens.end_of_line()?;
    let mut reader = BodyParser {
        parser,
        body: Body::default(),
        spans: BodySpans::new(),
        values: Names::default(),
        blocks: Names::default(),
        slots: Names::default(),
        inlined: Vec::new(),
        line: Vec::new(),
    };
    while reader.parser.tokens.eat_word("slot") {
        reader.slot()?;
    }
    while reader.parser.tokens.eat_word("inlined.call") {
        reader.inlined_call()?;
    }
    reader.block()?;
    while !reader.parser.tokens.eat_mark('}') {
        reader.block()?;
    }
    reader.blocks.check("block `")?;
    reader.values.check("`%")?;
    reader.slots.check("slot `$")?;
    Ok((reader.body, reader.spans))
}

/// Names that may be used before they are defined.
struct Names<T> {
    known: FxHashMap<String, T>,
    /// Each with its first use.
    undefined: BTreeMap<String, Span>,
}

impl<T> Default for Names<T> {
    fn default() -> Self {
        Names { known: FxHashMap::default(), undefined: BTreeMap::new() }
    }
}

impl<T: Copy> Names<T> {
    fn mention(&mut self, name: String, span: Span, new: impl FnOnce() -> T) -> T {
        *self.known.entry(name).or_insert_with_key(|name| {
            self.undefined.insert(name.clone(), span);
            new()
        })
    }

    fn define(&mut self, name: &str, span: Span, new: impl FnOnce() -> T) -> Result<T> {
        let meaning = self.mention(name.to_owned(), span.clone(), new);
        match self.undefined.remove(name) {
            Some(_) => Ok(meaning),
            None => fail(span, format!("`{name}` is defined twice")),
        }
    }

    fn check(&self, prefix: &str) -> Result<()> {
        match self.undefined.iter().min_by_key(|(_, span)| span.start) {
            Some((name, span)) => fail(span.clone(), format!("{prefix}{name}` is not defined")),
            None => Ok(()),
        }
    }
}

struct BodyParser<'a, 'text> {
    parser: &'a mut Parser<'text>,
    body: Body,
    spans: BodySpans,
    values: Names<Value>,
    blocks: Names<BlockId>,
    slots: Names<SlotId>,
    inlined: Vec<Option<InlinedId>>,
    /// The instructions of the line being read.
    line: Vec<Inst>,
}

impl BodyParser<'_, '_> {
    fn name(&mut self) -> Result<(Span, String)> {
        Ok((self.parser.tokens.span(), self.parser.tokens.name()?))
    }

    fn slot(&mut self) -> Result<()> {
        self.parser.tokens.mark('$')?;
        let (span, name) = self.name()?;
        let tokens = &mut self.parser.tokens;
        let size = tokens.integer()?;
        let align = if tokens.eat_word("align") { tokens.integer()? } else { 8 };
        self.slots.define(&name, span, || self.body.slots.push(Slot { size, align }))?;
        tokens.end_of_line()
    }

    fn block(&mut self) -> Result<()> {
        let Token::Word(_) = self.parser.tokens.peek() else {
            return self.parser.tokens.expected("a block's label");
        };
        let (span, name) = self.name()?;
        let block = self.blocks.define(&name, span, || self.body.new_block(false))?;
        self.body.blocks[block].params = self.arguments(Self::definition)?.into_vec();
        self.body.blocks[block].cold = self.parser.tokens.eat_word("cold");
        self.parser.tokens.mark(':')?;
        self.parser.tokens.end_of_line()?;
        loop {
            let first = self.parser.tokens.span();
            let terminator = self.terminator()?;
            if terminator.is_none() {
                self.inst()?;
            }
            let span = self.parser.tokens.span_from(&first);
            let position = self.parser.position(&self.inlined)?;
            self.parser.tokens.end_of_line()?;
            self.spans.resize(self.body.blocks.len(), Vec::new());
            let (spans, block) = (&mut self.spans[block], &mut self.body.blocks[block]);
            block.insts.extend(self.line.drain(..).map(|inst| Inst { position, ..inst }));
            spans.resize(block.insts.len() + usize::from(terminator.is_some()), span);
            if let Some(terminator) = terminator {
                (block.terminator, block.position) = (terminator, position);
                return Ok(());
            }
        }
    }

    fn inlined_call(&mut self) -> Result<()> {
        let callee = self.parser.origin()?;
        self.parser.tokens.one_of(&[("called", ())], "`called`")?;
        let at = self.parser.position(&self.inlined)?;
        self.inlined.push(self.body.inlined.enter(callee, at));
        self.parser.tokens.end_of_line()
    }

    fn inst(&mut self) -> Result<()> {
        let mut results = Values::new();
        if self.parser.tokens.peek() == Token::Mark('%') {
            results = self.separated(Self::definition)?;
            self.parser.tokens.mark('=')?;
        }
        let (op, args) = if let Some(op) = self.parser.tokens.eat_one_of(OPERATIONS) {
            (op, self.separated(Self::operand)?)
        } else if let Token::Word(word) = self.parser.tokens.peek()
            && let Some(op) = lane_operation(word)
        {
            self.parser.tokens.take();
            (op, self.separated(Self::operand)?)
        } else if self.parser.tokens.eat_word("load") {
            let (access, address) = self.access()?;
            (Op::Load(access), Values::from_slice(&[address]))
        } else if self.parser.tokens.eat_word("store") {
            let (access, address) = self.access()?;
            self.parser.tokens.mark(',')?;
            (Op::Store(access), Values::from_slice(&[address, self.operand()?]))
        } else if self.parser.tokens.eat_word("call") {
            let span = self.parser.tokens.span();
            let Symbol::Function(callee) = self.parser.symbol()? else {
                return fail(self.parser.tokens.span_from(&span), "this is data, not a function");
            };
            (Op::Call(callee), self.arguments(Self::operand)?)
        } else if self.parser.tokens.eat_word("call.indirect") {
            let (callee, mut args) = (self.operand()?, self.arguments(Self::operand)?);
            args.insert(0, callee);
            (Op::CallIndirect, args)
        } else if results.is_empty() {
            return self.parser.tokens.expected("an instruction or a terminator");
        } else {
            return self.parser.tokens.expected("an operation");
        };
        self.line.push(Inst { op, args, results, position: Position::NONE });
        Ok(())
    }

    fn access(&mut self) -> Result<(Access, Value)> {
        let (alias, address) = (self.parser.alias()?, self.operand()?);
        Ok((Access { offset: self.parser.tokens.offset()?, alias }, address))
    }

    fn terminator(&mut self) -> Result<Option<Terminator>> {
        let tokens = &mut self.parser.tokens;
        Ok(Some(if tokens.eat_word("jump") {
            Terminator::Jump(self.edge()?)
        } else if tokens.eat_word("branch") {
            let condition = self.operand()?;
            Terminator::Branch { condition, then: self.next_edge()?, otherwise: self.next_edge()? }
        } else if tokens.eat_word("switch") {
            self.switch()?
        } else if tokens.eat_word("return") {
            let bare = tokens.at_end_of_line() || tokens.peek() == Token::Word("at");
            Terminator::Return(if bare { Values::new() } else { self.separated(Self::operand)? })
        } else if tokens.eat_word("unreachable") {
            Terminator::Unreachable
        } else {
            return Ok(None);
        }))
    }

    fn switch(&mut self) -> Result<Terminator> {
        let (value, mut cases) = (self.operand()?, Vec::new());
        loop {
            self.parser.tokens.mark(',')?;
            if self.parser.tokens.eat_word("default") {
                self.parser.tokens.mark(':')?;
                return Ok(Terminator::Switch { value, cases, default: self.edge()? });
            }
            let case = self.parser.tokens.integer()?;
            self.parser.tokens.mark(':')?;
            cases.push((case, self.edge()?));
        }
    }

    fn next_edge(&mut self) -> Result<Edge> {
        self.parser.tokens.mark(',').and_then(|()| self.edge())
    }

    fn edge(&mut self) -> Result<Edge> {
        let (span, name) = self.name()?;
        let target = self.blocks.mention(name, span, || self.body.new_block(false));
        Ok(Edge { target, args: self.arguments(Self::operand)? })
    }

    fn definition(&mut self) -> Result<Value> {
        self.parser.tokens.mark('%')?;
        let (span, name) = self.name()?;
        let value = self.values.define(&name, span, || self.body.new_value(Type::I64))?;
        let info = &mut self.body.values[value];
        info.ty = self.parser.annotation(Type::I64)?;
        // A number at the end only tells values apart.
        let is_number = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
        let numbered = name.rsplit_once('.').filter(|(_, last)| is_number(last));
        let stem = numbered.map_or(name.as_str(), |(stem, _)| stem);
        info.name = (!is_number(stem)).then(|| stem.into());
        Ok(value)
    }

    fn operand(&mut self) -> Result<Value> {
        if self.parser.tokens.eat_mark('%') {
            let (span, name) = self.name()?;
            return Ok(self.values.mention(name, span, || self.body.new_value(Type::I64)));
        }
        let (op, ty) = if self.parser.tokens.eat_mark('$') {
            let (span, name) = self.name()?;
            (Op::SlotAddress(self.slots.mention(name, span, || SlotId::new(0))), Type::I64)
        } else if self.parser.tokens.peek() == Token::Mark('@') {
            (self.parser.symbol()?.address(), Type::I64)
        } else if self.parser.tokens.peek() == Token::Mark('{') {
            self.vector()?
        } else {
            self.parser.number("an operand")?
        };
        let value = self.body.new_value(ty);
        self.line.push(Inst::new(op, &[], &[value], Position::NONE));
        Ok(value)
    }

    /// Floats in braces, whose number gives the type.
    fn vector(&mut self) -> Result<(Op, Type)> {
        let (first, mut lanes) = (self.parser.tokens.span(), Vec::new());
        while self.parser.tokens.eat_mark(if lanes.is_empty() { '{' } else { ',' }) {
            let span = self.parser.tokens.span();
            let (Op::Float(bits), _) = self.parser.number("a float")? else {
                return fail(span, "the lanes of a vector are floats");
            };
            lanes.push(f64::from_bits(bits));
        }
        self.parser.tokens.mark('}')?;
        match [Type::F32x4, Type::F64x2].into_iter().find(|ty| ty.lanes() == lanes.len()) {
            Some(ty) => Ok((Op::vector(ty, |index| lanes[index]), ty)),
            None => fail(self.parser.tokens.span_from(&first), "a vector has two or four lanes"),
        }
    }

    fn separated(&mut self, item: fn(&mut Self) -> Result<Value>) -> Result<Values> {
        let mut values = Values::new();
        while values.is_empty() || self.parser.tokens.eat_mark(',') {
            values.push(item(self)?);
        }
        Ok(values)
    }

    /// Values in parentheses, which may be left out when there are none.
    fn arguments(&mut self, item: fn(&mut Self) -> Result<Value>) -> Result<Values> {
        if !self.parser.tokens.eat_mark('(') || self.parser.tokens.eat_mark(')') {
            return Ok(Values::new());
        }
        let values = self.separated(item)?;
        self.parser.tokens.mark(')').map(|()| values)
    }
}
