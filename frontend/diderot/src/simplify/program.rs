//! The parts of a program, in their order.

use davit_diderot_abi::{Border, Scalar};
use davit_frontend::{Context, Diagnostic, Severity};

use super::calculus::Node;
use super::fields::article;
use super::files::is_loadable;
use super::{Binding, Field, Image, Section, Simplifier, Term};
use crate::syntax::{self, Declaration, ExpressionKind, Global, Iteration, Name, Statement};
use crate::tree::{
    Action, Body, Creation, Effect, Home, Input, Operand, Preset, Program, Source, Strand,
};
use crate::types::{Precision, SMOOTH, Type};
use crate::{Result, error};

/// A NRRD has sixteen, and one may be needed for components.
const MAX_ITERATORS: usize = 15;

pub fn simplify<'a>(syntax: &'a syntax::Program<'a>, context: &'a mut Context) -> Result<Program> {
    let precision = Precision {
        real: if context.options.double { Scalar::Double } else { Scalar::Float },
        int: if context.options.long_int { Scalar::Long } else { Scalar::Int },
    };
    let simplifier = Simplifier {
        syntax,
        context,
        precision,
        variables: Default::default(),
        formulas: Default::default(),
        scopes: vec![Default::default()],
        statics: Vec::new(),
        frozen: 0,
        functions: Vec::new(),
        call: None,
        section: Section::Globals,
        body: Vec::new(),
        span: syntax.strand.name.span,
        inside: None,
        inlined: Default::default(),
        has_left: false,
        is_dead: false,
        late_views: Vec::new(),
        parameters: Vec::new(),
        state: Default::default(),
        position: None,
        files: Default::default(),
        warned: Default::default(),
        work: 0,
    };
    simplifier.program()
}

impl<'a> Simplifier<'a, '_> {
    fn program(mut self) -> Result<Program> {
        let (syntax, mut inputs) = (self.syntax, Vec::new());
        self.check_overrides()?;
        for global in &syntax.globals {
            match global {
                Global::Constant(declaration) => self.declare_constant(declaration)?,
                Global::Input(declaration, help) => inputs.push(self.input(declaration, help)?),
                Global::Variable(declaration) => self.declare(declaration, Home::Global)?,
                Global::Field(declaration, position) => {
                    self.declare_formula(declaration, *position)?
                }
                Global::Function(function) => self.declare_function(function)?,
            }
        }
        syntax.initialize.iter().try_for_each(|block| self.statement(block))?;
        let mut initialize = std::mem::take(&mut self.body);

        let strand = self.scoped(Self::strand)?;
        let start = self.section(Section::GlobalBlock, syntax.start.as_ref())?;
        let update = self.section(Section::GlobalBlock, syntax.update.as_ref())?;
        self.section = Section::Creation;
        let (launch, creation) = self.repeated(|this| this.fragment(Self::creation))?;
        initialize.append(&mut self.late_views);
        let Simplifier { precision, variables, inlined, .. } = self;
        Ok(Program {
            precision,
            variables,
            inputs,
            initialize,
            launch: launch.body,
            creation,
            strand,
            start,
            update,
            inlined,
        })
    }

    /// All the methods become one function, in which a debugger sees each as a call.
    fn method(
        &mut self,
        name: &str,
        section: Section,
        block: Option<&'a Statement<'a>>,
    ) -> Result<Body> {
        let strand = self.syntax.strand.name;
        let (name, declared) =
            (format!("{}.{name}", strand.text), block.map_or(strand.span, |it| it.span));
        self.as_call(&name, declared, strand.span, |this| this.section(section, block))
    }

    fn section(&mut self, section: Section, block: Option<&'a Statement<'a>>) -> Result<Body> {
        self.section = section;
        let walk = |this: &mut Self| block.map_or(Ok(()), |block| this.statement(block));
        Ok(self.repeated(|this| this.fragment(walk))?.0.body)
    }

    fn check_overrides(&self) -> Result<()> {
        let is_declared = |name: &str| {
            self.syntax
                .globals
                .iter()
                .any(|global| matches!(global, Global::Constant(it) if it.name.text == name))
        };
        match self.context.options.constants.iter().find(|(name, _)| !is_declared(name)) {
            Some((name, _)) => Err(Diagnostic::new(
                Severity::Error,
                None,
                format!("`-C{name}` names no `const` of the program"),
            )
            .into()),
            None => Ok(()),
        }
    }

    fn declare_constant(&mut self, declaration: &'a Declaration<'a>) -> Result<()> {
        let (name, ty) = (declaration.name, self.resolve_value(&declaration.ty, "a constant")?);
        let written =
            declaration.value.as_ref().map(|value| self.constant(value, &ty)).transpose()?;
        let value =
            match (self.context.options.constants.iter().rfind(|(it, _)| it == name.text), written)
            {
                (Some((_, text)), _) => match self.parse_constant(text, &ty) {
                    Some(value) => value,
                    None => {
                        return error(
                            name.span,
                            format!(
                                "`-C{}` gives `{text}`, which is not {}",
                                name.text,
                                article(&ty)
                            ),
                        );
                    }
                },
                (None, Some(value)) => value,
                (None, None) => {
                    return error(
                        name.span,
                        format!(
                            "`{0}` has no value; give it one here or with `-C{0}=VALUE`",
                            name.text
                        ),
                    );
                }
            };
        self.bind(name, Binding::Fixed(value.into()))
    }

    fn parse_constant(&self, text: &str, ty: &Type) -> Option<Operand> {
        match ty {
            Type::Bool => text.parse().ok().map(Operand::bool),
            Type::Int => {
                text.parse().ok().filter(|&it| self.precision.wrap(it) == it).map(Operand::int)
            }
            Type::String => Some(Operand { ty: Type::String, source: Source::Text(text.into()) }),
            Type::Tensor(shape) => {
                let words = text.split(['[', ']', ',', ' ']).filter(|word| !word.is_empty());
                let numbers = words.map(|word| word.parse().ok()).collect::<Option<Vec<f64>>>()?;
                (numbers.len() == shape.iter().product::<usize>())
                    .then(|| Operand::tensor(shape, |index| numbers[index]))
            }
            _ => None,
        }
    }

    fn input(&mut self, declaration: &'a Declaration<'a>, help: &str) -> Result<Input> {
        let (name, ty) = (declaration.name, self.resolve(&declaration.ty)?);
        let is_image = matches!(ty, Type::Image(..));
        if !(is_image || is_loadable(&ty) || ty.is_value() && !ty.is_dynamic()) {
            return error(declaration.ty.span, format!("an input cannot be {}", article(&ty)));
        }
        let preset = |value: &'a syntax::Expression<'a>| {
            self.at(value.span, |this| match (&*value.kind, is_image) {
                (ExpressionKind::LoadImage(path), true)
                | (ExpressionKind::LoadSequence(path), false)
                    if is_image || ty.is_dynamic() =>
                {
                    let path = this.file_name(path)?;
                    this.check_file(&path, &ty).map(|()| Preset::File(path))
                }
                (_, true) => {
                    this.fail("the default of an image must be a file, with nothing done to it")
                }
                _ => this.constant(value, &ty).map(Preset::Value),
            })
        };
        let default = declaration.value.as_ref().map(preset).transpose()?;
        let is_mutable = self.syntax.assigned.contains(name.text) && !is_image;
        let variable = self.new_variable(name.text, ty, Home::Global, is_mutable);
        match is_image {
            true => self.define(
                name,
                Term::Image(Image {
                    handle: self.operand(variable),
                    border: Border::None,
                    beyond: None,
                }),
                Home::Global,
            )?,
            false => self.bind(name, Binding::Variable(variable))?,
        }
        Ok(Input { variable, help: help.to_owned(), default })
    }

    /// A field such as `field(1)[] square(x) = x * x;`.
    fn declare_formula(
        &mut self,
        declaration: &'a Declaration<'a>,
        position: Name<'a>,
    ) -> Result<()> {
        let (name, ty) = (declaration.name, self.resolve(&declaration.ty)?);
        let (&Type::Field(_, dimension, _), Some(value)) = (&ty, &declaration.value) else {
            return error(name.span, format!("`{}` is given no formula", name.text));
        };
        let field = self.scoped(|this| {
            let formula = this.formulas.add(Node::Position(dimension));
            this.bind(
                position,
                Binding::Fixed(Term::Field(Field { formula, continuity: SMOOTH, dimension })),
            )?;
            let term = this.expression(value)?;
            this.at(value.span, |this| {
                let term = this.numeric(term);
                let term = if this.shape_of(&term).is_some() {
                    Term::Field(this.lift(term, dimension)?)
                } else {
                    term
                };
                this.coerce(term, &ty)
            })
        })?;
        self.define(name, field, Home::Global)
    }

    fn strand(&mut self) -> Result<Strand> {
        let syntax = &self.syntax.strand;
        let mut strand = Strand { name: syntax.name.text.to_owned(), ..Strand::default() };
        (self.section, self.frozen) = (Section::StrandState, self.statics.len());
        for Declaration { ty, name, .. } in &syntax.parameters {
            let ty = self.resolve_value(ty, "a strand's parameter")?;
            let variable = self.new_variable(
                name.text,
                ty,
                Home::State,
                self.syntax.assigned.contains(name.text),
            );
            self.bind(*name, Binding::Variable(variable))?;
            self.state.insert(name.text, variable);
            self.parameters.push(variable);
        }
        // A state variable may take the name of the parameter that sets it up.
        self.scoped(|this| {
            for (declaration, is_output) in &syntax.state {
                this.declare(declaration, Home::State)?;
                let name = declaration.name;
                let Some(&Binding::Variable(variable)) = this.binding(name.text) else {
                    if *is_output {
                        return error(declaration.ty.span, "an output must be a value");
                    }
                    continue;
                };
                if *is_output && *this.variables[variable].ty.innermost() == Type::String {
                    return error(declaration.ty.span, "an output cannot hold strings");
                }
                this.state.insert(name.text, variable);
                strand.outputs.extend(is_output.then_some(variable));
            }
            syntax.initialize.iter().try_for_each(|block| this.statement(block))?;
            strand.initialize = std::mem::take(&mut this.body);
            strand.start = this.method("start", Section::Method, syntax.start.as_ref())?;
            strand.update = this.method("update", Section::Method, syntax.update.as_ref())?;
            strand.stabilize =
                this.method("stabilize", Section::Stabilize, syntax.stabilize.as_ref())?;
            Ok(())
        })?;
        if strand.outputs.is_empty() {
            return error(syntax.name.span, "the strand has no state variable marked `output`");
        } else if syntax.update.is_none() {
            return error(syntax.name.span, "the strand has no `update` method");
        }
        Ok(Strand { position: self.position, parameters: self.parameters.clone(), ..strand })
    }

    /// Emits the launch. Iterators that do not depend on each other span a box, from which any
    /// thread can create any strand. Others become loops.
    fn creation(&mut self) -> Result<Creation> {
        let syntax = &self.syntax.creation;
        self.span = syntax.strand.span;
        match syntax.dependence {
            _ if syntax.iterators.len() > MAX_ITERATORS => {
                return self.fail(format!("there can be at most {MAX_ITERATORS} iterators"));
            }
            Some(span) if syntax.is_grid => {
                return error(span, "a grid's iterators cannot depend on each other");
            }
            Some(_) => {
                return self.create_in_loops(&syntax.iterators).map(|()| Creation::default());
            }
            None => {}
        }
        let (mut counters, mut domains) = (Vec::new(), Vec::new());
        for Iteration { over, .. } in &syntax.iterators {
            // What the launch computes must last, as a global does.
            let domain =
                self.domain(over)?.into_iter().map(|it| self.global(it)).collect::<Vec<_>>();
            let extent = match &domain[..] {
                [first, last] => {
                    let distance = self.binary("-", last.clone().into(), first.clone().into())?;
                    self.binary("+", distance, Operand::int(1).into())
                        .and_then(|it| self.data(it))?
                }
                _ => self.length(&domain[0]),
            };
            let extent = self.global(extent);
            self.push(Action::Do(Effect::AddExtent, vec![extent.clone()]));
            counters.push((self.new_variable("counter", Type::Int, Home::Local, true), extent));
            domains.push(domain);
        }
        let (fragment, ()) = self.fragment(|this| {
            for ((iteration, domain), &(counter, _)) in
                syntax.iterators.iter().zip(domains).zip(&counters)
            {
                let item = match &domain[..] {
                    [first, _] => {
                        this.binary("+", first.clone().into(), this.operand(counter).into())?
                    }
                    _ => this.item(domain[0].clone(), this.operand(counter)).into(),
                };
                this.define(iteration.name, item, Home::Local)?;
            }
            let arguments = this.strand_arguments(syntax.strand, &syntax.arguments)?;
            this.parameters
                .clone()
                .into_iter()
                .zip(arguments)
                .for_each(|(parameter, value)| this.assign(parameter, value));
            Ok(())
        })?;
        Ok(Creation { is_grid: syntax.is_grid, counters, body: fragment.body })
    }

    fn global(&mut self, operand: Operand) -> Operand {
        if operand.variable().is_none_or(|it| self.variables[it].home == Home::Global) {
            return operand;
        }
        let copy = self.new_variable("", operand.ty.clone(), Home::Global, false);
        self.assign(copy, operand);
        self.operand(copy)
    }

    fn create_in_loops(&mut self, iterators: &'a [Iteration<'a>]) -> Result<()> {
        let action = match iterators.split_first() {
            Some((first, rest)) => {
                self.iterate(first, None, |this| this.create_in_loops(rest))?.0.action()
            }
            None => Action::Do(
                Effect::New,
                self.strand_arguments(
                    self.syntax.creation.strand,
                    &self.syntax.creation.arguments,
                )?,
            ),
        };
        self.push(action);
        Ok(())
    }
}
