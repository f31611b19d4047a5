//! Operators, on numbers, on builtin containers and through special methods.

use davit_python_abi::classes::BuiltinClass;
use davit_python_abi::operators::{Binary, Comparison, Unary};

use super::calls::Call;
use super::classes::Found;
use super::solver::Solver;
use super::{Action, Assumption, Atom, Source, Test, Type, numbers};
use crate::hir::ClassId;

const DECLINED: Atom = Atom::Builtin(BuiltinClass::NotImplementedType);
const EQUALITY: [&str; 2] = ["__eq__", "__ne__"];

impl Solver<'_> {
    pub fn binary(&mut self, operator: Binary, in_place: bool, left: &Type, right: &Type) -> Type {
        let stem = operator.stem();
        let mut result = self.number_result(operator, left, right);
        if numbers::is_complex(operator, left, right) {
            return result.or(&Atom::COMPLEX.into());
        }
        let reflected = format!("__r{stem}__");
        for atom in left.atoms().filter(|atom| !atom.is_number()) {
            let outcome = match atom {
                Atom::Instance(class) => {
                    let (plain, own) = (format!("__{stem}__"), format!("__i{stem}__"));
                    let has_own = in_place && self.defines(class, &own);
                    let lacks = (in_place && !has_own).then(|| Assumption::inherited(class, &own));
                    let (partners, mut assumptions) = self.partners(right, &reflected);
                    assumptions.extend(lacks);
                    let name = if has_own { own } else { plain };
                    self.operator_method(class, &name, right, partners, assumptions)
                }
                _ => {
                    let outcome = self.container_operator(operator, in_place, atom, right);
                    self.plan.open |= !outcome.is_empty();
                    outcome
                }
            };
            result.join(&outcome);
        }
        if operator == Binary::Multiply && left.has(Atom::INT) {
            for atom in right.atoms().filter(|atom| !atom.is_number()) {
                let repeated = self.container_operator(operator, false, atom, left);
                self.plan.open |= !repeated.is_empty();
                result.join(&repeated);
            }
        }
        if right.atoms().any(|atom| !atom.is_data() && !matches!(atom, Atom::Instance(_))) {
            self.plan.open = true;
            result
                .join(&if right.has(Atom::COMPLEX) { Atom::COMPLEX } else { Atom::Unknown }.into());
        }
        let is_plain_instance =
            |atom| matches!(atom, Atom::Instance(class) if self.payload(class).is_none());
        if left.is_empty()
            || !left.atoms().all(Atom::is_number)
            || !right.atoms().all(is_plain_instance)
        {
            return result.or(&self.call_special_indirectly(right, &reflected, &[left]));
        }
        self.plan.is_reflected = true;
        for atom in right.atoms() {
            let Atom::Instance(class) = atom else { continue };
            let call = Call::of([(Source::Operand(0), left.clone())]);
            result.join(&match self.find_special(class, &reflected) {
                Found::Function(method) => self.plan_method(method, Source::Operand(1), &call),
                _ => self.give_up(),
            });
        }
        result.filter(|atom| atom != DECLINED)
    }

    fn number_result(&mut self, operator: Binary, left: &Type, right: &Type) -> Type {
        use Binary::*;
        let mut result = Type::default();
        if left.is_unknown() || right.is_unknown() {
            self.plan.open = true;
            result.join(&Atom::Unknown.into());
        }
        let is_bitwise = matches!(operator, And | Or | Xor);
        for first in left.atoms().filter(|atom| atom.is_number()) {
            for second in right.atoms().filter(|atom| atom.is_number()) {
                result.join(&match (first, second) {
                    (Atom::BOOL, Atom::BOOL) if is_bitwise => Atom::BOOL.into(),
                    _ if first.is_integer() && second.is_integer() => {
                        numbers::integer_result(operator, left, right)
                    }
                    _ if is_bitwise || matches!(operator, ShiftLeft | ShiftRight) => continue,
                    _ => Atom::FLOAT.into(),
                });
            }
        }
        result
    }

    pub fn compare(&mut self, operator: Comparison, left: &Type, right: &Type) -> Type {
        let mut result: Type = Atom::BOOL.into();
        let is_equality = matches!(operator, Comparison::Equal | Comparison::NotEqual);
        let is_expected = |atom: Atom| atom.is_number() || atom == Atom::NONE && !is_equality;
        let is_text = is_equality && [left, right].iter().all(|ty| ty.only() == Some(Atom::STR));
        self.plan.open = !is_text && !left.atoms().chain(right.atoms()).all(is_expected);
        let [own, partners] = [left, right].map(|ty| self.compared_by_identity(ty, is_equality));
        let is_covered = |ty: &Type, classes: &[ClassId]| {
            ty.atoms().count() == classes.len() + usize::from(ty.has(Atom::NONE))
        };
        self.plan.open &= !(is_equality && is_covered(left, &own) && is_covered(right, &partners));
        let lacks = |&class: &ClassId| EQUALITY.map(|name| Assumption::inherited(class, name));
        for atom in left.atoms() {
            let assumptions = partners.iter().flat_map(lacks);
            let action = Action::Identity(partners.clone());
            match atom {
                Atom::NONE if is_equality => {
                    let test = Test::Builtin(BuiltinClass::NoneType);
                    self.plan.add_assuming(test, action, assumptions.collect());
                }
                Atom::Instance(class) if own.contains(&class) => {
                    let assumptions = assumptions.chain(lacks(&class)).collect();
                    self.plan.add_assuming(Test::Instance(class), action, assumptions);
                }
                Atom::Instance(class) => {
                    let name = format!("__{}__", operator.stem());
                    result.join(&self.operator_method(
                        class,
                        &name,
                        right,
                        vec![class],
                        Vec::new(),
                    ));
                }
                _ => {}
            }
        }
        result.filter(|atom| atom != Atom::Unknown)
    }

    /// The classes in `ty` that have `object`'s `==` and `!=`, if that is what is asked.
    fn compared_by_identity(&mut self, ty: &Type, is_equality: bool) -> Vec<ClassId> {
        let class = |atom| match atom {
            Atom::Instance(class) if is_equality && self.payload(class).is_none() => {
                EQUALITY.iter().all(|name| !self.defines(class, name)).then_some(class)
            }
            _ => None,
        };
        ty.atoms().filter_map(class).collect()
    }

    pub fn unary(&mut self, operator: Unary, operand: &Type) -> Type {
        let name = format!("__{}__", operator.stem());
        (operand.atoms())
            .map(|atom| match atom {
                Atom::INT | Atom::BOOL => numbers::unary_integer_result(operator, operand),
                Atom::FLOAT | Atom::COMPLEX => {
                    self.plan.open |= atom == Atom::COMPLEX;
                    atom.into()
                }
                Atom::NONE => Type::default(),
                Atom::Instance(class) => self.call_special(class, &name, &[]),
                _ => self.give_up(),
            })
            .collect()
    }

    pub fn truth(&mut self, value: &Type) {
        for atom in self.payloads(value, &["__bool__", "__len__"]).atoms() {
            match atom {
                Atom::Instance(class) if self.is_plain(class) => {
                    let names = ["__bool__", "__len__"];
                    if self.defines(class, "__bool__") {
                        self.call_special(class, "__bool__", &[]);
                    } else if self.payload(class).is_some() {
                        self.plan.open = true;
                    } else if self.defines(class, "__len__") {
                        self.call_special(class, "__len__", &[]);
                        self.plan.assume_for(class, Assumption::inherited(class, "__bool__"));
                    } else {
                        let lacks = names.map(|name| Assumption::inherited(class, name)).to_vec();
                        self.plan.add_assuming(Test::Instance(class), Action::Builtin, lacks);
                    }
                }
                _ => self.expect_builtin(atom),
            }
        }
    }

    /// The classes in `right` that have no reflected method, and the assumptions that say so.
    fn partners(&mut self, right: &Type, reflected: &str) -> (Vec<ClassId>, Vec<Assumption>) {
        let mut partners = (Vec::new(), Vec::new());
        for atom in right.atoms() {
            match atom {
                Atom::Instance(class)
                    if self.is_plain(class) && !self.defines(class, reflected) =>
                {
                    partners.0.push(class);
                    partners.1.push(Assumption::inherited(class, reflected));
                }
                _ => {}
            }
        }
        partners
    }

    fn operator_method(
        &mut self,
        class: ClassId,
        name: &str,
        right: &Type,
        mut partners: Vec<ClassId>,
        assumptions: Vec<Assumption>,
    ) -> Type {
        let method = match self.find_special(class, name) {
            Found::Function(method) => method,
            Found::Nothing if self.payload(class).is_none() => {
                self.plan.open = true;
                return Type::default();
            }
            _ => return self.give_up(),
        };
        let call = Call::of([(Source::Operand(1), right.clone())]);
        let (result, invocation) = self.invoke_method(method, Source::Operand(0), &call);
        if let Some(invocation) = invocation {
            // The left operand's own class never goes first.
            if !partners.contains(&class) {
                partners.push(class);
            }
            let is_stranger = |atom| matches!(atom, Atom::Instance(c) if !partners.contains(&c));
            self.plan.open |= right.atoms().any(is_stranger);
            let action = Action::Operator(invocation, partners);
            self.plan.add_assuming(Test::Instance(class), action, assumptions);
        }
        result.filter(|atom| atom != DECLINED)
    }
}
