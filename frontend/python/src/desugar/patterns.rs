//! `match`, which becomes an `if` whose tests take the subject apart into temporaries.

use davit_frontend::Span;
use davit_python_abi::operators::Binary;
use davit_python_abi::routines::Routine;
use indexmap::IndexMap;
use ruff_python_ast::{self as ast, CmpOp, Pattern};

use super::Desugarer;
use super::expressions::comparison;
use crate::hir::Operation;
use crate::tree::{Block, Expr, ExprKind, Stmt, StmtKind, SymbolId, Target};

/// The temporary for each name that a case captures. Names are bound only once all of it matches.
type Captures = IndexMap<SymbolId, SymbolId>;

/// A conjunction in the making, with the statements to run before its next test.
#[derive(Default)]
struct Tests {
    tests: Vec<Expr>,
    pending: Block,
}

impl Tests {
    fn require(&mut self, test: Expr) {
        self.tests.push(test.after(std::mem::take(&mut self.pending)));
    }
}

impl Desugarer<'_> {
    pub(super) fn match_statement(&mut self, statement: &ast::StmtMatch, block: &mut Block) {
        let subject = self.expression(&statement.subject);
        let subject = self.hold(subject, block);
        let mut arms = Vec::new();
        for case in &statement.cases {
            let span = self.span(&case.pattern);
            let (mut tests, mut captures) = Default::default();
            self.pattern(&case.pattern, subject, &mut tests, &mut captures);
            let bind = |(name, held)| Stmt::assign(name, Expr::name(held, span));
            tests.pending.extend(captures.into_iter().map(bind));
            if let Some(guard) = &case.guard {
                tests.require(self.expression(guard));
            }
            arms.push((self.conjunction(tests, span), self.block(&case.body)));
        }
        block.push(StmtKind::If { arms, otherwise: Block::new() }.at(self.span(statement)));
    }

    fn conjunction(&mut self, mut tests: Tests, span: Span) -> Expr {
        if !tests.pending.is_empty() || tests.tests.is_empty() {
            tests.require(self.boolean(true, span));
        }
        ExprKind::And(tests.tests).at(span)
    }

    fn pattern(
        &mut self,
        pattern: &Pattern,
        subject: SymbolId,
        tests: &mut Tests,
        captures: &mut Captures,
    ) {
        let span = self.span(pattern);
        let value = || Expr::name(subject, span);
        match pattern {
            Pattern::MatchValue(it) => {
                tests.require(comparison(CmpOp::Eq, value(), self.expression(&it.value), span));
            }
            Pattern::MatchSingleton(it) => {
                let singleton = match it.value {
                    ast::Singleton::None => self.none(span),
                    other => self.boolean(other == ast::Singleton::True, span),
                };
                tests.require(comparison(CmpOp::Is, value(), singleton, span));
            }
            Pattern::MatchStar(it) => self.capture(it.name.as_ref(), value(), tests, captures),
            Pattern::MatchAs(it) => {
                if let Some(inner) = &it.pattern {
                    self.pattern(inner, subject, tests, captures);
                }
                self.capture(it.name.as_ref(), value(), tests, captures);
            }
            Pattern::MatchOr(it) => {
                let alternatives = it.patterns.iter().map(|alternative| {
                    let mut tests = Tests::default();
                    self.pattern(alternative, subject, &mut tests, captures);
                    self.conjunction(tests, span)
                });
                tests.require(ExprKind::Or(alternatives.collect()).at(span));
            }
            Pattern::MatchSequence(it) => self.sequence_pattern(it, subject, tests, captures),
            Pattern::MatchMapping(it) => {
                let keys = self.tuple(&it.keys, span);
                let keys = self.hold(keys, &mut tests.pending);
                let operands = || [value(), Expr::name(keys, span)];
                let values = Expr::routine(Routine::MatchKeys, operands(), span);
                self.parts(values, it.patterns.iter(), tests, captures);
                let rest = Expr::routine(Routine::MatchRest, operands(), span);
                self.capture(it.rest.as_ref(), rest, tests, captures);
            }
            Pattern::MatchClass(it) => {
                let ast::PatternArguments { patterns, keywords, .. } = &it.arguments;
                let names = self.program.intern_names(keywords.iter().map(|it| it.attr.as_str()));
                let names = Expr::operation(Operation::Constant(names), [], span);
                let (class, count) = (self.expression(&it.cls), self.integer(patterns.len(), span));
                let operands = [value(), class, count, names];
                let patterns = patterns.iter().chain(keywords.iter().map(|it| &it.pattern));
                self.parts(
                    Expr::routine(Routine::MatchClass, operands, span),
                    patterns,
                    tests,
                    captures,
                );
            }
        }
    }

    fn capture(
        &mut self,
        name: Option<&ast::Identifier>,
        value: Expr,
        tests: &mut Tests,
        captures: &mut Captures,
    ) {
        if let Some(name) = name {
            let held = *captures.entry(self.bind(name)).or_insert_with(|| self.temporary());
            tests.pending.push(Stmt::assign(held, value));
        }
    }

    /// Matches each pattern with its item of `values`, which is a tuple, or `None` for no match.
    fn parts<'p>(
        &mut self,
        values: Expr,
        patterns: impl Iterator<Item = &'p Pattern>,
        tests: &mut Tests,
        captures: &mut Captures,
    ) {
        let span = values.span;
        let values = self.hold(values, &mut tests.pending);
        tests.require(self.is_some(Expr::name(values, span)));
        for (index, pattern) in (0..).zip(patterns).filter(|(_, pattern)| !is_wildcard(pattern)) {
            let item =
                Expr::operation(Operation::TupleItem(index), [Expr::name(values, span)], span);
            let item = self.hold(item, &mut tests.pending);
            self.pattern(pattern, item, tests, captures);
        }
    }

    fn sequence_pattern(
        &mut self,
        pattern: &ast::PatternMatchSequence,
        subject: SymbolId,
        tests: &mut Tests,
        captures: &mut Captures,
    ) {
        let (span, patterns) = (self.span(pattern), &pattern.patterns);
        let value = || Expr::name(subject, span);
        let length = || Expr::routine(Routine::Length, [value()], span);
        let star = patterns.iter().position(Pattern::is_match_star);
        tests.require(Expr::routine(Routine::MatchSequence, [value()], span));
        let least = self.integer(patterns.len() - usize::from(star.is_some()), span);
        tests.require(comparison(
            if star.is_some() { CmpOp::GtE } else { CmpOp::Eq },
            length(),
            least,
            span,
        ));

        // A surplus that is not wanted is not copied.
        let is_indexed =
            star.map_or(patterns.iter().all(is_wildcard), |star| is_wildcard(&patterns[star]));
        let items: Vec<_> = patterns.iter().map(|_| self.temporary()).collect();
        if !is_indexed {
            let targets = items.iter().copied().map(Target::Name).collect();
            tests
                .pending
                .push(StmtKind::Assign(Target::Unpack { targets, star, span }, value()).at(span));
        }
        for (index, pattern) in patterns.iter().enumerate().filter(|(_, it)| !is_wildcard(it)) {
            if is_indexed {
                let mut key = self.integer(index, span);
                if Some(index) > star {
                    let operands = [length(), self.integer(patterns.len() - index, span)];
                    key = Expr::operation(Operation::Binary(Binary::Subtract), operands, span);
                }
                let item = Expr::routine(Routine::GetItem, [value(), key], span);
                tests.pending.push(Stmt::assign(items[index], item));
            }
            self.pattern(pattern, items[index], tests, captures);
        }
    }
}

fn is_wildcard(pattern: &Pattern) -> bool {
    matches!(
        pattern,
        Pattern::MatchAs(ast::PatternMatchAs { pattern: None, name: None, .. })
            | Pattern::MatchStar(ast::PatternMatchStar { name: None, .. })
    )
}
