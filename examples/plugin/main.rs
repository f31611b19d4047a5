//! A `davit` command that also compiles `.rpn` files: whole numbers, `+`, `-` and `*` in reverse
//! Polish notation. The program prints what is left on the stack.

use std::path::Path;
use std::process::ExitCode;

use davit::frontend::{Context, Diagnostic, Failed, Frontend, Span, Unit};
use davit::midend::builder::Builder;
use davit::midend::ir::{BinaryOp, Data, Function, Linkage, Module, Signature, Type};

pub fn main() -> ExitCode {
    davit::main_with(&[&Rpn], std::env::args_os().skip(1).collect())
}

struct Rpn;

impl Frontend for Rpn {
    fn name(&self) -> &'static str {
        "rpn"
    }

    fn suffixes(&self) -> &'static [&'static str] {
        &["rpn"]
    }

    fn needs_runtime(&self) -> bool {
        false
    }

    fn compile(&self, input: &Path, context: &mut Context) -> Result<Unit, Failed> {
        // Reading through the context is what puts a file in `-MD`'s rule.
        let file = context.read_text(input, None)?;
        let source = context.sources[file].clone();
        let (mut code, mut stack, mut start) = (Builder::new(&[]), Vec::new(), 0);
        for word in source.text().split([' ', '\t', '\n']) {
            let span = Span::new(file, start, start + word.len() as u32);
            start = span.end + 1;
            // Positions are all that `-g` needs.
            code.set_position(context.sources.position(span));
            let mut fail = |message| context.fail(Diagnostic::error(span, message));
            let operator = match word {
                "" => continue,
                "+" => BinaryOp::Add,
                "-" => BinaryOp::Sub,
                "*" => BinaryOp::Mul,
                _ => {
                    stack.push(code.i64(word.parse().map_err(|_| fail("expected a number"))?));
                    continue;
                }
            };
            let (Some(right), Some(left)) = (stack.pop(), stack.pop()) else {
                return Err(fail("this needs two numbers before it"));
            };
            stack.push(code.binary(operator, left, right));
        }

        let mut module = Module::default();
        let signature = Signature::new(&[Type::I64; 2], &[Type::I32]);
        let printf = module.add_function(Function::new("printf", signature, Linkage::Import));
        let mut format = Data::new("format", Linkage::Local, false);
        format.push_bytes(b"%ld\n\0");
        let format = code.data_address(module.add_data(format));
        for value in stack {
            code.call(printf, &[format, value], &[Type::I32]);
        }
        let success = code.int(Type::I32, 0);
        code.ret(&[success]);
        let main = Function::new("main", Signature::new(&[], &[Type::I32]), Linkage::Export);
        module.add_function(Function { body: Some(code.finish()), ..main });
        Ok(module.into())
    }
}
