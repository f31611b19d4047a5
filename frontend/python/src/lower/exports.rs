//! The functions that C calls: `main`, and one for each `@davit.export`.

use davit_midend::ir::{Conversion, Data, DataId, Function, Linkage, Signature, Symbol, Type};
use davit_python_abi::routines::Routine;

use super::emitter::Emitter;
use super::foreign::machine_type;
use super::layout;
use super::output::Output;
use crate::hir::{CType, ExportId};

impl Output<'_> {
    pub fn define_entry_points(&mut self, program: DataId) {
        self.program.exports.indices().for_each(|export| self.define_export(export, program));
        if !self.program.is_guest {
            self.define_main(program);
        }
    }

    fn define_main(&mut self, program: DataId) {
        let start = if self.program.exports.is_empty() {
            Routine::Start
        } else {
            Routine::StartWithExports
        };
        let signature = Signature::new(&[Type::I32, Type::I64], &[Type::I32]);
        let mut main = Emitter::new(self, &signature.params);
        let (count, arguments) = (main.param(0), main.param(1));
        let (count, program) = (main.widen(count), main.data_address(program));
        main.start_images();
        let status = main.routine(start, &[program, count, arguments]);
        let status = main.narrow(Type::I32, status);
        main.ret(&[status]);
        let body = Some(main.finish());
        self.module
            .add_function(Function { body, ..Function::new("main", signature, Linkage::Export) });
    }

    /// It turns its arguments into words for the runtime, and the runtime's words into its result.
    fn define_export(&mut self, id: ExportId, program: DataId) {
        let (prototype, description) =
            (&self.program.exports[id], self.describe_export(id, program));
        let with_length =
            |&(_, kind): &(_, CType)| [kind, CType::Int64].into_iter().take(kind.words());
        let kinds = Vec::from_iter(prototype.parameters.iter().flat_map(with_length));
        let length_place = (prototype.result == CType::Bytes).then_some(Type::I64);
        let params =
            Vec::from_iter(kinds.iter().filter_map(|&kind| machine_type(kind)).chain(length_place));

        let mut code = Emitter::new(self, &params);
        let mut words = Vec::from_iter(kinds.iter().enumerate().map(|(index, &kind)| {
            let param = code.param(index);
            match code.as_wide(param, kind) {
                float if code.type_of(float).is_float() => {
                    code.convert(Conversion::Bitcast, Type::I64, float)
                }
                other => code.widen(other),
            }
        }));
        words.extend([code.word(0); 2]);
        let (description, words) = (code.data_address(description), code.array(&words));
        code.start_images();
        code.routine(Routine::CallExport, &[description, words]);
        if length_place.is_some() {
            let (place, length) =
                (code.param(kinds.len()), code.get(words, layout::ARGUMENT.at(1)));
            let is_unwanted = code.equals(place, 0);
            let spare = code.add_imm(words, layout::WORD as i64);
            let place = code.select(is_unwanted, spare, place);
            code.set(place, layout::ARGUMENT, length);
        }
        let result = machine_type(prototype.result).map(|ty| {
            let word = code.get(words, layout::ARGUMENT);
            let wide = if ty.is_float() {
                code.convert(Conversion::Bitcast, Type::F64, word)
            } else {
                word
            };
            code.as_c(wide, prototype.result)
        });
        code.ret(result.as_slice());
        let signature = Signature::new(&params, result.map(|it| code.type_of(it)).as_slice());
        let (body, function) =
            (Some(code.finish()), Function::new(prototype.symbol(), signature, Linkage::Export));
        self.module.add_function(Function { body, ..function });
    }

    fn describe_export(&mut self, id: ExportId, program: DataId) -> DataId {
        let prototype = &self.program.exports[id];
        let mut data = Data::new(format!("export.{}", id.index()), Linkage::Local, true);
        data.push_address(Symbol::Data(program), 0);
        self.push_root(&mut data, self.tables.export_root(id));
        self.static_str(&prototype.name).push_to(&mut data);
        self.push_array(&mut data, &prototype.parameters, |_, data, &(_, kind)| {
            _ = data.push_word(kind as u64)
        });
        data.push_word(prototype.result as u64);
        self.module.add_data(data)
    }
}
