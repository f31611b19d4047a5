//! Tells the user which operations in loops stayed dynamic, and why.

use davit_python_abi::routines::Routine;

use super::operations::Site;
use super::walker::Walker;
use crate::hir::Operation;
use crate::infer::{Atom, Type, Width};

impl Walker<'_, '_> {
    pub fn remark_on(&mut self, site: &Site) {
        let program = self.out.program;
        let (what, count) = match site.operation {
            _ if !self.is_in_loop => return,
            Operation::Binary(operator) => (format!("`{}`", operator.symbol()), 2),
            Operation::InPlace(operator) => (format!("`{}=`", operator.symbol()), 2),
            Operation::Compare(operator) => (format!("`{}`", operator.symbol()), 2),
            Operation::GetAttribute(name)
            | Operation::SetAttribute(name)
            | Operation::LoadMethod(name) => (format!("`.{}`", program.text(name)), 1),
            Operation::Call(_) => ("the call".to_owned(), 1),
            Operation::Routine(Routine::GetItem | Routine::SetItem) => {
                ("the subscript".to_owned(), 1)
            }
            _ => return,
        };
        let is_arithmetic = count == 2;
        let reason = |ty: &&Type| {
            let names = ty.describe(program);
            if ty.is_unknown() || ty.is_empty() {
                Some("comes from code that inference does not follow".to_owned())
            } else if is_arithmetic && ty.width == Width::Big {
                Some("may outgrow 64 bits".to_owned())
            } else if is_arithmetic && ty.has(Atom::INT) && ty.has(Atom::FLOAT) {
                Some(format!("changes type: {names}"))
            } else {
                let has_instance = ty.atoms().any(|atom| matches!(atom, Atom::Instance(_)));
                (site.plan.open && has_instance)
                    .then(|| format!("is {names}, for which only the runtime can look it up"))
            }
        };
        if let Some(reason) = site.types[..count].iter().find_map(reason) {
            let position = self.position();
            self.out.remarks.push((position, format!("{what} stays dynamic: an operand {reason}")));
        }
    }
}
