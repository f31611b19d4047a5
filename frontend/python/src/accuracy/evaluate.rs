//! Runs a function on symbols, which gives its result as a graph.
//!
//! It follows assignments, `if`, `return`, and calls of the module's own functions. Any other statement
//! is *kept*: it must run before the shortcut, and what it binds is unknown.

use davit_accuracy::{Exact, Graph, Node, NodeId, Operator, Output, Place, Precision, Relation};
use davit_frontend::{FileId, SourceFile};
use ruff_python_ast::helpers::ReturnStatementVisitor;
use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast, CmpOp, Expr, Stmt};
use ruff_text_size::{Ranged, TextRange};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::names::{self, Global, Names};

/// Of calls and of constants that name others.
const MAX_DEPTH: u32 = 16;
/// The statements and expressions that are run for one function.
const MAX_STEPS: u32 = 200_000;
const MAX_POWER: u8 = 16;

#[derive(Clone, PartialEq)]
pub enum Value {
    /// The flag says that it is an `int` for certain.
    Number(NodeId, bool),
    Tuple(Vec<NodeId>),
}

/// A float that the function does not compute. Its number is its key.
pub struct Unknown<'a> {
    pub text: &'a str,
    pub range: Option<[Exact; 2]>,
    /// How many of the function's statements come before it has this value, if it is a variable.
    since: Option<usize>,
    pub is_used: bool,
}

/// The error is the code that cannot be followed.
type Result<T> = std::result::Result<T, TextRange>;
type Variables<'a> = FxHashMap<&'a str, Value>;

pub struct Evaluator<'a> {
    names: &'a Names<'a>,
    file: FileId,
    source: &'a SourceFile,
    pub graph: Graph,
    pub unknowns: Vec<Unknown<'a>>,
    /// That the constants which were used still have their values.
    pub tests: Vec<String>,
    /// How the function spells it.
    pub sqrt: &'a str,
    /// The locals of each call so far, which the shortcut cannot tell from globals.
    hidden: FxHashSet<&'a str>,
    depth: u32,
    steps: u32,
}

impl<'a> Evaluator<'a> {
    pub fn new(names: &'a Names<'a>, file: FileId, source: &'a SourceFile) -> Self {
        let (graph, (unknowns, tests, hidden)) =
            (Graph::new(Precision::Double), Default::default());
        Evaluator {
            names,
            file,
            source,
            graph,
            unknowns,
            tests,
            sqrt: "",
            hidden,
            depth: 0,
            steps: 0,
        }
    }

    pub fn place(&self, at: &impl Ranged) -> Place {
        let (line, column) = self.source.line_and_column(at.start().into());
        Place { file: self.file.index(), line, column }
    }

    /// The exact value of arithmetic on literals and constants.
    pub fn constant(&mut self, expression: &'a Expr) -> Option<Exact> {
        let node = self.number(expression, &Variables::default()).ok()?.0;
        self.graph.exact(node)
    }

    /// The result, and how many statements are kept.
    pub fn function(
        &mut self,
        function: &'a ast::StmtFunctionDef,
        parameters: &[(&'a ast::ParameterWithDefault, Option<[Exact; 2]>)],
    ) -> Result<(Value, usize)> {
        self.hidden = names::locals(function);
        let mut variables = Variables::default();
        for (parameter, range) in parameters {
            let name = parameter.name();
            variables
                .insert(name.as_str(), self.unknown(name.as_str(), name, range.clone(), Some(0)));
        }
        let first_return = function.body.iter().position(returns).ok_or(function.name.range())?;
        let mut kept = 0;
        for (index, statement) in function.body[..first_return].iter().enumerate() {
            let count = self.unknowns.len();
            if self.assign(statement, &mut variables).is_err() || self.unknowns.len() > count {
                kept = index + 1;
                // It runs in its own place, so the shortcut does not need its operands.
                self.unknowns[count..].iter_mut().for_each(|it| it.since = Some(usize::MAX));
                for name in names::bound(std::slice::from_ref(statement)) {
                    variables.insert(name, self.unknown(name, statement, None, Some(kept)));
                }
            }
        }
        let rest: Vec<_> = function.body[first_return..].iter().collect();
        let result = self.run(&rest, variables, function.name.range())?;
        for unknown in &mut self.unknowns {
            let earlier = unknown.since.and_then(|since| function.body.get(since..kept));
            if earlier.is_some_and(|it| names::bound(it).contains(&unknown.text)) {
                unknown.since = Some(usize::MAX);
            }
        }
        match result {
            Value::Number(_, true) => Err(function.name.range()),
            _ => Ok((result, kept)),
        }
    }

    /// Whether the outputs can be computed at the shortcut, with nothing left undone. Also finds the
    /// unknowns that they use.
    pub fn can_shortcut(&mut self, outputs: &[Output]) -> bool {
        let (mut pending, mut seen) =
            (Vec::from_iter(outputs.iter().map(|it| it.node)), FxHashSet::default());
        while let Some(node) = pending.pop() {
            if let Node::Opaque { key, .. } = self.graph[node] {
                self.unknowns[key].is_used = true;
            }
            pending.extend(self.graph[node].operands().filter(|&it| seen.insert(it)));
        }
        self.unknowns
            .iter()
            .all(|it| it.since.is_some_and(|since| since != usize::MAX || !it.is_used))
    }

    fn unknown(
        &mut self,
        text: &'a str,
        at: &impl Ranged,
        range: Option<[Exact; 2]>,
        since: Option<usize>,
    ) -> Value {
        let mut node =
            self.add(Node::Opaque { key: self.unknowns.len(), operands: Vec::new() }, at);
        if let Some(range) = range.clone() {
            node = self.add(Node::Assume(node, range), at);
        }
        self.unknowns.push(Unknown { text, range, since, is_used: false });
        Value::Number(node, false)
    }

    fn add(&mut self, node: Node, at: &impl Ranged) -> NodeId {
        self.graph.add(node, self.place(at))
    }

    fn step(&mut self, at: &impl Ranged) -> Result<()> {
        self.steps += 1;
        if self.steps <= MAX_STEPS && self.depth <= MAX_DEPTH { Ok(()) } else { Err(at.range()) }
    }

    /// What the statements return. `end` is blamed if they do not.
    fn run(
        &mut self,
        statements: &[&'a Stmt],
        mut variables: Variables<'a>,
        end: TextRange,
    ) -> Result<Value> {
        for (index, &statement) in statements.iter().enumerate() {
            match statement {
                Stmt::Return(ast::StmtReturn { value: Some(value), .. }) => {
                    return self.value(value, &variables);
                }
                Stmt::If(it) if returns(statement) => {
                    let arm = |this: &mut Self, body: &'a [Stmt]| {
                        let rest: Vec<_> =
                            body.iter().chain(statements[index + 1..].iter().copied()).collect();
                        this.run(&rest, variables.clone(), end)
                    };
                    let (arms, otherwise) = clauses(it);
                    let mut result = arm(self, otherwise)?;
                    for (test, body) in arms.into_iter().rev() {
                        let (selector, then) = (self.test(test, &variables)?, arm(self, body)?);
                        result = self.choose(selector, &then, &result, test).ok_or(test.range())?;
                    }
                    return Ok(result);
                }
                _ => self.assign(statement, &mut variables)?,
            }
        }
        Err(end)
    }

    /// Runs a statement that does not return.
    fn assign(&mut self, statement: &'a Stmt, variables: &mut Variables<'a>) -> Result<()> {
        self.step(statement)?;
        let (targets, value) = match statement {
            Stmt::Pass(_) => return Ok(()),
            Stmt::Expr(it) if it.value.is_string_literal_expr() => return Ok(()),
            Stmt::Assign(it) => (&it.targets[..], self.value(&it.value, variables)?),
            Stmt::AnnAssign(ast::StmtAnnAssign { target, value: Some(value), .. }) => {
                (std::slice::from_ref(&**target), self.value(value, variables)?)
            }
            Stmt::AugAssign(it) => {
                let value = self.binary(&it.target, it.op, &it.value, variables)?;
                (std::slice::from_ref(&*it.target), value.ok_or(it.range())?)
            }
            Stmt::If(it) => {
                let ((arms, otherwise), before) = (clauses(it), variables.clone());
                otherwise.iter().try_for_each(|it| self.assign(it, variables))?;
                for (test, body) in arms.into_iter().rev() {
                    let (selector, mut then) = (self.test(test, &before)?, before.clone());
                    body.iter().try_for_each(|it| self.assign(it, &mut then))?;
                    variables.retain(|name, value| {
                        let joined =
                            then.get(name).and_then(|it| self.choose(selector, it, value, test));
                        joined.map(|joined| *value = joined).is_some()
                    });
                }
                return Ok(());
            }
            _ => return Err(statement.range()),
        };
        targets.iter().try_for_each(|target| self.bind(target, value.clone(), variables))
    }

    fn bind(
        &mut self,
        target: &'a Expr,
        value: Value,
        variables: &mut Variables<'a>,
    ) -> Result<()> {
        match (target, &value) {
            (Expr::Name(name), _) => _ = variables.insert(name.id.as_str(), value),
            (Expr::Tuple(targets), Value::Tuple(parts)) if targets.len() == parts.len() => {
                for (target, &part) in targets.iter().zip(parts) {
                    self.bind(target, Value::Number(part, false), variables)?;
                }
            }
            _ => return Err(target.range()),
        }
        Ok(())
    }

    fn choose(
        &mut self,
        selector: NodeId,
        then: &Value,
        otherwise: &Value,
        at: &impl Ranged,
    ) -> Option<Value> {
        let mut choose = |then, otherwise| match then == otherwise {
            true => then,
            false => self.add(Node::Choice { key: 0, selector, arms: vec![otherwise, then] }, at),
        };
        match (then, otherwise) {
            (&Value::Number(a, is_int), &Value::Number(b, both)) => {
                Some(Value::Number(choose(a, b), is_int && both))
            }
            (Value::Tuple(a), Value::Tuple(b)) if a.len() == b.len() => {
                Some(Value::Tuple(a.iter().zip(b).map(|(&a, &b)| choose(a, b)).collect()))
            }
            _ => None,
        }
    }

    fn number(
        &mut self,
        expression: &'a Expr,
        variables: &Variables<'a>,
    ) -> Result<(NodeId, bool)> {
        match self.value(expression, variables)? {
            Value::Number(node, is_int) => Ok((node, is_int)),
            Value::Tuple(_) => Err(expression.range()),
        }
    }

    fn value(&mut self, expression: &'a Expr, variables: &Variables<'a>) -> Result<Value> {
        self.step(expression)?;
        let text = &self.source.text()[expression.range()];
        let known = match expression {
            Expr::NumberLiteral(it) => self.literal(&text.replace('_', ""), it.value.is_int(), it),
            Expr::Name(name) if let Some(value) = variables.get(name.id.as_str()) => {
                Some(value.clone())
            }
            Expr::Name(_) | Expr::Attribute(_) => self.named_constant(expression, text),
            Expr::BinOp(it) => self.binary(&it.left, it.op, &it.right, variables)?,
            Expr::UnaryOp(it) if it.op == ast::UnaryOp::UAdd => {
                Some(self.value(&it.operand, variables)?)
            }
            Expr::UnaryOp(it) if it.op == ast::UnaryOp::USub => {
                let (operand, is_int) = self.number(&it.operand, variables)?;
                Some(Value::Number(
                    self.add(Node::Apply(Operator::Negate, vec![operand]), it),
                    is_int,
                ))
            }
            Expr::If(it) => {
                let (then, otherwise) =
                    (self.value(&it.body, variables)?, self.value(&it.orelse, variables)?);
                let selector = self.test(&it.test, variables)?;
                self.choose(selector, &then, &otherwise, &*it.test)
            }
            Expr::Tuple(it) => {
                let part = |part: &'a Expr| match self.number(part, variables)? {
                    (node, false) => Ok(node),
                    (_, true) => Err(part.range()),
                };
                Some(Value::Tuple(it.iter().map(part).collect::<Result<_>>()?))
            }
            Expr::Call(call) if call.arguments.keywords.is_empty() => self.call(call, variables)?,
            _ => None,
        };
        Ok(known.unwrap_or_else(|| self.unknown(text, expression, None, None)))
    }

    /// An integer is followed only while a float would hold it, and its sums and products, exactly.
    fn literal(&mut self, digits: &str, is_int: bool, at: &impl Ranged) -> Option<Value> {
        let exact = Exact::parse(digits).filter(|_| !is_int || digits.len() <= 15)?;
        Some(Value::Number(self.graph.number(exact, self.place(at)), is_int))
    }

    fn global(&self, expression: &'a Expr) -> Option<&'a Expr> {
        let first =
            std::iter::successors(Some(expression), |it| Some(&*it.as_attribute_expr()?.value));
        (!self.hidden.contains(first.last()?.as_name_expr()?.id.as_str())).then_some(expression)
    }

    fn named_constant(&mut self, expression: &'a Expr, text: &str) -> Option<Value> {
        let float = match self.names.import(self.global(expression)?).as_deref() {
            Some("math.pi") => Some(std::f64::consts::PI),
            Some("math.tau") => Some(std::f64::consts::TAU),
            Some("math.e") => Some(std::f64::consts::E),
            _ => None,
        };
        if let Some(float) = float {
            return Some(Value::Number(
                self.graph.number(Exact::of(float)?, self.place(expression)),
                false,
            ));
        }
        let Global::Value(definition) = self.names.global(expression)? else { return None };
        let count = self.unknowns.len();
        self.depth += 1;
        let value = self.number(definition, &Variables::default());
        self.depth -= 1;
        let (node, is_int) = value.ok().filter(|_| self.unknowns.len() == count)?;
        // Another module could set it.
        let test =
            format!("{text} == {:?}", self.graph.computed(node).filter(|it| it.is_finite())?);
        if !self.tests.contains(&test) {
            self.tests.push(test);
        }
        Some(Value::Number(node, is_int))
    }

    fn binary(
        &mut self,
        left: &'a Expr,
        op: ast::Operator,
        right: &'a Expr,
        variables: &Variables<'a>,
    ) -> Result<Option<Value>> {
        let ((a, is_int), at) = (self.number(left, variables)?, left);
        let operator = match op {
            ast::Operator::Add => Operator::Add,
            ast::Operator::Sub => Operator::Subtract,
            ast::Operator::Mult => Operator::Multiply,
            ast::Operator::Div => Operator::Divide,
            // The C library's power is nearer than the products are, so their bound holds of it too.
            ast::Operator::Pow => {
                let power =
                    right.as_number_literal_expr().and_then(|it| it.value.as_int()?.as_u8());
                let times =
                    |product, _| self.add(Node::Apply(Operator::Multiply, vec![product, a]), at);
                let power = power.filter(|it| (1..=MAX_POWER).contains(it));
                return Ok(power.map(|power| Value::Number((1..power).fold(a, times), is_int)));
            }
            _ => return Ok(None),
        };
        let (b, both) = self.number(right, variables)?;
        let node = self.add(Node::Apply(operator, vec![a, b]), at);
        Ok(Some(Value::Number(node, is_int && both && operator != Operator::Divide)))
    }

    fn call(
        &mut self,
        call: &'a ast::ExprCall,
        variables: &Variables<'a>,
    ) -> Result<Option<Value>> {
        let Some(callee) = self.global(&call.func) else { return Ok(None) };
        let arguments = call.arguments.args.iter().map(|it| self.value(it, variables));
        let arguments = arguments.collect::<Result<Vec<_>>>()?;
        let operator = match (self.names.import(callee).as_deref(), &arguments[..]) {
            (Some("abs" | "math.fabs"), [_]) => Operator::Abs,
            (Some("math.sqrt"), [_]) => {
                self.sqrt = &self.source.text()[callee.range()];
                Operator::Sqrt
            }
            (Some(name @ ("min" | "max")), [first, rest @ ..]) if !rest.is_empty() => {
                return Ok(rest.iter().try_fold(first.clone(), |best, next| {
                    let (&Value::Number(a, _), &Value::Number(b, _)) = (&best, next) else {
                        return None;
                    };
                    let sides = if name == "min" { [b, a] } else { [a, b] };
                    let selector = self.add(Node::Compare(Relation::Less, sides), call);
                    self.choose(selector, next, &best, call)
                }));
            }
            _ => return Ok(self.own_call(callee, arguments)),
        };
        let Value::Number(operand, is_int) = arguments[0] else { return Ok(None) };
        let node = self.add(Node::Apply(operator, vec![operand]), call);
        Ok(Some(Value::Number(node, is_int && operator == Operator::Abs)))
    }

    fn own_call(&mut self, callee: &'a Expr, arguments: Vec<Value>) -> Option<Value> {
        let Global::Function(function) = self.names.global(callee)? else { return None };
        let parameters = function.parameters.posonlyargs.iter().chain(&function.parameters.args);
        if [function.parameters.len(), parameters.clone().count()] != [arguments.len(); 2] {
            return None;
        }
        let variables = parameters.map(|it| it.name().as_str()).zip(arguments).collect();
        let (outer, body) = (self.hidden.clone(), Vec::from_iter(&function.body));
        self.hidden.extend(names::locals(function));
        self.depth += 1;
        let result = self.run(&body, variables, function.name.range());
        (self.hidden, self.depth) = (outer, self.depth - 1);
        result.ok()
    }

    fn test(&mut self, test: &'a Expr, variables: &Variables<'a>) -> Result<NodeId> {
        let (join, parts): (fn(_) -> _, Vec<_>) = match test {
            Expr::UnaryOp(it) if it.op == ast::UnaryOp::Not => {
                let inner = self.test(&it.operand, variables)?;
                return Ok(self.add(Node::Not(inner), it));
            }
            Expr::BoolOp(it) => {
                let parts =
                    it.values.iter().map(|it| self.test(it, variables)).collect::<Result<_>>()?;
                (if it.op.is_and() { Node::And } else { Node::Or }, parts)
            }
            Expr::Compare(it) => {
                let sides = std::iter::once(&*it.left).chain(&it.comparators);
                let sides = sides
                    .map(|it| Ok(self.number(it, variables)?.0))
                    .collect::<Result<Vec<_>>>()?;
                let pairs = it.ops.iter().zip(sides.windows(2));
                let parts = pairs.map(|(&op, pair)| self.comparison(op, [pair[0], pair[1]], test));
                (Node::And, parts.collect::<Result<_>>()?)
            }
            _ => {
                let (node, zero) = (
                    self.number(test, variables)?.0,
                    self.graph.number(Exact::default(), self.place(test)),
                );
                return self.comparison(CmpOp::NotEq, [node, zero], test);
            }
        };
        parts.into_iter().reduce(|all, part| self.add(join([all, part]), test)).ok_or(test.range())
    }

    fn comparison(&mut self, op: CmpOp, [a, b]: [NodeId; 2], at: &Expr) -> Result<NodeId> {
        let (relation, sides) = match op {
            CmpOp::Lt => (Relation::Less, [a, b]),
            CmpOp::LtE => (Relation::LessEqual, [a, b]),
            CmpOp::Gt => (Relation::Less, [b, a]),
            CmpOp::GtE => (Relation::LessEqual, [b, a]),
            CmpOp::Eq | CmpOp::NotEq => (Relation::Equal, [a, b]),
            _ => return Err(at.range()),
        };
        let node = self.add(Node::Compare(relation, sides), at);
        Ok(if op == CmpOp::NotEq { self.add(Node::Not(node), at) } else { node })
    }
}

fn returns(statement: &Stmt) -> bool {
    let mut finder = ReturnStatementVisitor::default();
    finder.visit_stmt(statement);
    !finder.returns.is_empty()
}

/// The tests of an `if` with their bodies, and the body of its `else`.
fn clauses(statement: &ast::StmtIf) -> (Vec<(&Expr, &[Stmt])>, &[Stmt]) {
    let later = statement.elif_else_clauses.iter();
    let tested = later.clone().filter_map(|it| Some((it.test.as_ref()?, &it.body[..])));
    let otherwise = later.filter(|it| it.test.is_none()).map(|it| &it.body[..]).next_back();
    (
        [(&*statement.test, &statement.body[..])].into_iter().chain(tested).collect(),
        otherwise.unwrap_or_default(),
    )
}
