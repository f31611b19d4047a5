//! Hands each function that has a `davit.Range` on a parameter to the accuracy pass.
//!
//! Annotations are not trusted, so a function keeps its body, and gains a shortcut through it:
//!
//! ```text
//! if type(x) is float and 0.75 <= x <= 1.25: return NEW_FORMULA
//! ```

mod evaluate;

use davit_accuracy::{Exact, Notation, Operator, Output, Precision, Relation, Settings};
use davit_frontend::{Context, Diagnostic, FileId};
use evaluate::{Evaluator, Value};
use ruff_python_ast::statement_visitor::{self, StatementVisitor};
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::{Ranged, TextSize};
use rustc_hash::FxHashMap;

use crate::names::{self, Names};
use crate::parse;

/// By where a function starts: a statement to add, and how many of its own go before that.
pub type Shortcuts = FxHashMap<TextSize, (usize, String)>;

/// Reports a faulty range even if no analysis is asked for.
pub fn study(suite: &[Stmt], file: FileId, context: &mut Context) -> Shortcuts {
    if !context.sources[file].text().contains("Range") {
        return Shortcuts::default();
    }
    let (names, shortcuts) = (Names::of_module(suite), Shortcuts::default());
    let mut finder = Finder { names, file, context, prefix: String::new(), shortcuts };
    finder.visit_body(suite);
    finder.shortcuts
}

struct Finder<'a, 'b, 'c> {
    names: Names<'a>,
    file: FileId,
    context: &'b mut Context<'c>,
    /// What qualified names start with here.
    prefix: String,
    shortcuts: Shortcuts,
}

impl<'a> StatementVisitor<'a> for Finder<'a, '_, '_> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        let (prefix, depth) = (self.prefix.len(), self.names.locals.len());
        match statement {
            Stmt::ClassDef(class) => self.prefix += &format!("{}.", class.name),
            Stmt::FunctionDef(function) => {
                self.function(function);
                self.names.locals.push(names::locals(function));
                self.prefix += &format!("{}.", function.name);
            }
            _ => {}
        }
        statement_visitor::walk_stmt(self, statement);
        self.prefix.truncate(prefix);
        self.names.locals.truncate(depth);
    }
}

impl<'a> Finder<'a, '_, '_> {
    fn function(&mut self, function: &'a ast::StmtFunctionDef) {
        let parameters = function.parameters.iter_non_variadic_params();
        let ranges: Vec<_> =
            parameters.map(|it| (it, it.annotation().and_then(|it| self.range(it)))).collect();
        if !self.context.options.studies_accuracy() || ranges.iter().all(|it| it.1.is_none()) {
            return;
        }
        let source = self.context.sources[self.file].clone();
        let mut evaluator = Evaluator::new(&self.names, self.file, &source);
        let unit = format!("{}{}", self.prefix, function.name);
        let (result, kept) = match evaluator.function(function, &ranges) {
            Ok(found) => found,
            Err(at) => {
                let message =
                    format!("`{unit}` is left as written, since this is not arithmetic on floats");
                return self
                    .context
                    .report(Diagnostic::warning(parse::span(self.file, at), message));
            }
        };
        let place = evaluator.place(&function.name);
        let output = |name, node| Output { name, node, place };
        let outputs = match &result {
            Value::Tuple(parts) => Vec::from_iter(
                parts.iter().enumerate().map(|(at, it)| output(format!("return[{at}]"), *it)),
            ),
            Value::Number(node, _) => vec![output("return".to_owned(), *node)],
        };
        let rewrites = self.context.options.rewrites_formulas() && evaluator.can_shortcut(&outputs);
        let Evaluator { mut graph, unknowns, mut tests, sqrt, .. } = evaluator;
        let texts = unknowns.iter().map(|it| it.text).collect();
        let notation = Source { texts, sqrt, abs: "abs" };
        // `math.fma` is a call, which would cost more than the rest of a formula.
        let study = davit_accuracy::study(
            &mut graph,
            &unit,
            &outputs,
            &notation,
            Settings { rewrites, has_fma: false },
        );

        let notation = Source { abs: "__builtins_abs__", ..notation };
        let formulas = outputs
            .iter()
            .map(|it| study.expand(&graph, it.node, &notation))
            .collect::<Option<Vec<_>>>();
        if let Some(formulas) = formulas.filter(|_| rewrites && !study.replacements.is_empty()) {
            let used = unknowns.iter().filter(|it| it.is_used);
            tests.extend(used.flat_map(|it| {
                let ends = it.range.as_ref().map(|ends| {
                    ends.each_ref()
                        .map(|it| Precision::Double.nearest(it).clamp(f64::MIN, f64::MAX))
                });
                let is_float = format!("__builtins_type__({}) is __builtins_float__", it.text);
                [is_float]
                    .into_iter()
                    .chain(ends.map(|[low, high]| format!("{low:?} <= {} <= {high:?}", it.text)))
            }));
            let (tests, comma) = (
                tests.iter().fold("True".to_owned(), |all, it| format!("{all} and {it}")),
                if let Value::Tuple(_) = result { "," } else { "" },
            );
            let shortcut = format!("if {tests}: return {}{comma}", formulas.join(", "));
            self.shortcuts.insert(function.start(), (kept, shortcut));
        }
        let davit_accuracy::Report { warnings, findings, json } = study.report;
        self.context.report_accuracy(warnings, findings, json);
    }

    /// The ends of the `davit.Range` in an annotation, if it has a sound one.
    fn range(&mut self, annotation: &'a Expr) -> Option<[Exact; 2]> {
        let Expr::Subscript(annotated) = self.names.resolve(annotation) else { return None };
        let calls = annotated
            .slice
            .as_tuple_expr()?
            .iter()
            .filter_map(|it| self.names.resolve(it).as_call_expr());
        let call = calls
            .into_iter()
            .find(|it| self.names.import(&it.func).as_deref() == Some("davit.Range"))?;
        let source = self.context.sources[self.file].clone();
        let end = |(place, name)| {
            let mut evaluator = Evaluator::new(&self.names, self.file, &source);
            Some(evaluator.constant(call.arguments.find_argument_value(name, place)?))
        };
        let message = match [(0, "low"), (1, "high")].map(end) {
            _ if call.arguments.len() != 2 => "a range has two ends, as in `Range(0.0, 1.0)`",
            [Some(Some(low)), Some(Some(high))] if low <= high => return Some([low, high]),
            [Some(Some(_)), Some(Some(_))] => "this range ends before it starts",
            // The program is still sound Python, which may work them out when it runs.
            _ if !self.context.options.studies_accuracy() => return None,
            _ => "the ends of a range are numbers, or arithmetic on constants",
        };
        self.context.report(Diagnostic::error(parse::span(self.file, call.range()), message));
        None
    }
}

struct Source<'a> {
    /// Those of the unknowns.
    texts: Vec<&'a str>,
    sqrt: &'a str,
    abs: &'a str,
}

impl Notation for Source<'_> {
    fn operator(&self, operator: Operator) -> &str {
        match operator {
            Operator::Sqrt => self.sqrt,
            Operator::Abs => self.abs,
            _ => operator.symbol(),
        }
    }

    fn relation(&self, relation: Relation) -> &str {
        ["<", "<=", "=="][relation as usize]
    }

    fn opaque(&self, key: usize, _: &[String]) -> String {
        self.texts[key].to_owned()
    }

    fn choice(&self, _: usize, test: &str, arms: &[String]) -> String {
        format!("{} if {test} else {}", arms[1], arms[0])
    }
}
