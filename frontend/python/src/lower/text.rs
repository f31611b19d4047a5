//! Comparing strings and characters, and classifying characters.

use davit_midend::ir::{BinaryOp, BlockId, IntCondition, Type as MachineType, Value};
use davit_python_abi::classes::BuiltinClass::{Int, Str};
use davit_python_abi::operators::Comparison;
use davit_python_abi::routines::Routine;
use davit_python_abi::text::Width;

use super::emitter::Emitter;
use super::integers::condition;
use super::layout;
use super::operand::Operand;
use super::operations::Site;
use super::walker::Walker;
use crate::hir::{ConstId, Constant};
use crate::infer::{Atom, Rep, Test, Type};

/// A search of more constants than this is left to the runtime.
const MAX_CHOICES: usize = 12;
/// So is a comparison with a longer string.
const MAX_COMPARED: usize = 16;

impl<'p> Walker<'_, 'p> {
    pub fn comparison(&mut self, site: &Site<'p>, operator: Comparison) -> bool {
        let may_be_text = |ty: &&Type| ty.has(Atom::STR) || ty.is_unknown();
        if !site.types.iter().all(may_be_text) || !site.types.iter().any(|ty| ty.has(Atom::STR)) {
            return self.number_comparison(site, operator);
        }
        let (other, [left, right]) = (self.block(), [&site.operands[0], &site.operands[1]]);
        let result = match operator {
            Comparison::Equal => self.text_equality(left, right, other),
            Comparison::NotEqual => {
                let is_equal = self.text_equality(left, right, other);
                self.invert(is_equal)
            }
            _ => {
                let [left, right] = [left, right].map(|text| self.single_point(text, other));
                self.compare(condition(operator, true), left, right)
            }
        };
        self.give(Operand::Bool(result));
        self.switch_to(other);
        let is_equality = matches!(operator, Comparison::Equal | Comparison::NotEqual);
        self.attempt.rejoins |=
            !is_equality || site.types.iter().any(|ty| ty.only() != Some(Atom::STR));
        if !self.number_comparison(site, operator) {
            self.leave();
        }
        true
    }

    pub fn concatenate(&mut self, site: &Site) {
        let other = self.rare_generic_path();
        site.operands.iter().for_each(|text| self.require_any(text, &[Test::Builtin(Str)], other));
        let words = self.all_boxed(&site.operands);
        let outcome = self.routine(Routine::Concatenate, &words);
        self.give_outcome(outcome);
    }

    /// A field of an f-string that has no conversion and no specification. What joins the pieces
    /// takes a small integer as it is.
    pub fn plain_field(&mut self, site: &Site) -> bool {
        let (value, ty) = (&site.operands[0], site.types[0]);
        let takes_integer = ty.has(Atom::INT) && self.frame.is_joined[self.attempt.result];
        if !matches!(site.operands[1], Operand::Immediate(0))
            || !takes_integer && !ty.has(Atom::STR)
        {
            return false;
        }
        let is_plain = |atom| {
            atom == Atom::STR || atom == Atom::INT && takes_integer && ty.rep() == Rep::Small
        };
        let other =
            if ty.atoms().all(is_plain) { self.rare_generic_path() } else { self.generic_path() };
        let (word, plain) = (self.boxed(value), self.block());
        if takes_integer {
            let is_small = self.is_small_int(word);
            self.exit_if(is_small, plain);
        }
        self.require_any(value, &[Test::Builtin(Str)], other);
        self.jump(plain, &[]);
        self.switch_to(plain);
        self.give(Operand::Word(word));
        true
    }

    /// A method such as `isdigit`, for one ASCII character. Goes to `other` for any other string.
    pub fn classify(&mut self, text: &Operand, method: &str, other: BlockId) -> Option<Value> {
        let passes = match method {
            "isdigit" | "isdecimal" | "isnumeric" => u8::is_ascii_digit,
            "isalpha" => u8::is_ascii_alphabetic,
            "isalnum" => u8::is_ascii_alphanumeric,
            "islower" => u8::is_ascii_lowercase,
            "isupper" => u8::is_ascii_uppercase,
            "isspace" => |point: &u8| matches!(point, 9..=13 | 28..=32),
            _ => return None,
        };
        let members = (0..128).filter(passes).fold(0_u128, |set, point| set | 1 << point);
        let point = self.single_point(text, other);
        self.require(IntCondition::Below, point, 128, other);
        let (low, high) = (self.word(members as u64), self.word((members >> 64) as u64));
        let is_low = self.compare_imm(IntCondition::Below, point, 64);
        let half = self.select(is_low, low, high);
        let shifted = self.binary(BinaryOp::UnsignedShiftRight, half, point);
        let bit = self.binary_imm(BinaryOp::And, shifted, 1);
        Some(self.compare_imm(IntCondition::NotEqual, bit, 0))
    }

    /// `item in (1, 2, 3)`, `word in ("if", "else")` or `character in "aeiou"`.
    pub fn is_among_constants(&mut self, site: &Site, choices: ConstId) {
        let (program, item, ty) = (self.out.program, &site.operands[1], site.types[1]);
        let mut tests = Vec::new();
        match (program.constant(choices), item) {
            (Constant::Str(points), _) if points.len() <= MAX_CHOICES => {
                self.attempt.rejoins |= !matches!(item, Operand::Character(_));
                let miss = self.miss();
                let point = self.single_point(item, miss);
                tests.extend(points.iter().map(|&choice| self.equals(point, choice.into())));
            }
            (Constant::Tuple(choices), _) if choices.len() <= MAX_CHOICES => {
                let all = |class| {
                    choices
                        .iter()
                        .all(|&id| Operand::of_constant(program, id).class(program) == Some(class))
                };
                let (is_text, is_integer) =
                    (all(Str) && ty.has(Atom::STR), all(Int) && ty.rep() == Rep::Small);
                if !is_text && !is_integer {
                    return self.leave_to_generic();
                }
                self.attempt.rejoins |= ty.only().is_none();
                let miss = self.miss();
                for &choice in choices {
                    let choice = Operand::of_constant(program, choice);
                    tests.push(if is_text {
                        self.text_equality(item, &choice, miss)
                    } else {
                        let [item, choice] =
                            [item, &choice].map(|it| self.held(it, Rep::Small, miss));
                        self.compare(IntCondition::Equal, item, choice)
                    });
                }
            }
            _ => return self.leave_to_generic(),
        }
        let none = self.bool(false);
        let any = tests.into_iter().fold(none, |any, test| self.or(any, test));
        self.give(Operand::Bool(any));
    }
}

impl Emitter<'_, '_> {
    /// The code point of a string that has just one. Goes to `other` for anything else.
    pub fn single_point(&mut self, text: &Operand, other: BlockId) -> Value {
        self.code_point(text).unwrap_or_else(|| {
            let word = self.boxed(text);
            self.require_class(word, Str, other);
            let (length, first) = (self.get(word, layout::STR_LENGTH), self.i64(0));
            self.require(IntCondition::Equal, length, 1, other);
            let character = self.item(word, Str, first);
            self.single_point(&character, other)
        })
    }

    /// The code point of a string known to have just one.
    pub fn code_point(&mut self, operand: &Operand) -> Option<Value> {
        match *operand {
            Operand::Character(point) => Some(point),
            Operand::Constant(id) => match self.out.program.constant(id) {
                Constant::Str(points) if points.len() == 1 => Some(self.i64(points[0].into())),
                _ => None,
            },
            _ => None,
        }
    }

    /// The code points of a constant that has a few, all of one byte.
    fn short_constant(&self, text: &Operand) -> Option<Vec<u8>> {
        let &Operand::Constant(id) = text else { return None };
        let Constant::Str(points) = self.out.program.constant(id) else { return None };
        let bytes = points.iter().map(|&point| point.try_into().ok());
        bytes.collect::<Option<_>>().filter(|_| points.len() <= MAX_COMPARED)
    }

    /// For a string that is as long as `bytes`.
    fn holds_bytes(&mut self, text: &Operand, bytes: &[u8]) -> Value {
        let text = self.boxed(text);
        let (data, width) = (self.get(text, layout::STR_DATA), self.get(text, layout::STR_WIDTH));
        let expected = if bytes.is_ascii() { Width::Ascii } else { Width::Latin1 };
        let mut difference = self.binary_imm(BinaryOp::Xor, width, expected as i64);
        let types = [MachineType::I64, MachineType::I32, MachineType::I16, MachineType::I8];
        if let Some(ty) = types.into_iter().find(|ty| ty.bytes() as usize <= bytes.len()) {
            // Two pieces, which may overlap, cover it.
            let size = ty.bytes() as usize;
            for offset in [0, bytes.len() - size] {
                let piece = bytes[offset..][..size]
                    .iter()
                    .rfold(0, |piece, &byte| piece << 8 | i64::from(byte));
                let found = self.get(data, layout::Field { offset, ..layout::TEXT_UNIT.typed(ty) });
                let wrong = self.binary_imm(BinaryOp::Xor, found, piece);
                difference = self.or(difference, wrong);
            }
        }
        self.equals(difference, 0)
    }

    /// Goes to `other` unless both are exactly `str`.
    pub fn text_equality(&mut self, left: &Operand, right: &Operand, other: BlockId) -> Value {
        for operand in [left, right] {
            self.require_any(operand, &[Test::Builtin(Str)], other);
        }
        let points = [self.code_point(left), self.code_point(right)];
        if let [Some(left), Some(right)] = points {
            return self.compare(IntCondition::Equal, left, right);
        }
        let lengths = [left, right].map(|text| self.length(text, Str).expect("it is a string"));
        let is_as_long = self.compare(IntCondition::Equal, lengths[0], lengths[1]);
        let contents = |this: &mut Self| {
            if let ([Some(point), None], [_, text]) | ([None, Some(point)], [text, _]) =
                (points, [left, right])
            {
                let found = this.single_point(text, other);
                return this.compare(IntCondition::Equal, found, point);
            }
            for (constant, text) in [(left, right), (right, left)] {
                if let Some(bytes) = this.short_constant(constant) {
                    return this.holds_bytes(text, &bytes);
                }
            }
            let words = [this.boxed(left), this.boxed(right)];
            let is_same = this.compare(IntCondition::Equal, words[0], words[1]);
            this.either(
                is_same,
                false,
                |this| this.bool(true),
                |this| {
                    let is_equal = this.routine(Routine::StrEqual, &words);
                    this.compare_imm(IntCondition::NotEqual, is_equal, 0)
                },
            )
        };
        self.either(is_as_long, false, contents, |this| this.bool(false))
    }
}
