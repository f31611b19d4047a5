//! What a step does when it divides by zero, indexes out of range or breaks an assertion.

use davit_frontend::interface::Fault;
use davit_midend::ir::{IntCondition, Position, Type, Value};

use super::Purpose;
use super::code::Code;

impl Code<'_, '_> {
    /// Ends the block. An object and a simulator end the program, and an import only the step.
    pub fn fail(&mut self, fault: Fault, Position { file, line, column, .. }: Position) {
        let reason = match fault {
            Fault::Division => "division by zero",
            Fault::Index => "index out of range",
            Fault::Assertion => "assertion failed",
        };
        let place = format!("{}:{line}:{column}", self.unit.sources[file].path().display());
        match self.unit.purpose {
            Purpose::Object => _ = self.call_library("abort", &[], &[]),
            Purpose::Simulator => {
                let message = self.text(&format!("{place}: error: {reason}"));
                self.call_library("davit_simulator_fail", &[message], &[]);
            }
            Purpose::Import => {
                self.unit.faults.push((fault, format!("{place}: {reason}")));
                self.set_fault(self.unit.faults.len());
                return self.builder.ret(&[]);
            }
        }
        self.builder.unreachable();
    }

    /// Follows a call of a step, whose outputs mean nothing if it failed.
    pub fn leave_if_failed(&mut self) {
        let Some(number) = self.fault() else { return };
        let failed = self.builder.cold_block();
        let is_sound = self.builder.compare_imm(IntCondition::Equal, number, 0);
        self.builder.guard(is_sound, failed);
        let sound = self.builder.current_block();
        self.builder.switch_to(failed);
        self.builder.ret(&[]);
        self.builder.switch_to(sound);
    }

    /// Runs `step`, and gives the number of its fault, or 0.
    pub fn catch_fault(&mut self, step: impl FnOnce(&mut Self)) -> Option<Value> {
        self.set_fault(0);
        step(self);
        self.fault()
    }

    fn set_fault(&mut self, number: usize) {
        let Some((pending, alias)) = self.unit.pending_fault else { return };
        let (address, number) =
            (self.builder.data_address(pending), self.builder.int(Type::I32, number as i64));
        self.builder.store(address, 0, alias, number);
    }

    fn fault(&mut self) -> Option<Value> {
        let (pending, alias) = self.unit.pending_fault?;
        let address = self.builder.data_address(pending);
        Some(self.builder.load(Type::I32, address, 0, alias))
    }
}
