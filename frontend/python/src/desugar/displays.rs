//! Tuples, lists, sets and dictionaries that are written out, with any `*` and `**` in them.

use davit_frontend::Span;
use davit_python_abi::routines::Routine;
use ruff_python_ast as ast;

use super::Desugarer;
use super::targets::unstarred;
use crate::hir::Constant;
use crate::tree::{Block, Expr, ExprKind};

/// Further items are added one by one, so that few values are alive at once.
const MAX_OPERANDS: usize = 32;

/// How a list or set is made and grown.
struct Collection {
    new: Routine,
    add: Routine,
    extend: Routine,
}

const LIST: Collection =
    Collection { new: Routine::NewList, add: Routine::ListAppend, extend: Routine::ListExtend };
const SET: Collection =
    Collection { new: Routine::NewSet, add: Routine::SetAdd, extend: Routine::SetUpdate };

pub(super) struct Item {
    value: Expr,
    is_starred: bool,
}

impl Item {
    pub(super) fn plain(value: Expr) -> Item {
        Item { value, is_starred: false }
    }
}

impl Desugarer<'_> {
    pub(super) fn items(&mut self, items: &[ast::Expr]) -> Vec<Item> {
        let item = |item| Item {
            value: self.expression(unstarred(item)),
            is_starred: item.is_starred_expr(),
        };
        items.iter().map(item).collect()
    }

    fn constant_tuple(&mut self, items: &[Item], span: Span) -> Option<Expr> {
        let constants =
            items.iter().map(|item| item.value.as_constant().filter(|_| !item.is_starred));
        Some(self.constant(Constant::Tuple(constants.collect::<Option<_>>()?), span))
    }

    pub(super) fn tuple(&mut self, items: &[ast::Expr], span: Span) -> Expr {
        let items = self.items(items);
        self.tuple_of(items, span)
    }

    pub(super) fn tuple_of(&mut self, items: Vec<Item>, span: Span) -> Expr {
        if let Some(constant) = self.constant_tuple(&items, span) {
            constant
        } else if items.len() > MAX_OPERANDS || items.iter().any(|item| item.is_starred) {
            Expr::routine(Routine::ListToTuple, [self.collect(LIST, items, span)], span)
        } else {
            let values: Vec<_> = items.into_iter().map(|item| item.value).collect();
            Expr::routine(Routine::NewTuple, values, span)
        }
    }

    pub(super) fn list(&mut self, items: &[ast::Expr], span: Span) -> Expr {
        let items = self.items(items);
        self.collect(LIST, items, span)
    }

    /// `is_private` says that the program only searches or loops over the set.
    pub(super) fn set(&mut self, items: &[ast::Expr], span: Span, is_private: bool) -> Expr {
        let items = self.items(items);
        let (count, is_constant) = (items.len(), self.constant_tuple(&items, span).is_some());
        let set = self.collect(SET, items, span);
        if is_constant && is_private {
            ExprKind::Once(Box::new(set)).at(span)
        } else if is_constant && (3..=30).contains(&count) {
            // CPython copies such a set from a constant one, which shows in the order of its items.
            self.collect(SET, vec![Item { value: set, is_starred: true }], span)
        } else {
            set
        }
    }

    fn collect(&mut self, collection: Collection, mut items: Vec<Item>, span: Span) -> Expr {
        if items.len() > MAX_OPERANDS
            && let Some(value) = self.constant_tuple(&items, span)
        {
            items = vec![Item { value, is_starred: true }];
        }
        let leading = items.iter().take(MAX_OPERANDS).take_while(|item| !item.is_starred).count();
        let first: Vec<_> = items.drain(..leading).map(|item| item.value).collect();
        let additions = items.into_iter().map(|Item { value, is_starred }| {
            (if is_starred { collection.extend } else { collection.add }, vec![value])
        });
        self.grow(Expr::routine(collection.new, first, span), additions.collect())
    }

    /// Passes `container` to each routine in turn, before the routine's other operands.
    fn grow(&mut self, container: Expr, additions: Vec<(Routine, Vec<Expr>)>) -> Expr {
        if additions.is_empty() {
            return container;
        }
        let (span, mut block) = (container.span, Block::new());
        let container = self.hold(container, &mut block);
        for (routine, mut operands) in additions {
            operands.insert(0, Expr::name(container, span));
            block.push(Expr::routine(routine, operands, span).discarded());
        }
        Expr::name(container, span).after(block)
    }

    pub(super) fn dict(&mut self, dict: &ast::ExprDict) -> Expr {
        let (mut first, mut additions) = (Vec::new(), Vec::new());
        for ast::DictItem { key, value } in &dict.items {
            let operands: Vec<_> =
                key.iter().chain([value]).map(|it| self.expression(it)).collect();
            match key {
                None => additions.push((Routine::DictUpdate, operands)),
                Some(_) if additions.is_empty() && first.len() < MAX_OPERANDS => {
                    first.extend(operands)
                }
                Some(_) => additions.push((Routine::SetItem, operands)),
            }
        }
        self.grow(Expr::routine(Routine::NewDict, first, self.span(dict)), additions)
    }

    /// A dictionary of keyword arguments, or nothing. `callee` is for the error about a repeat.
    pub(super) fn keywords(
        &mut self,
        keywords: &[ast::Keyword],
        span: Span,
        callee: impl Fn() -> Expr,
    ) -> Expr {
        if keywords.is_empty() {
            return ExprKind::Nothing.at(span);
        }
        let mut dict = Expr::routine(Routine::NewDict, [], span);
        let mut additions = Vec::new();
        for run in keywords.chunk_by(|a, b| a.arg.is_some() && b.arg.is_some()) {
            let mut entries = Vec::new();
            for keyword in run {
                entries.extend(keyword.arg.as_ref().map(|name| self.string(name, span)));
                entries.push(self.expression(&keyword.value));
            }
            if run[0].arg.is_some() {
                let named = Expr::routine(Routine::NewDict, entries, span);
                if additions.is_empty() {
                    dict = named;
                    continue;
                }
                entries = vec![named];
            }
            entries.push(callee());
            additions.push((Routine::MergeKeywords, entries));
        }
        self.grow(dict, additions)
    }
}
