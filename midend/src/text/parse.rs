//! Reads a module's declarations.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::lex::{Result, Span, Token, Tokens, fail, unescape};
use super::parse_body::{BodySpans, parse_body};
use super::{ALIAS_KINDS, IMAGE_ROLES, INLININGS, LINKAGES, TYPES};
use crate::ir::{
    AliasClass, AliasId, AliasSet, Data, FileId, FuncId, Function, InlinedId, Linkage, Module, Op,
    Origin, Position, Signature, Symbol, Type,
};
use crate::verify::{Place, verify};

/// Reads a module and verifies it.
pub fn parse(text: &str) -> Result<Module> {
    read(text).map(|parser| parser.module)
}

/// Like [`parse`], but text that declares no file is its own source. `locate` gives the position
/// of an offset in it.
pub fn parse_located(text: &str, locate: impl Fn(usize) -> Position) -> Result<Module> {
    let Parser { mut module, name_spans, body_spans, .. } = read(text)?;
    if module.files.is_empty() {
        for (id, function) in module.functions.iter_mut_enumerated() {
            let Some(body) = &mut function.body else { continue };
            let positions = body.blocks.iter_mut().flat_map(|block| block.positions_mut());
            for (position, span) in positions.zip(body_spans[id].iter().flatten()) {
                *position = locate(span.start);
            }
            let name = function.origin.as_ref().map_or(&*function.name, |origin| &origin.name);
            let declared = locate(name_spans[&Symbol::Function(id)].start);
            function.origin = Some(Origin::new(name, declared));
        }
    }
    Ok(module)
}

fn read(text: &str) -> Result<Parser<'_>> {
    let mut parser = Parser {
        tokens: Tokens::new(text)?,
        module: Module::default(),
        symbols: FxHashMap::default(),
        aliases: FxHashMap::default(),
        name_spans: FxHashMap::default(),
        body_spans: IndexVec::new(),
    };
    parser.declare_symbols()?;
    parser.tokens.skip_blank_lines();
    while parser.tokens.peek() != Token::EndOfText {
        parser.declaration()?;
        parser.tokens.end_of_line()?;
    }
    let Err(fault) = verify(&parser.module) else { return Ok(parser) };
    let span = match (fault.symbol, fault.place) {
        (Symbol::Function(function), Some(Place { block, line })) => {
            &parser.body_spans[function][block][line]
        }
        _ => &parser.name_spans[&fault.symbol],
    };
    fail(span.clone(), fault.message)
}

pub(super) struct Parser<'a> {
    pub tokens: Tokens<'a>,
    pub module: Module,
    symbols: FxHashMap<String, Symbol>,
    aliases: FxHashMap<String, AliasId>,
    name_spans: FxHashMap<Symbol, Span>,
    body_spans: IndexVec<FuncId, BodySpans>,
}

/// Larger data could not be reached by the code that the back end emits.
const MAX_DATA_BYTES: u64 = i32::MAX as u64;

impl Parser<'_> {
    /// Finds every function and data object first, so that uses may come before declarations.
    fn declare_symbols(&mut self) -> Result<()> {
        while self.tokens.peek() != Token::EndOfText {
            let linkage = self.tokens.eat_one_of(LINKAGES).unwrap_or(Linkage::Local);
            let kind = self.tokens.peek();
            if (self.tokens.eat_word("function") || self.tokens.eat_word("data"))
                && self.tokens.eat_mark('@')
            {
                let (span, name) = (self.tokens.span(), self.tokens.name()?);
                let symbol = if kind == Token::Word("data") {
                    Symbol::Data(self.module.add_data(Data::new(&name, linkage, false)))
                } else {
                    self.body_spans.push(BodySpans::new());
                    let function = Function::new(&name, Signature::default(), linkage);
                    Symbol::Function(self.module.add_function(function))
                };
                if self.symbols.contains_key(&name) {
                    return fail(span, format!("`@{name}` is declared twice"));
                }
                self.symbols.insert(name, symbol);
                self.name_spans.insert(symbol, span);
            }
            while !matches!(self.tokens.take(), Token::EndOfLine | Token::EndOfText) {}
        }
        self.tokens.rewind();
        Ok(())
    }

    fn declaration(&mut self) -> Result<()> {
        if self.tokens.eat_word("file") {
            self.module.files.push(self.tokens.name()?);
            return Ok(());
        }
        if self.tokens.eat_word("alias") {
            let (span, name) = (self.tokens.span(), self.tokens.name()?);
            let kind = self.tokens.one_of(ALIAS_KINDS, "`any`, `record` or `immutable`")?;
            let class = self.module.aliases.push(AliasClass::new(&name, kind));
            if self.tokens.eat_word("within") {
                let (span, outer) = (self.tokens.span(), self.alias()?);
                let declared = &self.module.aliases[outer];
                if declared.kind != kind || declared.within.is_some() {
                    return fail(span, "this class must be of the same kind, and within no other");
                }
                self.module.aliases[class].within = Some(outer);
            }
            if self.tokens.eat_word("from") {
                let (first, least) = (self.tokens.span(), self.tokens.integer()?);
                self.tokens.one_of(&[("to", ())], "`to`")?;
                let greatest = self.tokens.integer()?;
                if least > greatest {
                    return fail(
                        self.tokens.span_from(&first),
                        "no integer is within these bounds",
                    );
                }
                self.module.aliases[class].bounds = Some((least, greatest));
            }
            return match self.aliases.insert(name, class) {
                Some(_) => fail(span, "this alias class is declared twice"),
                None => Ok(()),
            };
        }
        self.tokens.eat_one_of(LINKAGES);
        if !self.tokens.eat_word("function") && !self.tokens.eat_word("data") {
            return self.tokens.expected("`function`, `data`, `alias` or `file`");
        }
        match self.symbol()? {
            Symbol::Function(function) => self.function(function),
            Symbol::Data(id) => {
                self.module.data[id] = self.data(self.module.data[id].clone())?;
                Ok(())
            }
        }
    }

    fn function(&mut self, id: FuncId) -> Result<()> {
        let mut function = self.module.functions[id].clone();
        function.signature.params = self.list(Self::ty)?;
        if self.tokens.eat(Token::Arrow) {
            function.signature.results = self.separated(Self::ty)?;
        }
        loop {
            if let Some(inlining) = self.tokens.eat_one_of(INLININGS) {
                function.inlining = inlining;
            } else if let Some(role) = self.tokens.eat_one_of(IMAGE_ROLES) {
                function.image = Some(role);
            } else if self.tokens.eat_word("origin") {
                function.origin = Some(self.origin()?);
            } else if self.tokens.eat_word("allocates") {
                function.allocates = true;
            } else if self.tokens.eat_word("barrier") {
                function.barrier = true;
            } else if self.tokens.eat_word("reads") {
                function.effects.reads = AliasSet::of(self.list(Self::alias)?);
            } else if self.tokens.eat_word("writes") {
                function.effects.writes = AliasSet::of(self.list(Self::alias)?);
            } else {
                break;
            }
        }
        if self.tokens.eat_mark('{') {
            let (body, spans) = parse_body(self)?;
            (function.body, self.body_spans[id]) = (Some(body), spans);
        }
        self.module.functions[id] = function;
        Ok(())
    }

    fn data(&mut self, mut data: Data) -> Result<Data> {
        data.writable = self.tokens.eat_word("writable");
        if self.tokens.eat_word("align") {
            data.align = self.tokens.integer()?;
        }
        if !self.tokens.eat_mark('{') {
            return Ok(data);
        }
        self.tokens.skip_blank_lines();
        while !self.tokens.eat_mark('}') {
            let first = self.tokens.span();
            self.datum(&mut data)?;
            if data.size > MAX_DATA_BYTES {
                return fail(self.tokens.span_from(&first), "data must be smaller than 2 GiB");
            }
            self.tokens.eat_mark(',');
            self.tokens.skip_blank_lines();
        }
        Ok(data)
    }

    fn datum(&mut self, data: &mut Data) -> Result<()> {
        match self.tokens.peek() {
            Token::Quoted(written) => {
                data.push_bytes(&unescape(written, &self.tokens.span())?);
                self.tokens.take();
            }
            Token::Word("zeros") => {
                self.tokens.take();
                data.push_zeros(self.tokens.integer::<u32>()?.into());
            }
            Token::Mark('@') => {
                data.push_address(self.symbol()?, self.tokens.offset()?);
            }
            _ => {
                let (op, ty) = self.number("a number, a string, an address or `zeros`")?;
                let bits = op.constant_bits(ty).expect("numbers are constants");
                data.push_bytes(&bits.to_le_bytes()[..ty.bytes() as usize]);
            }
        }
        Ok(())
    }

    pub fn symbol(&mut self) -> Result<Symbol> {
        let first = self.tokens.span();
        self.tokens.mark('@')?;
        let name = self.tokens.name()?;
        match self.symbols.get(&name) {
            Some(&symbol) => Ok(symbol),
            None => fail(self.tokens.span_from(&first), format!("`@{name}` is not declared")),
        }
    }

    pub fn alias(&mut self) -> Result<AliasId> {
        let (span, name) = (self.tokens.span(), self.tokens.name()?);
        match self.aliases.get(&name) {
            Some(&class) => Ok(class),
            None => fail(span, format!("no alias class `{name}` is declared above")),
        }
    }

    pub fn origin(&mut self) -> Result<Origin> {
        Ok(Origin::new(&self.tokens.name()?, self.position(&[])?))
    }

    /// `at FILE:LINE:COLUMN [in CALL]`, if it is there. `calls` are the body's inlined calls.
    pub fn position(&mut self, calls: &[Option<InlinedId>]) -> Result<Position> {
        let tokens = &mut self.tokens;
        if !tokens.eat_word("at") {
            return Ok(Position::NONE);
        }
        let (span, file) = (tokens.span(), tokens.integer::<u32>()? as usize);
        if file >= self.module.files.len() {
            return fail(span, format!("no file {file} is declared above; files count from 0"));
        }
        let line = tokens.mark(':').and_then(|()| tokens.integer())?;
        let column = tokens.mark(':').and_then(|()| tokens.integer())?;
        let position = Position::new(FileId::new(file), line, column);
        if !tokens.eat_word("in") {
            return Ok(position);
        }
        let (span, call) = (tokens.span(), tokens.integer::<u32>()? as usize);
        match calls.get(call) {
            Some(&inlined) => Ok(position.inside(inlined)),
            None => fail(span, format!("no inlined call {call} is declared above")),
        }
    }

    fn ty(&mut self) -> Result<Type> {
        self.tokens.one_of(TYPES, "a type")
    }

    /// `: TYPE`, or `default` when it is not written.
    pub fn annotation(&mut self, default: Type) -> Result<Type> {
        if self.tokens.eat_mark(':') { self.ty() } else { Ok(default) }
    }

    /// An integer with a float type gives the bits of an `f64`, which is how a NaN is written.
    pub fn number(&mut self, wanted: &str) -> Result<(Op, Type)> {
        let first = self.tokens.span();
        let sign = if self.tokens.eat_mark('-') { -1 } else { 1 };
        let (op, ty, fits) = if let Some(magnitude) = self.tokens.peek_magnitude() {
            self.tokens.take();
            let (value, ty) = (sign * i128::from(magnitude), self.annotation(Type::I64)?);
            let bits = if ty.is_float() { 64 } else { ty.bits() };
            let op = match ty.is_float() {
                true => Op::Float(value as u64),
                false => Op::Int(ty.wrap(value as i64)),
            };
            (op, ty, (-1 << (bits - 1)..1 << bits).contains(&value))
        } else if let Token::Word(word) = self.tokens.peek()
            && let Ok(magnitude) = word.parse::<f64>()
        {
            self.tokens.take();
            let (value, ty) = (magnitude.copysign(sign as f64), self.annotation(Type::F64)?);
            let value = if ty == Type::F32 { f64::from(value as f32) } else { value };
            let is_integer = word.bytes().all(|byte| byte.is_ascii_digit());
            (Op::Float(value.to_bits()), ty, ty.is_float() && !is_integer)
        } else {
            return self.tokens.expected(wanted);
        };
        match fits && !ty.is_vector() {
            true => Ok((op, ty)),
            false => fail(self.tokens.span_from(&first), "this number does not fit its type"),
        }
    }

    /// One item or more, with commas between.
    pub fn separated<T>(&mut self, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.tokens.eat_mark(',') {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Any number of items in parentheses.
    fn list<T>(&mut self, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.tokens.mark('(')?;
        if self.tokens.eat_mark(')') {
            return Ok(Vec::new());
        }
        let items = self.separated(item)?;
        self.tokens.mark(')').map(|()| items)
    }
}
