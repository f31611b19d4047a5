//! Calls of nodes: finding the callee and its instance, and checking the arguments.

use davit_frontend::{Diagnostic, Span};

use super::Builder;
use super::builder::{Mode, Reset, Value, Values};
use super::instances::{Arguments, Origin};
use super::intrinsics::Intrinsic;
use super::names::{ItemId, Space};
use crate::clocked::{self, Iteration, NodeId, Operation, Type};
use crate::fault::{Result, counted, fail};
use crate::tree::{Body, Call, Expression, Item, Name, Path, Role, Variable};

#[derive(Clone, Copy)]
pub enum Callee {
    Node(ItemId),
    Intrinsic(Intrinsic),
}

impl<'t> Builder<'_, 't> {
    pub(super) fn call(&mut self, call: &'t Call, span: Span) -> Result<Values> {
        let callee = self.callee(&call.callee)?;
        if let Some(iterator) = &call.iterator {
            return self.iterate(callee, call, iterator, span);
        }
        if let Callee::Intrinsic(Intrinsic::Condact) = callee {
            return self.condact(call, span);
        }
        let arguments = self.expressions(&call.arguments)?;
        self.apply(callee, call, &arguments, span)
    }

    pub(super) fn callee(&mut self, path: &'t Path) -> Result<Callee> {
        let Some(id) = self.lookup(Space::Node, path) else {
            let intrinsic =
                self.predefined(path).and_then(|name| Intrinsic::named(self.dialect(), name));
            return intrinsic.map(Callee::Intrinsic).ok_or_else(|| self.unknown(Space::Node, path));
        };
        if !self.globals.node(id).is_unsafe {
            return Ok(Callee::Node(id));
        }
        if let Item::Node(caller) = self.globals.item(self.item)
            && !caller.is_unsafe
        {
            let message =
                format!("`{path}` has side effects, so only an `unsafe` node can call it");
            let error = Diagnostic::error(path.span(), message);
            return Err(error.label(caller.name.span, "this is not declared `unsafe`").into());
        }
        Ok(match self.globals.modules[id.module].library {
            Some(_) => Callee::Intrinsic(Intrinsic::Print { to_file: path.name.text == "fprintf" }),
            None => Callee::Node(id),
        })
    }

    /// Makes `call` with arguments that have been elaborated.
    pub(super) fn apply(
        &mut self,
        callee: Callee,
        call: &'t Call,
        arguments: &[Value],
        span: Span,
    ) -> Result<Values> {
        let condition = call.reset.as_ref().map(|every| self.condition(every)).transpose()?;
        let reset = condition.map(|value| Reset { condition: value.stream, is_sampled: true });
        self.under_reset(reset, |builder| match callee {
            Callee::Intrinsic(intrinsic) => builder.intrinsic(intrinsic, call, arguments, span),
            Callee::Node(id) => {
                builder.call_node(id, &call.parameters, call.inlined, arguments, span)
            }
        })
    }

    pub(super) fn call_node(
        &mut self,
        id: ItemId,
        parameters: &'t [Expression],
        inlined: bool,
        arguments: &[Value],
        span: Span,
    ) -> Result<Values> {
        let written = self.globals.node(id);
        expect_arguments(&written.name, written.inputs.len(), arguments, span)?;
        let node = self.instance(id, parameters, arguments, span)?;
        let ports = &self.globals.program.nodes[node];
        for (&argument, input) in arguments.iter().zip(&ports.inputs) {
            self.expect(argument, &input.ty)?;
        }
        let outputs = ports.outputs.iter().map(|output| output.ty.clone()).collect();
        let inlined = inlined && matches!(written.body, Body::Block(_));
        Ok(self.emit_call(node, inlined, None, arguments, outputs, span))
    }

    pub(super) fn instance(
        &mut self,
        id: ItemId,
        parameters: &'t [Expression],
        inputs: &[Value],
        span: Span,
    ) -> Result<NodeId> {
        if self.mode == Mode::Static {
            return fail(span, "a constant cannot call a node");
        }
        let (node, given) = (self.globals.node(id), parameters.len());
        if given != node.parameters.len() {
            let wanted = counted(node.parameters.len(), "static argument");
            return fail(span, format!("`{}` takes {wanted}, but has {given} here", node.name));
        }
        let mut arguments = Arguments::new();
        for (parameter, argument) in node.parameters.iter().zip(parameters) {
            let ty = self.parameter_type(id, parameter, &arguments)?;
            arguments.push(self.evaluate(argument, Some(&ty))?.1);
        }
        for (input, &value) in node.inputs.iter().zip(inputs) {
            if let Role::Parameter = input.role {
                let ty = self.parameter_type(id, input, &arguments)?;
                self.expect(value, &ty)?;
                arguments.push(self.require_constant(value)?);
            }
        }
        self.globals.instantiate(id, arguments, Some(Origin { caller: self.instance, span }))
    }

    /// The type of a static parameter, which may mention the `earlier` ones.
    fn parameter_type(
        &mut self,
        id: ItemId,
        parameter: &'t Variable,
        earlier: &Arguments,
    ) -> Result<Type> {
        let node = self.globals.node(id);
        let mut callee = Builder::new(self.globals, id);
        callee.bind_parameters(node, earlier)?;
        callee.declared_type(parameter)
    }

    pub(super) fn emit_call(
        &mut self,
        callee: NodeId,
        inlined: bool,
        iteration: Option<Iteration>,
        arguments: &[Value],
        outputs: Vec<Type>,
        span: Span,
    ) -> Values {
        let call = clocked::Call { callee, resets: self.resets(), inlined, iteration };
        let call = self.emit(Operation::Call(Box::new(call)), arguments, Type::Unit, span);
        let output = |(ty, number)| self.emit(Operation::Output(number), &[call], ty, span);
        outputs.into_iter().zip(0..).map(output).collect()
    }
}

pub fn expect_arguments(
    callee: &Name,
    wanted: usize,
    arguments: &[Value],
    span: Span,
) -> Result<()> {
    if arguments.len() == wanted {
        return Ok(());
    }
    let (wanted, given) = (counted(wanted, "argument"), arguments.len());
    fail(span, format!("`{callee}` takes {wanted}, but has {given} here"))
}
