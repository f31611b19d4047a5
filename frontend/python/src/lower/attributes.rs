//! Reading and writing variables and the slots of instances.

use davit_midend::ir::IntCondition;
use davit_python_abi::classes::BuiltinClass;

use super::layout::{self, Field};
use super::operand::Operand;
use super::operations::Site;
use super::walker::Walker;
use crate::hir::{Binding, ClassId, Name, Operation};
use crate::infer::{Action, Assumption, Atom, Layout, Rep, Width};

impl Walker<'_, '_> {
    pub fn use_slot(
        &mut self,
        site: &Site,
        class: ClassId,
        name: Name,
        default: Option<&Assumption>,
    ) {
        let (Some(layout), Some((field, index))) =
            (self.out.layout(class), self.slot_field(class, name))
        else {
            return self.leave_to_generic();
        };
        let object = self.boxed(&site.operands[0]);
        let slot = |this: &mut Self, index| {
            this.get_named(object, first_slot(layout).at(index), Some(layout.slots[index]))
        };

        if let Operation::SetAttribute(_) | Operation::SetOwnAttribute(_) = site.operation {
            if layout.keeps_order {
                let (old, allowed, out_of_order) =
                    (slot(self, index), self.block(), self.cold_block());
                self.require(IntCondition::Equal, old, 0, allowed);
                let mut later = self.get(object, layout::EXTRAS);
                for index in index + 1..layout.slots.len() {
                    let word = slot(self, index);
                    later = self.or(later, word);
                }
                let is_last = self.equals(later, 0);
                self.branch(is_last, allowed, out_of_order);
                self.switch_to(out_of_order);
                self.leave_to_generic();
                self.switch_to(allowed);
            }
            self.assign(object, field, Some(name), &site.operands[1]);
            return self.give(Operand::NONE);
        }
        let mut word = slot(self, index);
        if let Some(default) = default {
            let (is_empty, shared) = (self.equals(word, 0), self.assumed(default));
            word = self.select(is_empty, shared, word);
        }
        self.give_if_bound(site, &Operand::Word(word), false);
    }

    /// Also gives which slot it is.
    pub fn slot_field(&self, class: ClassId, name: Name) -> Option<(Field, usize)> {
        let layout = self.out.layout(class)?;
        let index = layout.slots.iter().position(|&slot| slot == name)?;
        Some((first_slot(layout).at(index), index))
    }

    pub fn check_bound(&mut self, site: &Site, binding: Binding) {
        match site.operands[0] {
            Operand::Word(_) | Operand::Immediate(0) => {
                self.give_if_bound(site, &site.operands[0], binding == Binding::Global);
            }
            ref bound => self.give(bound.clone()),
        }
    }

    /// A variable that is only ever seen to hold one integer is tested for that very value.
    pub fn give_if_bound(&mut self, site: &Site, operand: &Operand, may_be_constant: bool) {
        let (miss, rep) = (self.miss(), site.result.rep());
        let is_int = may_be_constant && site.result.only() == Some(Atom::INT);
        let is_global =
            !site.plan.cases.iter().any(|case| matches!(case.action, Action::Assumed(_)));
        // Only a global is sure to hold the compiler's own copy of a big integer.
        let constant = site
            .result
            .constant
            .filter(|&it| is_int && (is_global || Width::of(it) == Width::Small));
        if let Some(constant) = constant.map(Operand::Integer) {
            let (word, expected) = (self.boxed(operand), self.boxed(&constant));
            let is_expected = self.compare(IntCondition::Equal, word, expected);
            self.guard(is_expected, miss);
            return self.give(constant);
        }
        let held = self.held(operand, rep, miss);
        if rep == Rep::Word {
            self.require(IntCondition::NotEqual, held, 0, miss);
        }
        self.give(Operand::held_as(rep, held));
    }
}

fn first_slot(layout: &Layout) -> Field {
    if layout.base == BuiltinClass::Object { layout::INSTANCE_SLOT } else { layout::WRAPPER_SLOT }
}
