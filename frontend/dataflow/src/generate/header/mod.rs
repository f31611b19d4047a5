//! The C headers of an object, laid out as heptc and lustrec have theirs.

mod families;

use davit_frontend::Header;
use davit_frontend::c_names::string;
use index_vec::IndexVec;
use rustc_hash::FxHashSet;

use super::names;
use super::storage::Area;
use crate::circuit::Layout;
use crate::clocked::{
    Constant, Definition, Dialect, Implementation, Node, NodeId, Program, Type, TypeDeclaration,
};

/// `name` is that of the main header's file. Fails with a name that C would see twice.
pub fn headers(
    program: &Program,
    layout: &Layout,
    states: &IndexVec<NodeId, Area>,
    name: &str,
) -> Result<Vec<Header>, String> {
    let type_names = program.types.iter().map(|it| names::global(program, &it.module, &it.name));
    let writer = Writer { program, layout, states, type_names: type_names.collect() };
    names::repeated(writer.own_names().iter().map(String::as_str).collect()).map_or(Ok(()), Err)?;
    let stem = name.strip_suffix(".h").unwrap_or(name);
    let exported = || program.nodes.iter_enumerated().filter(|(_, node)| node.exported);
    let declarations = writer.types() + &writer.constants();
    let header = |name: String, body: String| {
        let guard = names::spelled(&format!("DAVIT_{}_{}", program.module, name.replace('.', "_")));
        let notice = "/* Written by davit. It fits only the object that was compiled with it. */";
        let text = format!("{notice}\n#ifndef {guard}\n#define {guard}\n\n{body}\n#endif\n");
        Header { name, text }
    };
    Ok(match program.dialect {
        Dialect::Heptagon => {
            let standard = "#include <assert.h>\n#include <stdbool.h>\n#include <string.h>\n";
            let imports = writer.imports("_types");
            let types = format!("{standard}{imports}\ntypedef float real;\n{declarations}");
            let types = header(format!("{stem}_types.h"), types);
            let nodes: String =
                exported().map(|(id, node)| writer.heptagon_node(id, node)).collect();
            let main = include_own(&types) + &writer.imports("") + &writer.external_states();
            vec![header(name.to_owned(), main + &nodes), types]
        }
        Dialect::Lustre => {
            let families = writer.families();
            let nodes = exported().map(|(_, node)| writer.lustre_node(node));
            let nodes: String =
                nodes.chain(families.values().map(|it| writer.dispatchers(it))).collect();
            let main = format!("#include <stdint.h>\n{}{declarations}{nodes}", writer.imports(""));
            let main = header(name.to_owned(), main);
            let stateful = exported().filter(|(_, node)| node.stateful);
            let allocators = stateful.map(|(id, node)| writer.lustre_allocators(id, node));
            let allocators: String =
                allocators.chain(families.values().map(|it| writer.union(it))).collect();
            let (own, states) = (include_own(&main), writer.external_states());
            let allocators = format!("#include <stdlib.h>\n{own}{states}{allocators}");
            vec![main, header(format!("{stem}_alloc.h"), allocators)]
        }
    })
}

/// C has no escapes in the name of a header, so one whose name needs them is copied.
fn include_own(Header { name, text }: &Header) -> String {
    if name.contains(['"', '\n', '\r']) { text.clone() } else { include(name) }
}

fn include(name: &str) -> String {
    format!("#include \"{name}\"\n")
}

struct Writer<'a> {
    program: &'a Program,
    layout: &'a Layout,
    states: &'a IndexVec<NodeId, Area>,
    type_names: FxHashSet<String>,
}

impl Writer<'_> {
    /// What the headers declare at file scope. C has one namespace where the source has several.
    fn own_names(&self) -> Vec<String> {
        let program = self.program;
        let mut own = Vec::from_iter(program.constants.iter().map(|constant| &constant.name));
        for declaration in program.types.iter().filter(|it| it.module == program.module) {
            own.push(&declaration.name);
            if let Definition::Enumeration(cases) = &declaration.definition {
                own.extend(cases);
            }
        }
        let own = own.into_iter().map(|name| names::global(program, &program.module, name));
        let members = program.nodes.iter().filter(|node| node.exported).flat_map(|node| {
            let suffixes: &[_] = match (program.dialect, node.stateful) {
                (Dialect::Heptagon, true) => &["out", "mem", "reset"],
                (Dialect::Heptagon, false) => &["out"],
                (Dialect::Lustre, true) => &["reset", "alloc", "dealloc"],
                (Dialect::Lustre, false) => &[],
            };
            let members = suffixes.iter().map(move |suffix| names::member(program, node, suffix));
            members.chain([names::step(program, node)])
        });
        own.chain(members).collect()
    }

    fn imports(&self, suffix: &str) -> String {
        self.program.imports.iter().map(|module| self.include_module(module, suffix)).collect()
    }

    fn include_module(&self, module: &str, suffix: &str) -> String {
        let mut stem = module.to_owned();
        if let (Dialect::Heptagon, Some(initial)) = (self.program.dialect, stem.get_mut(..1)) {
            initial.make_ascii_lowercase();
        }
        include(&format!("{stem}{suffix}.h"))
    }

    fn type_name(&self, declaration: &TypeDeclaration) -> String {
        names::global(self.program, &declaration.module, &declaration.name)
    }

    /// `declarator` as a thing of type `ty`.
    fn declare(&self, ty: &Type, declarator: &str) -> String {
        let base = match ty {
            Type::Array(element, length) => {
                return self.declare(element, &format!("{declarator}[{length}]"));
            }
            Type::Unit => "void",
            Type::Bool if self.program.dialect == Dialect::Lustre => "_Bool",
            Type::Bool | Type::Int => "int",
            Type::Float32 => "float",
            Type::Float64 => "double",
            Type::String => return format!("char *{declarator}"),
            Type::Named(id) => {
                let declaration = &self.program.types[*id];
                let module = &declaration.module;
                let has_header =
                    *module == self.program.module || self.program.imports.contains(module);
                if !has_header && matches!(declaration.definition, Definition::Abstract) {
                    return format!("void *{declarator}");
                }
                &self.type_name(declaration)
            }
        };
        format!("{base} {declarator}")
    }

    fn structure<'f>(
        &self,
        name: &str,
        fields: impl Iterator<Item = (&'f str, &'f Type)> + Clone,
    ) -> String {
        let names = names::scope(fields.clone().map(|(name, _)| name), |_| false);
        structure(name, fields.zip(names).map(|((_, ty), name)| self.declare(ty, &name)))
    }

    fn types(&self) -> String {
        let definition = |declaration: &TypeDeclaration| {
            let name = self.type_name(declaration);
            match &declaration.definition {
                Definition::Abstract if self.program.imports.contains(&declaration.module) => {
                    format!(
                        "\n_Static_assert(sizeof({name}) == 8, \"an abstract type is a pointer\");\n"
                    )
                }
                _ if declaration.module != self.program.module => String::new(),
                Definition::Abstract => format!("\ntypedef void *{name};\n"),
                Definition::Alias(ty) => format!("\ntypedef {};\n", self.declare(ty, &name)),
                Definition::Record(fields) => {
                    self.structure(&name, fields.iter().map(|(name, ty)| (&**name, ty)))
                }
                Definition::Enumeration(cases) => self.enumeration(&name, cases),
            }
        };
        self.program.types.iter().map(definition).collect()
    }

    fn enumeration(&self, name: &str, cases: &[String]) -> String {
        let tags: Vec<_> = cases
            .iter()
            .map(|case| names::global(self.program, &self.program.module, case))
            .collect();
        let definition = format!("\ntypedef enum {{ {} }} {name};\n", tags.join(", "));
        if self.program.dialect == Dialect::Lustre {
            return definition;
        }
        let texts = cases.iter().map(|case| string(case)).collect::<Vec<_>>().join(", ");
        let (table, last) =
            (format!("static const char *const names[] = {{{texts}}};"), cases.len() - 1);
        format!(
            "{definition}
static inline {name} {name}_of_string(const char *s) {{
  {table}
  int x = 0;
  while (x < {last} && strcmp(s, names[x]) != 0) x++;
  return ({name})x;
}}

static inline char *string_of_{name}({name} x, char *buf) {{
  {table}
  return (unsigned)x < {last} + 1 ? strcpy(buf, names[x]) : buf;
}}
"
        )
    }

    fn constants(&self) -> String {
        let declarations = self.program.constants.iter().map(|constant| {
            let name = names::global(self.program, &self.program.module, &constant.name);
            let declared = self.declare(&constant.ty, &name);
            match (self.program.dialect, &constant.ty) {
                (Dialect::Lustre, Type::Array(..)) => format!("\nextern const {declared};\n"),
                (Dialect::Lustre, _) => format!("\nextern {declared};\n"),
                (_, ty) => format!(
                    "\nstatic const {declared} = {};\n",
                    self.initialiser(&constant.value, ty)
                ),
            }
        });
        declarations.collect()
    }

    fn initialiser(&self, constant: &Constant, ty: &Type) -> String {
        let part = |index| self.initialiser(constant.part(index), &self.layout.part(ty, index).1);
        match constant {
            Constant::Bool(value) => value.to_string(),
            Constant::Int(value) => value.to_string(),
            Constant::Float(value, _) => match *value as f32 {
                value if value.is_finite() => format!("{value:?}f"),
                value if value.is_nan() => "__builtin_nanf(\"\")".to_owned(),
                value => format!("{:?}f * __builtin_inff()", value.signum()),
            },
            Constant::String(text) => string(text),
            // This is GNU C, and keeps the header short.
            Constant::Repeat(_) if self.layout.part_count(ty) > 256 => {
                format!("{{[0 ... {}] = {}}}", self.layout.part_count(ty) - 1, part(0))
            }
            _ => format!(
                "{{{}}}",
                (0..self.layout.part_count(ty)).map(part).collect::<Vec<_>>().join(", ")
            ),
        }
    }

    /// The one field of a state, whose layout is the compiler's own.
    fn state(&self, id: NodeId) -> String {
        let Area { size, align } = self.states[id];
        let word = ["char", "short", "int", "long long"][align.ilog2() as usize];
        format!("unsigned {word} state[{}]", (size / align).max(1))
    }

    /// Has the C compiler check that the nodes written in C fit the room that is kept for them.
    fn external_states(&self) -> String {
        let is_external =
            |node: &Node| !matches!(node.implementation, Implementation::Equations(_));
        let nodes = self.program.nodes.iter_enumerated();
        let nodes = nodes.filter(|(_, node)| node.stateful && !node.exported && is_external(node));
        let check = |(id, node): (NodeId, &Node)| {
            let (name, room) = (names::member(self.program, node, "mem"), self.states[id].size);
            let (header, tag) = match self.program.dialect {
                Dialect::Heptagon => (String::new(), ""),
                Dialect::Lustre => (self.include_module(&node.module, "_alloc"), "struct "),
            };
            format!(
                "{header}_Static_assert(sizeof({tag}{name}) <= {room}, \
                 \"compile with a larger --external-state\");\n"
            )
        };
        nodes.filter(|(_, node)| self.program.imports.contains(&node.module)).map(check).collect()
    }

    fn heptagon_node(&self, id: NodeId, node: &Node) -> String {
        let [mem, out, reset, step] =
            ["mem", "out", "reset", "step"].map(|it| names::member(self.program, node, it));
        let mut parameters = self.inputs(node, &self.parameter_names(node));
        parameters.push(format!("{out} *_out"));
        let mut text = self.structure(&out, node.outputs.iter().map(|it| (&*it.name, &it.ty)));
        if node.stateful {
            parameters.push(format!("{mem} *self"));
            text += &structure(&mem, [self.state(id)].into_iter());
            text += &format!("\nvoid {reset}({mem} *self);");
        }
        text + &format!("\nvoid {step}({});\n", parameters.join(", "))
    }

    /// For the inputs and then the outputs. None may hide a type, nor have the name of one that is
    /// added.
    fn parameter_names(&self, node: &Node) -> Vec<String> {
        let ports = node.inputs.iter().chain(&node.outputs).map(|port| &*port.name);
        names::scope(ports, |name| {
            ["self", "_out"].contains(&name) || self.type_names.contains(name)
        })
    }

    fn inputs(&self, node: &Node, names: &[String]) -> Vec<String> {
        node.inputs.iter().zip(names).map(|(port, name)| self.declare(&port.ty, name)).collect()
    }

    fn lustre_node(&self, node: &Node) -> String {
        let [mem, reset] = ["mem", "reset"].map(|it| names::member(self.program, node, it));
        let names = self.parameter_names(node);
        let mut parameters = self.inputs(node, &names);
        let result = match (&node.implementation, &node.outputs[..]) {
            (Implementation::Prototype, [only]) if !self.layout.shape(&only.ty).is_aggregate => {
                &only.ty
            }
            (_, outputs) => {
                let outputs = outputs.iter().zip(&names[node.inputs.len()..]);
                parameters.extend(outputs.map(|(port, name)| match port.ty {
                    Type::Array(..) => self.declare(&port.ty, name),
                    _ => self.declare(&port.ty, &format!("*{name}")),
                }));
                &Type::Unit
            }
        };
        let mut text = String::from("\n");
        if node.stateful {
            parameters.push(format!("struct {mem} *self"));
            text += &format!("struct {mem};\nvoid {reset}(struct {mem} *self);\n");
        }
        let parameters =
            if parameters.is_empty() { "void".to_owned() } else { parameters.join(", ") };
        text + &self
            .declare(result, &format!("{}({parameters});\n", names::step(self.program, node)))
    }

    fn lustre_allocators(&self, id: NodeId, node: &Node) -> String {
        allocators(&names::member(self.program, node, "mem"), &self.state(id), &[])
    }
}

/// The macros of a node whose `const` inputs are `sizes` take those too.
fn allocators(mem: &str, field: &str, sizes: &[String]) -> String {
    let name = mem.strip_suffix("_mem").unwrap_or_default();
    let given: String = sizes.iter().map(|size| format!("{size}, ")).collect();
    let typed: Vec<_> =
        sizes.iter().map(|size| format!("int {size} __attribute__((unused))")).collect();
    let typed = if sizes.is_empty() { "void".to_owned() } else { typed.join(", ") };
    format!(
        "
struct {mem} {{ {field}; }};
#define {name}_DECLARE(attr, {given}inst) attr struct {mem} inst;
#define {name}_LINK(inst) do {{ }} while (0)
#define {name}_ALLOC(attr, {given}inst) {name}_DECLARE(attr, {given}inst)
static inline struct {mem} *{name}_alloc({typed}) {{ return calloc(1, sizeof(struct {mem})); }}
static inline void {name}_dealloc(struct {mem} *self) {{ free(self); }}
"
    )
}

fn structure(name: &str, fields: impl Iterator<Item = String>) -> String {
    let fields: String = fields.map(|field| format!("  {field};\n")).collect();
    format!("\ntypedef struct {name} {{\n{fields}}} {name};\n")
}
