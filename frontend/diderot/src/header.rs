//! The C header of a program: typed wrappers around the runtime's library functions.

use std::fmt::Write;

use davit_diderot_abi::{Scalar, StrandSet};
use davit_frontend::c_names;

use crate::tree::{Program, Var};
use crate::types::Type;

const PREAMBLE: &str = r#"/* The interface of a Diderot program, written by davit. Link with `davit --print-libs`. */
#ifndef DAVIT_DIDEROT_@_H
#define DAVIT_DIDEROT_@_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

extern const char @_program[];
void *davit_diderot_new(const void *);
void davit_diderot_free(void *);
const char *davit_diderot_error(const void *);
void davit_diderot_set_threads(void *, size_t);
bool davit_diderot_set(void *, size_t, const void *, size_t);
bool davit_diderot_load(void *, size_t, const char *);
bool davit_diderot_set_image(void *, size_t, const void *, const size_t *, const double *, const double *);
int64_t davit_diderot_run(void *, uint64_t);
size_t davit_diderot_population(const void *, uint64_t);
size_t davit_diderot_extent(const void *, size_t);
size_t davit_diderot_get(void *, size_t, void *, size_t *);

/* One run of the program. Several can exist at once; use each from one thread at a time. */
typedef struct @_world @_world;

static inline @_world *@_new(void) { return (@_world *)davit_diderot_new(@_program); }
static inline void @_free(@_world *world) { davit_diderot_free(world); }

/* Why the last call that set an input or ran has failed, or NULL. */
static inline const char *@_error(const @_world *world) { return davit_diderot_error(world); }

/* 0, the default, means one for each core. */
static inline void @_threads(@_world *world, size_t threads) { davit_diderot_set_threads(world, threads); }

/* These create the strands if need be, and then take no steps, at most so many, or all that are
   left. They give the number taken, or -1 on a failure. */
static inline int64_t @_start(@_world *world) { return davit_diderot_run(world, 0); }
static inline int64_t @_step(@_world *world, uint64_t steps) { return davit_diderot_run(world, steps); }
static inline int64_t @_run(@_world *world) { return davit_diderot_run(world, UINT64_MAX); }

/* The number of values of an iterator of the creation clause. Axis 0 is the last, and fastest. */
static inline size_t @_extent(const @_world *world, size_t axis) { return davit_diderot_extent(world, axis); }
"#;

const INPUTS: &str = "
/* Inputs are copied, and can be set until the program starts. Tensors are row-major. An image has
   its components fastest, then axis 0. Its directions, one axis after another, and its origin may
   be NULL. */
";

const OUTPUTS: &str = "
/* Each copies an output of every living strand, in their order, and gives the number of values.
   With NULL it only counts. The elements of dynamic sequences follow one another. */
";

const END: &str = "\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n";

/// What starts every name, given the header's own.
pub fn prefix(header: &str) -> String {
    let name = identifier(header.rsplit_once('.').map_or(header, |(stem, _)| stem));
    if name.starts_with(|it: char| it.is_ascii_alphabetic()) {
        name
    } else {
        format!("diderot_{name}")
    }
}

fn identifier(name: &str) -> String {
    let spell = |letter: char| match letter {
        '\'' => "_prime".to_owned(),
        _ if letter.is_ascii_alphanumeric() => letter.into(),
        _ if letter.is_ascii() => "_".to_owned(),
        _ => format!("u{:04x}", u32::from(letter)),
    };
    name.chars().map(spell).collect()
}

/// Each ends a function's name, so it may be a keyword.
fn names_of(program: &Program, variables: impl Iterator<Item = Var>) -> Vec<String> {
    let spelled = variables.map(|variable| identifier(&program.variables[variable].name));
    c_names::distinct(spelled.collect(), |_| false)
}

pub fn write(program: &Program, prefix: &str) -> String {
    let mut text = PREAMBLE.to_owned() + "\n";
    for (name, set) in
        [("strands", StrandSet::All), ("active", StrandSet::Active), ("stable", StrandSet::Stable)]
    {
        let body = format!("return davit_diderot_population(world, {});", set as u64);
        _ = writeln!(text, "static inline size_t @_{name}(const @_world *world) {{ {body} }}");
    }
    text += if program.inputs.is_empty() { "" } else { INPUTS };
    let names = names_of(program, program.inputs.iter().map(|input| input.variable));
    for ((number, input), name) in program.inputs.iter().enumerate().zip(names) {
        let (ty, scalar) = describe(program, input.variable, &mut text);
        let mut setter = |verb, parameters: &str, function, arguments| {
            let call = format!("davit_diderot_{function}(world, {number}, {arguments})");
            wrapper(&mut text, "bool", verb, &name, parameters, &call);
        };
        match ty {
            Type::Image(..) => {
                let parameters = format!(
                    "{scalar} const *samples, const size_t *sizes, const double *directions, const double *origin"
                );
                setter("set", &parameters, "set_image", "samples, sizes, directions, origin");
            }
            _ if ty.is_dynamic() => setter(
                "set",
                &format!("{scalar} const *elements, size_t length"),
                "set",
                "elements, length",
            ),
            _ if ty.extents().is_empty() => {
                setter("set", &format!("{scalar} value"), "set", "&value, 1")
            }
            _ => setter(
                "set",
                &format!("{scalar} const value[{}]", ty.extents().iter().product::<usize>()),
                "set",
                "value, 1",
            ),
        }
        if ty.is_dynamic() || matches!(ty, Type::Image(..)) {
            setter("load", "const char *nrrd", "load", "nrrd");
        }
    }
    text += OUTPUTS;
    let names = names_of(program, program.strand.outputs.iter().copied());
    for ((number, &output), name) in program.strand.outputs.iter().enumerate().zip(names) {
        let (ty, scalar) = describe(program, output, &mut text);
        let (parameter, lengths) =
            if ty.is_dynamic() { (", size_t *lengths", "lengths") } else { ("", "NULL") };
        let (parameters, call) = (
            format!("{scalar} *values{parameter}"),
            format!("davit_diderot_get(world, {number}, values, {lengths})"),
        );
        wrapper(&mut text, "size_t", "get", &name, &parameters, &call);
    }
    (text + END).replace('@', prefix)
}

/// Writes a comment on a variable, and gives its type and the C type of its components.
fn describe<'a>(
    program: &'a Program,
    variable: Var,
    text: &mut String,
) -> (&'a Type, &'static str) {
    let ty = &program.variables[variable].ty;
    _ = writeln!(text, "\n/* {ty} {} */", program.variables[variable].name);
    let scalar = match if let Type::Image(..) = ty {
        program.precision.real
    } else {
        program.precision.format(ty).scalar
    } {
        Scalar::Bool => "bool",
        Scalar::Int => "int32_t",
        Scalar::Long => "int64_t",
        Scalar::Float => "float",
        Scalar::Double => "double",
        Scalar::Address => "const char *",
    };
    (ty, scalar)
}

fn wrapper(text: &mut String, result: &str, verb: &str, name: &str, parameters: &str, call: &str) {
    _ = writeln!(
        text,
        "static inline {result} @_{verb}_{name}(@_world *world, {parameters}) {{\n    return {call};\n}}"
    );
}
