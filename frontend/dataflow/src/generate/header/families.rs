//! lustrec's interface for a node whose `const` inputs are sizes, which C passes at run time. Each
//! set of sizes is compiled apart, so the header chooses among the instances.

use indexmap::IndexMap;

use super::{Writer, allocators};
use crate::clocked::{Node, Port, Sizes, Type};
use crate::generate::names;

type Family<'a> = Vec<(&'a Node, &'a Sizes)>;

impl<'a> Writer<'a> {
    pub(super) fn families(&self) -> IndexMap<&'a str, Family<'a>> {
        let mut families = IndexMap::<_, Family>::new();
        for node in self.program.nodes.iter().filter(|node| node.exported) {
            if let Some(sizes) = &node.sizes {
                families.entry(&*sizes.family).or_default().push((node, sizes));
            }
        }
        families
    }

    pub(super) fn dispatchers(&self, family: &Family) -> String {
        let (node, sizes) = family[0];
        let names = self.parameter_names(node);
        let ports = || node.inputs.iter().chain(&node.outputs).zip(&names);
        let parameter = |(place, (port, name)): (usize, (&Port, &String))| match port.ty {
            _ if place >= node.inputs.len() => format!("void *{name}"),
            Type::Array(..) => format!("const void *{name}"),
            _ => self.declare(&port.ty, name),
        };
        let argument = |(port, name): (&Port, &String)| match port.ty {
            Type::Array(..) => format!("(void *){name}"),
            _ => name.clone(),
        };
        let mut parameters: Vec<_> = ports().enumerate().map(parameter).collect();
        let mut arguments: Vec<_> = ports().map(argument).collect();
        let mut text = String::from("\n#include <assert.h>\n");
        if node.stateful {
            let mem = format!("struct {}", self.member(sizes, "mem"));
            let (state, passed) = (format!("{mem} *self"), "(void *)self".to_owned());
            let given = sizes.inputs.iter().map(|&(place, _)| parameters[place].clone());
            let given: Vec<_> = given.chain([state.clone()]).collect();
            text += &format!("{mem};\n{}", self.dispatcher(family, "reset", &given, &passed));
            parameters.push(state);
            arguments.push(passed);
        }
        text + &self.dispatcher(family, "step", &parameters, &arguments.join(", "))
    }

    fn dispatcher(
        &self,
        family: &Family,
        what: &str,
        parameters: &[String],
        passed: &str,
    ) -> String {
        let choice = |&(node, sizes): &(&Node, &Sizes)| {
            let tests = self.size_names(node, sizes).into_iter().zip(&sizes.inputs);
            let tests: Vec<_> =
                tests.map(|(name, (_, size))| format!("{name} == {size}")).collect();
            let callee = names::member(self.program, node, what);
            format!("  if ({}) {{ {callee}({passed}); return; }}\n", tests.join(" && "))
        };
        format!(
            "static inline void {}({}) {{
{}  assert(!\"name these sizes with --instance\");
  __builtin_trap();
}}
",
            self.member(family[0].1, what),
            parameters.join(", "),
            family.iter().map(choice).collect::<String>()
        )
    }

    /// A state with room for any instance's.
    pub(super) fn union(&self, family: &Family) -> String {
        let (node, sizes) = family[0];
        if !node.stateful {
            return String::new();
        }
        let field = |(number, (node, _))| {
            format!("struct {} state{number}; ", names::member(self.program, node, "mem"))
        };
        let fields: String = family.iter().copied().enumerate().map(field).collect();
        let names: Vec<_> = (0..sizes.inputs.len()).map(|number| format!("size{number}")).collect();
        allocators(&self.member(sizes, "mem"), &format!("union {{ {fields}}} any"), &names)
    }

    fn size_names(&self, node: &Node, sizes: &Sizes) -> Vec<String> {
        let names = self.parameter_names(node);
        sizes.inputs.iter().map(|&(place, _)| names[place].clone()).collect()
    }

    fn member(&self, sizes: &Sizes, suffix: &str) -> String {
        names::identifier(&format!("{}_{suffix}", sizes.family))
    }
}
