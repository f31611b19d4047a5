//! Calls of `davit.image`, as pure calls whose roles the midend knows. One that fails leaves it to
//! the generic code to raise.

use davit_midend::ir::{
    BinaryOp, Effects, FuncId, Function, ImageRole, IntCondition, Linkage, MEASURE_LIMIT,
    Signature, Type, Value,
};
use davit_python_abi::image::{MODULE, MOST_ARGUMENTS, Measure, Operator, PIXEL_FIELDS};

use super::emitter::Emitter;
use super::layout;
use super::operand::Operand;
use super::operations::Site;
use super::output::Output;
use super::walker::Walker;
use crate::hir::{Constant, Native};
use crate::infer::Rep;

const OPERATOR_ARITY: usize = 1 + MOST_ARGUMENTS;

/// The name, role and arity of each of the runtime's entries.
const ENTRIES: &[(&str, ImageRole, usize)] = &[
    ("start", ImageRole::Start, 1),
    ("apply", ImageRole::Operator, OPERATOR_ARITY),
    ("apply_list", ImageRole::Operator, OPERATOR_ARITY),
    ("repeat", ImageRole::Repeat, OPERATOR_ARITY),
    ("check", ImageRole::Check, OPERATOR_ARITY),
    ("measure", ImageRole::Measure, 2),
    ("equal", ImageRole::Equal, 2),
    ("pixel", ImageRole::Read, 3),
    ("converge", ImageRole::Converge, 3),
    ("keep", ImageRole::Keep, 1),
    ("discard", ImageRole::Discard, 1),
    ("request", ImageRole::Request, 2),
    ("release", ImageRole::Release, 1),
];

impl Output<'_> {
    fn image_entry(&mut self, name: &str) -> FuncId {
        let entry = ENTRIES.iter().find(|entry| entry.0 == name);
        let &(_, role, arity) = entry.expect("the runtime has the entry");
        self.shared(&format!("davit_image_{name}"), |output| {
            let mut effects = Effects::PURE;
            if matches!(name, "apply_list" | "check") {
                let lists = [layout::LISTS, layout::LIST_LENGTHS, layout::LIST_ITEMS];
                effects.reads = output.alias_set(&lists);
            }
            if !role.has_result() {
                effects.writes = output.alias_set(&[layout::RUNTIME]);
            }
            let results = &[Type::I64][..usize::from(role.has_result())];
            let signature = Signature::new(&vec![Type::I64; arity], results);
            Function { effects, image: Some(role), ..Function::new("", signature, Linkage::Import) }
        })
    }
}

impl Emitter<'_, '_> {
    /// In a program that imports the module, declares all that the midend may come to call.
    pub fn start_images(&mut self) {
        let program = self.out.program;
        if program.modules.iter().any(|module| program.text(module.name) == MODULE) {
            ENTRIES.iter().for_each(|entry| _ = self.out.image_entry(entry.0));
            let (start, defers) = (self.out.image_entry("start"), self.word(0));
            self.call_function(start, &[defers]);
        }
    }
}

impl Walker<'_, '_> {
    /// Says whether it wrote the call.
    pub fn image_call(&mut self, site: &Site, native: Native) -> bool {
        let (MODULE, name) = native.path() else { return false };
        let result = match Operator::named(name) {
            Some(operator) => self.image_operator(site, operator),
            None if name == "equal" => self.bind_arguments(site, &["a", "b"], 2).map(|images| {
                let images: Vec<_> = images.iter().flatten().map(|it| self.boxed(it)).collect();
                let answer = self.image_number("equal", &images);
                Operand::Bool(self.compare_imm(IntCondition::NotEqual, answer, 0))
            }),
            None => self.image_measure(site, name),
        };
        result.map(|result| self.give(result)).is_some()
    }

    pub fn image_pixel(&mut self, site: &Site) {
        let miss = self.miss();
        let place = self.tuple_of(&site.operands[1], 2, miss);
        let args = self.all_boxed(&[&site.operands[..1], &place].concat());
        let pixel = self.image_number("pixel", &args);
        self.give(Operand::Signed(pixel));
    }

    fn image_operator(&mut self, site: &Site, operator: Operator) -> Option<Operand> {
        let given = self.bind_arguments(site, operator.parameters(), operator.required())?;
        let (mut args, miss) = (vec![self.word(operator as u64)], self.miss());
        for index in 0..MOST_ARGUMENTS {
            let argument = given.get(index).and_then(Option::as_ref);
            args.push(if operator.repeats() && index == 1 {
                self.held(argument.unwrap_or(&Operand::Integer(1)), Rep::Small, miss)
            } else {
                self.boxed(argument.unwrap_or(&Operand::NOTHING))
            });
        }
        let entry = self.out.image_entry(match operator {
            _ if operator.repeats() => "repeat",
            _ if operator.reads_list() => "apply_list",
            _ => "apply",
        });
        let image = self.call_function(entry, &args)[0];
        self.require(IntCondition::NotEqual, image, 0, miss);
        Some(Operand::Word(image))
    }

    fn image_measure(&mut self, site: &Site, name: &str) -> Option<Operand> {
        let measure = match name {
            "volume" => Measure::Volume,
            "minimum" | "min_coord" => Measure::Minimum,
            "maximum" | "max_coord" => Measure::Maximum,
            _ => return None,
        };
        let image = self.bind_arguments(site, &["img"], 1)?.pop()??;
        let args = [self.word(measure as u64), self.boxed(&image)];
        let answer = self.image_number("measure", &args);
        let mut field = |shift: u32| {
            let shifted = self.binary_imm(BinaryOp::UnsignedShiftRight, answer, shift.into());
            Operand::Signed(self.binary_imm(BinaryOp::And, shifted, 0xffff))
        };
        Some(match name {
            "volume" => Operand::Signed(answer),
            "minimum" | "maximum" => field(PIXEL_FIELDS[0]),
            _ => {
                let fields = PIXEL_FIELDS.map(field);
                let fields = self.all_boxed(&fields);
                Operand::Word(self.new_tuple(&fields))
            }
        })
    }

    fn image_number(&mut self, entry: &str, args: &[Value]) -> Value {
        let (entry, miss) = (self.out.image_entry(entry), self.miss());
        let number = self.call_function(entry, args)[0];
        self.require(IntCondition::Below, number, MEASURE_LIMIT, miss);
        number
    }

    /// The argument for each parameter, or nothing if the call does not fit them.
    fn bind_arguments(
        &self,
        site: &Site,
        parameters: &[&str],
        required: usize,
    ) -> Option<Vec<Option<Operand>>> {
        let program = self.out.program;
        let names = match site.keywords().map(|names| program.constant(names)) {
            Some(Constant::Tuple(names)) => &names[..],
            _ => &[],
        };
        let (positional, named) = site.arguments().split_at(site.arguments().len() - names.len());
        let mut bound = vec![None; parameters.len()];
        let place_of = |&name| parameters.iter().position(|&it| it == program.text(name));
        let places = (0..positional.len()).map(Some).chain(names.iter().map(place_of));
        for (place, argument) in places.zip(positional.iter().chain(named)) {
            bound.get_mut(place?)?.replace(argument.clone()).is_none().then_some(())?;
        }
        bound[..required].iter().all(Option::is_some).then_some(bound)
    }
}
