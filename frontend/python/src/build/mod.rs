//! Symbol trees to the HIR.

mod bindings;
mod calls;
mod expressions;
mod flow;
mod globals;
mod loops;
mod modules;
mod statements;
mod unwinding;
mod variables;

use bindings::Bindings;
use davit_frontend::{Context, Span};
use davit_midend::builder::Variable;
use davit_midend::ir::{Type, Value};
use davit_python_abi::routines::Routine;
use flow::Flow;
use rustc_hash::{FxHashMap, FxHashSet};
use unwinding::Region;

use crate::hir::{self, ClassId, CodeId, Constant, GlobalId, ModuleId, Operation, Program};
use crate::imports::{Modules, standard};
use crate::tree::{Code, Name, ScopeId, ScopeKind, Scopes, SymbolId};

/// Adds the modules to `program`, which holds the constants that their trees refer to.
pub fn program(modules: &Modules, program: &mut Program, context: &mut Context) {
    program.forget_uses();
    program.is_reflective = modules.reach.is_reflective;
    let mut world = World {
        bindings: Bindings::new(modules),
        builtins: standard::members("builtins").collect(),
        modules,
        program,
        context,
        globals: FxHashMap::default(),
        codes: FxHashMap::default(),
        first_cursors: FxHashMap::default(),
        reported: FxHashSet::default(),
    };
    world.build_modules();
}

/// What the frames of a program share.
struct World<'a, 'c> {
    modules: &'a Modules<'a>,
    program: &'a mut Program,
    context: &'a mut Context<'c>,
    bindings: Bindings<'a>,
    builtins: FxHashMap<&'static str, standard::Member>,
    globals: FxHashMap<(ModuleId, Name), GlobalId>,
    /// A definition in a `finally` block is met more than once.
    codes: FxHashMap<(ModuleId, ScopeId), (CodeId, Option<ClassId>)>,
    /// For a generator expression that is handed a loop in parts, the form of that loop.
    first_cursors: FxHashMap<(ModuleId, ScopeId), loops::Cursor>,
    /// The names that have had their diagnostic.
    reported: FxHashSet<(ModuleId, Name)>,
}

impl<'a> World<'a, '_> {
    fn global(&mut self, module: ModuleId, name: &str) -> GlobalId {
        *self.globals.entry((module, name.into())).or_insert_with(|| {
            let name = self.program.intern_str(name);
            self.program.globals.push(hir::Global { module, name })
        })
    }

    /// Builds a code, and for a class body adds its class.
    fn code(
        &mut self,
        module: ModuleId,
        scopes: &'a Scopes,
        code: &'a Code,
    ) -> (CodeId, Option<ClassId>) {
        if let Some(&known) = self.codes.get(&(module, code.scope)) {
            return known;
        }
        let mut parameters = code.signature.clone();
        parameters.names.iter().chain([&code.doc]).for_each(|&it| self.program.mark_used(it));
        let class = (scopes[code.scope].kind == ScopeKind::Class).then(|| {
            parameters.names.push(self.program.intern_str(".namespace"));
            parameters.positional = 1;
            self.program.classes.push(hir::Class { body: CodeId::new(0) })
        });
        let mut frame = Frame::new(self, module, scopes, code.scope, parameters.names.len());
        (frame.class, frame.is_annotation) = (class, &*code.name == "__annotate__");
        frame.body(code);
        let body = frame.flow.ir.finish();

        let built = hir::Code {
            inlined: Default::default(),
            module,
            name: self.program.intern_str(&code.name),
            qualified_name: self.program.intern_str(&code.qualified_name),
            doc: code.doc,
            line: self.context.sources.position(code.span).line,
            kind: code.kind,
            parameters,
            cells: scopes[code.scope].free.len() as u32,
            body,
        };
        let id = self.program.codes.push(built);
        if let Some(class) = class {
            self.program.classes[class].body = id;
        }
        self.codes.insert((module, code.scope), (id, class));
        (id, class)
    }
}

/// Builds one code's body.
struct Frame<'w, 'a, 'c> {
    world: &'w mut World<'a, 'c>,
    module: ModuleId,
    scopes: &'a Scopes,
    scope: ScopeId,
    class: Option<ClassId>,
    /// Annotations are seldom evaluated, and may name what only a type checker sees.
    is_annotation: bool,
    flow: Flow,
    /// Each holds the symbol's value, or its cell if it is captured.
    variables: FxHashMap<SymbolId, Variable>,
    /// The loops and protected statements around the code being built, innermost last.
    regions: Vec<Region<'a>>,
}

impl<'w, 'a, 'c> Frame<'w, 'a, 'c> {
    fn new(
        world: &'w mut World<'a, 'c>,
        module: ModuleId,
        scopes: &'a Scopes,
        scope: ScopeId,
        parameter_count: usize,
    ) -> Self {
        let flow = Flow::new(&vec![Type::I64; parameter_count + 1]);
        let (variables, regions) = Default::default();
        Frame {
            world,
            module,
            scopes,
            scope,
            class: None,
            is_annotation: false,
            flow,
            variables,
            regions,
        }
    }

    fn body(&mut self, code: &'a Code) {
        self.at(code.span);
        self.enter(code.scope, &code.parameters);
        if code.scope == Scopes::MODULE {
            self.describe_module(code.doc);
        }
        let class_cell = self.scopes[code.scope].class_cell;
        let class_cell = class_cell.filter(|&cell| self.scopes[cell].is_captured);
        if let Some(cell) = class_cell {
            self.create(cell, None);
        }
        self.block(&code.body);
        let result = match class_cell {
            Some(cell) => self.cell(cell),
            None => self.constant(Constant::None),
        };
        self.flow.ret(result);
    }

    /// Sets the place of the instructions that follow.
    fn at(&mut self, span: Span) {
        self.flow.ir.set_position(self.world.context.sources.position(span));
    }

    fn emit(&mut self, operation: Operation, operands: &[Value]) -> Value {
        let function = self.world.program.declare(operation);
        let result = self.flow.ir.call(function, operands, &[Type::I64])[0];
        if let Some(handler) = self.handler().filter(|_| operation.may_raise()) {
            let raised = self.emit(Operation::Raised, &[]);
            self.flow.exit_if(raised, handler);
        }
        if let Operation::Routine(Routine::Raise | Routine::Reraise | Routine::ReraiseHandled) =
            operation
        {
            self.flow.unreachable();
        }
        result
    }

    fn routine(&mut self, routine: Routine, operands: &[Value]) -> Value {
        self.emit(Operation::Routine(routine), operands)
    }

    fn constant(&mut self, constant: Constant) -> Value {
        let constant = self.world.program.intern(constant);
        self.emit(Operation::Constant(constant), &[])
    }

    fn string(&mut self, text: &str) -> Value {
        self.constant(Constant::str(text))
    }

    fn integer(&mut self, value: i64) -> Value {
        self.constant(Constant::Int(value.into()))
    }

    fn nothing(&mut self) -> Value {
        self.flow.ir.i64(0)
    }

    fn is_nothing(&mut self, value: Value) -> Value {
        let nothing = self.nothing();
        self.emit(Operation::Is, &[value, nothing])
    }

    /// The value of `then` if `condition` holds, and otherwise that of `otherwise`.
    fn choose(
        &mut self,
        condition: Value,
        then: impl FnOnce(&mut Self) -> Value,
        otherwise: impl FnOnce(&mut Self) -> Value,
    ) -> Value {
        let (first, (join, result)) = (self.flow.label(), self.flow.join());
        self.flow.exit_if(condition, first);
        let value = otherwise(self);
        self.flow.jump(join, &[value]);
        self.flow.place(first);
        let value = then(self);
        self.flow.jump(join, &[value]);
        self.flow.place(join);
        result
    }

    /// Runs `then` unless `value` is nothing.
    fn if_bound(&mut self, value: Value, then: impl FnOnce(&mut Self)) {
        let (is_unbound, skip) = (self.is_nothing(value), self.flow.label());
        self.flow.exit_if(is_unbound, skip);
        then(self);
        self.flow.fall_into(skip);
    }
}
