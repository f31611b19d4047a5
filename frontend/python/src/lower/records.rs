//! Making named tuples, and reading their fields.

use davit_midend::ir::IntCondition;

use super::layout;
use super::operand::Operand;
use super::operations::Site;
use super::walker::Walker;
use crate::hir::ClassId;

impl Walker<'_, '_> {
    pub fn wrap_tuple(&mut self, site: &Site, class: ClassId) {
        let items = self.boxed(&site.operands[1]);
        let Some(record) = self.new_instance(class, layout::WRAPPER_SLOT) else {
            return self.leave_to_generic();
        };
        self.set(record, layout::PAYLOAD, items);
        self.give(Operand::Word(record));
    }

    pub fn read_field(&mut self, site: &Site, index: usize) {
        let (record, miss) = (self.boxed(&site.operands[0]), self.miss());
        let items = self.get(record, layout::PAYLOAD);
        let length = self.get(items, layout::AUX);
        self.require(IntCondition::Above, length, index as i64, miss);
        let item = self.get(items, layout::TUPLE_ITEM.at(index));
        self.give(Operand::Word(item));
    }
}
