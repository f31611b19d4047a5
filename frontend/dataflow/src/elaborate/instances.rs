//! Nodes: the signature and the body of each instance.

use davit_frontend::{Diagnostic, Severity, Span};

use super::builder::{Binding, Value, Values};
use super::constants::part;
use super::names::ItemId;
use super::{Builder, Globals};
use crate::clocked::{
    self, Constant, Definition, Dialect, Implementation, Math, NodeId, Operation, Port, Sizes,
    StreamId, Type, Unary,
};
use crate::draft::Draft;
use crate::fault::{Result, counted, fail, limit};
use crate::modules::MAIN;
use crate::tree::{Body, Contract, Item, Node, Role, Variable};

/// The values of a node's static parameters.
pub type Arguments = Vec<Option<Constant>>;

pub struct Instance {
    /// Missing for a node that the compiler made.
    item: Option<ItemId>,
    arguments: Arguments,
    /// How the source would write it.
    title: String,
    /// The first call that needed it.
    origin: Option<Origin>,
}

#[derive(Clone, Copy)]
pub struct Origin {
    pub caller: Option<NodeId>,
    pub span: Span,
}

pub fn parameters(node: &Node) -> impl Iterator<Item = &Variable> {
    node.parameters.iter().chain(&node.inputs).filter(|v| matches!(v.role, Role::Parameter))
}

fn sizes(node: &Node, arguments: &Arguments) -> Option<Sizes> {
    let places =
        (0..node.inputs.len()).filter(|&it| matches!(node.inputs[it].role, Role::Parameter));
    let inputs = places.zip(arguments).map(|(place, argument)| match argument {
        Some(Constant::Int(size)) => Some((place, *size)),
        _ => None,
    });
    Some(Sizes { family: node.name.to_string(), inputs: inputs.collect::<Option<_>>()? })
}

impl<'t> Globals<'t> {
    /// Makes an instance that the command line asks for.
    pub(super) fn request(&mut self, name: &str, values: &[i32]) -> Result<()> {
        let refuse = |reason: String| {
            Err(Diagnostic::new(Severity::Error, None, format!("`--instance`: {reason}")).into())
        };
        let is_named = |item: &Item| matches!(item, Item::Node(node) if node.name.text == name);
        let Some(index) = self.modules[MAIN].tree.items.iter().position(is_named) else {
            return refuse(format!("there is no node `{name}`"));
        };
        let id = ItemId { module: MAIN, index };
        let node = self.node(id);
        let count = parameters(node).count();
        if count != values.len() {
            return refuse(format!("`{name}` takes {}", counted(count, "static argument")));
        }
        let arguments: Arguments = values.iter().map(|&it| Some(Constant::Int(it))).collect();
        for parameter in parameters(node) {
            let mut builder = Builder::new(self, id);
            builder.bind_parameters(node, &vec![None; count])?;
            if builder.declared_type(parameter)? != Type::Int {
                return refuse(format!("`{}` is not an `int`", parameter.name));
            }
        }
        self.instantiate(id, arguments, None).map(drop)
    }

    pub(super) fn node(&self, id: ItemId) -> &'t Node {
        let Item::Node(node) = self.item(id) else { unreachable!("it is a node's id") };
        node
    }

    /// Elaborates the signature of an instance, and leaves its body for later.
    pub(super) fn instantiate(
        &mut self,
        id: ItemId,
        arguments: Arguments,
        origin: Option<Origin>,
    ) -> Result<NodeId> {
        let key = (id, if arguments.is_empty() { String::new() } else { format!("{arguments:?}") });
        if let Some(&known) = self.instance_ids.get(&key) {
            return Ok(known);
        }
        let (node, origin) = (self.node(id), origin.filter(|_| !arguments.is_empty()));
        if let Some(origin) = origin {
            self.check_growth(id, origin)?;
        }
        let mut builder = Builder::new(self, id);
        let shown = builder.bind_parameters(node, &arguments)?;
        let (name, title) = builder.globals.instance_name(node, &shown);
        let signature = builder.signature(node, origin, &title);
        let is_generic = builder.draft.is_generic;
        let [inputs, outputs] = signature.map_err(|error| match origin {
            Some(origin) if error.span != Some(origin.span) => {
                error.note(self.made_at(&title, origin))
            }
            _ => *error,
        })?;
        let module = &self.modules[id.module];
        let has_c_name = arguments.is_empty() || self.program.dialect == Dialect::Heptagon;
        let implementation = match node.body {
            Body::External if module.library.is_none() => {
                Implementation::External { is_unsafe: node.is_unsafe }
            }
            Body::Prototype if outputs.len() == 1 => Implementation::Prototype,
            Body::Prototype => return fail(node.name.span, "a C prototype has one output"),
            _ => Implementation::Equations(Default::default()),
        };
        let has_body = matches!(implementation, Implementation::Equations(_));
        let sizes = (has_body && !has_c_name).then(|| sizes(node, &arguments)).flatten();
        let core = clocked::Node {
            module: module.name.clone(),
            // C code takes Lustre's static arguments at run time.
            name: if has_body || has_c_name { name } else { node.name.to_string() },
            span: node.name.span,
            exported: id.module == MAIN && (has_c_name || sizes.is_some()),
            stateful: matches!(node.body, Body::External) && !node.is_function,
            inputs,
            outputs,
            implementation,
            sizes,
        };
        let instance = Instance { item: Some(id), arguments, title, origin };
        let added = self.add_node(core, instance, Draft { is_generic, ..Draft::default() });
        self.instance_ids.insert(key, added);
        Ok(added)
    }

    fn add_node(&mut self, node: clocked::Node, instance: Instance, draft: Draft<'t>) -> NodeId {
        self.drafts.push(draft);
        self.instances.push(instance);
        self.program.nodes.push(node)
    }

    /// Refuses a call that would go on making instances.
    fn check_growth(&self, id: ItemId, origin: Origin) -> Result<()> {
        let name = &self.node(id).name;
        let mut callers =
            std::iter::successors(origin.caller, |&n| self.instances[n].origin?.caller);
        if callers.any(|caller| self.instances[caller].item == Some(id)) {
            return fail(origin.span, format!("`{name}` calls itself"));
        }
        if self.instance_names.len() >= limit::INSTANCES {
            let limit = limit::INSTANCES;
            return fail(origin.span, format!("static arguments make more than {limit} instances"));
        }
        Ok(())
    }

    /// The name for C, which follows heptc, and the name for messages.
    fn instance_name(&mut self, node: &Node, arguments: &[String]) -> (String, String) {
        if arguments.is_empty() {
            return (node.name.to_string(), node.name.to_string());
        }
        let text = arguments.concat().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let mut name = format!("{}_params_{text}_", node.name);
        // `<<1, 23>>` and `<<12, 3>>` have the same digits.
        if !self.instance_names.insert(name.clone()) {
            name += &self.instance_names.len().to_string();
            self.instance_names.insert(name.clone());
        }
        (name, format!("{}<<{}>>", node.name, arguments.join(", ")))
    }

    fn show_constant(&self, constant: &Constant, ty: &Type) -> String {
        const SHOWN: usize = 16;
        let definition =
            if let Type::Named(id) = ty { Some(&self.program.types[*id].definition) } else { None };
        let list = |types: &mut dyn Iterator<Item = &Type>| {
            let parts = (0..).map_while(|index| part(constant, index)).zip(types).take(SHOWN);
            parts.map(|(part, ty)| self.show_constant(&part, ty)).collect::<Vec<_>>().join(", ")
        };
        match (constant, ty, definition) {
            (Constant::Int(number), _, Some(Definition::Enumeration(all))) => {
                all[*number as usize].clone()
            }
            (Constant::Int(value), ..) => value.to_string(),
            (Constant::Bool(value), ..) => value.to_string(),
            (Constant::Float(value, _), ..) => format!("{value:.6}"),
            (Constant::String(text), ..) => format!("{text:?}"),
            (_, Type::Array(element, length), _) => {
                format!("[{}]", list(&mut std::iter::repeat_n(&**element, *length as usize)))
            }
            (_, _, Some(Definition::Record(fields))) => {
                format!("{{{}}}", list(&mut fields.iter().map(|(_, ty)| ty)))
            }
            _ => "_".to_owned(),
        }
    }

    pub(super) fn describe_instance(&self, id: NodeId) -> Option<String> {
        let Instance { title, origin, .. } = &self.instances[id];
        origin.map(|origin| self.made_at(title, origin))
    }

    fn made_at(&self, title: &str, Origin { span, .. }: Origin) -> String {
        let file = &self.sources[span.file];
        let (line, column) = file.line_and_column(span.start);
        format!("in `{title}`, which is called at {}:{line}:{column}", file.path().display())
    }

    pub(super) fn elaborate_body(&mut self, id: NodeId) {
        let Some(item) = self.instances[id].item else { return };
        let node = self.node(item);
        let mut run = |read: &dyn Fn(&mut Builder<'_, 't>) -> Result<()>| {
            let mut builder = Builder::new(self, item);
            builder.instance = Some(id);
            if let Err(error) = builder.declare_ports(id, node).and_then(|()| read(&mut builder)) {
                builder.report(*error);
            }
            builder.draft
        };
        // A contract is checked and then dropped, but its delays give the node heptc's interface.
        let mut has_delays = false;
        if let Some(contract) = &node.contract {
            let streams = run(&|builder| builder.contract(node, contract)).equations.streams;
            has_delays = streams.iter().any(|stream| stream.operation.is_delay());
            if !contract.controllables.is_empty() {
                return;
            }
        }
        self.drafts[id] = run(&|builder| builder.body(node));
        self.program.nodes[id].stateful |= has_delays && !node.is_function;
    }
}

impl<'t> Builder<'_, 't> {
    /// Declares the static parameters, and gives the text of their values.
    pub(super) fn bind_parameters(
        &mut self,
        node: &'t Node,
        arguments: &[Option<Constant>],
    ) -> Result<Vec<String>> {
        self.draft.is_generic = arguments.contains(&None);
        let mut shown = Vec::new();
        for (parameter, argument) in parameters(node).zip(arguments) {
            let ty = self.declared_type(parameter)?;
            shown
                .push(argument.as_ref().map_or("_".into(), |c| self.globals.show_constant(c, &ty)));
            self.declare(0, &parameter.name, Binding::Constant(ty, argument.clone()))?;
        }
        Ok(shown)
    }

    pub(super) fn declared_type(&mut self, variable: &'t Variable) -> Result<Type> {
        self.resolve_type(variable.ty.as_ref().expect("the parsers give every port a type"))
    }

    fn signature(
        &mut self,
        node: &'t Node,
        origin: Option<Origin>,
        title: &str,
    ) -> Result<[Vec<Port>; 2]> {
        for constraint in &node.constraints {
            if let (_, Some(Constant::Bool(false))) =
                self.evaluate(constraint, Some(&Type::Bool))?
            {
                let span = origin.map_or(constraint.span, |origin| origin.span);
                let error = Diagnostic::error(span, format!("`{title}` breaks a constraint"));
                return Err(error.label(constraint.span, "this is false").into());
            }
        }
        let mut ports = |variables: &'t [Variable]| -> Result<_> {
            let port =
                |v: &'t Variable| Ok(Port { name: v.name.to_string(), ty: self.declared_type(v)? });
            variables.iter().map(port).collect()
        };
        Ok([ports(&node.inputs)?, ports(&node.outputs)?])
    }

    fn declare_ports(&mut self, id: NodeId, node: &'t Node) -> Result<()> {
        self.bind_parameters(node, &self.globals.instances[id].arguments.clone())?;
        for (number, Variable { name, role, .. }) in node.inputs.iter().enumerate() {
            let ty = self.globals.program.nodes[id].inputs[number].ty.clone();
            let input = self.add_variable(name, ty);
            self.draft.set(input, Operation::Input(number as u32), &[]);
            self.stream_mut(input).name = Some(name.text.as_str().into());
            if !matches!(role, Role::Parameter) {
                self.declare(0, name, Binding::Variable(input))?;
            }
        }
        self.declare_all(0, &node.outputs)?;
        self.draft.equations.outputs =
            node.outputs.iter().map(|output| self.variable(&output.name)).collect::<Result<_>>()?;
        self.describe_all(&node.inputs)
    }

    fn contract(&mut self, node: &'t Node, contract: &'t Contract) -> Result<()> {
        if let Some(Variable { name, .. }) = contract.controllables.first() {
            let message = format!("`{name}` needs controller synthesis, which davit does not do");
            let help = "make it an input, and connect a controller to it";
            return Err(Diagnostic::error(name.span, message).help(help).into());
        }
        self.describe_all(&node.outputs)?;
        self.block(&contract.block, |builder| {
            contract.conditions.iter().try_for_each(|c| builder.typed(c, &Type::Bool).map(drop))
        })
    }

    fn body(&mut self, node: &'t Node) -> Result<()> {
        match (&node.body, self.globals.modules[self.item.module].library) {
            (Body::Block(block), _) => self.block_in(0, &node.outputs, block)?,
            (_, None) => self.describe_all(&node.outputs)?,
            (_, Some(text)) => {
                let operation = match &text[node.name.span.range()] {
                    "float" => Operation::Unary(Unary::Convert),
                    name => Operation::Math(Math(name)),
                };
                let inputs: Vec<_> = (0..node.inputs.len()).map(StreamId::new).collect();
                self.draft.set(self.draft.equations.outputs[0], operation, &inputs);
            }
        }
        if node.is_function {
            let first = StreamId::new(0);
            self.forbid_state(first, &format!("`{}` is a function, so it", node.name));
        }
        Ok(())
    }

    /// Makes a node that the source does not have.
    pub(super) fn synthesise(
        &mut self,
        inputs: Vec<Type>,
        span: Span,
        build: impl FnOnce(&mut Builder<'_, 't>, &[Value]) -> Result<Values>,
    ) -> Result<NodeId> {
        let is_generic = self.draft.is_generic;
        let mut builder = Builder::new(self.globals, self.item);
        builder.draft.is_generic = is_generic;
        let input = |(ty, number)| builder.emit(Operation::Input(number), &[], ty, span);
        let inputs: Vec<_> = inputs.into_iter().zip(0..).map(input).collect();
        let outputs = build(&mut builder, &inputs)?;
        let ports = |prefix: &str, values: &[Value]| {
            let port = |(number, &value)| Port {
                name: format!("{prefix}{number}"),
                ty: builder.ty(value).clone(),
            };
            values.iter().enumerate().map(port).collect()
        };
        let (inputs, output_ports) = (ports("in", &inputs), ports("out", &outputs));
        let mut draft = builder.draft;
        draft.equations.outputs = outputs.iter().map(|output| output.stream).collect();
        let name = format!("iterated_{}", self.globals.instances.len());
        let implementation = Implementation::Equations(Default::default());
        Ok(self.add_hidden(name, span, [inputs, output_ports], implementation, draft))
    }

    /// A C function that Heptagon predefines.
    pub(super) fn prototype(&mut self, name: &str, ports: [&[Type]; 2], span: Span) -> NodeId {
        let port = |ty: &Type| Port { name: String::new(), ty: ty.clone() };
        let ports = ports.map(|types| types.iter().map(port).collect());
        self.add_hidden(name.to_owned(), span, ports, Implementation::Prototype, Draft::default())
    }

    fn add_hidden(
        &mut self,
        name: String,
        span: Span,
        [inputs, outputs]: [Vec<Port>; 2],
        implementation: Implementation,
        draft: Draft<'t>,
    ) -> NodeId {
        let node = clocked::Node {
            module: self.globals.modules[self.item.module].name.clone(),
            name: name.clone(),
            span,
            exported: false,
            stateful: false,
            inputs,
            outputs,
            implementation,
            sizes: None,
        };
        let instance = Instance { item: None, arguments: Vec::new(), title: name, origin: None };
        self.globals.add_node(node, instance, draft)
    }
}
