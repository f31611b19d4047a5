//! Checks objects for both targets against the system's C compiler.

use std::fmt::Write;

use crate::{Folder, TARGETS, c_compiler};

/// Links the two at each level for each target. The C program must print `ok`.
#[track_caller]
fn check_with_c(ir: &str, c: &str) {
    let folder = Folder::new();
    folder.write("subject.ir", ir);
    folder.write("check.c", c);
    for target in TARGETS {
        let cc = c_compiler(target);
        folder.succeed(&format!("{cc} -c -fwrapv -ffp-contract=off check.c"));
        for level in ["-O0", "-O2"] {
            folder.succeed(&format!(
                "davit -c {level} --target={target} subject.ir
                 {cc} check.o subject.o -lm -rdynamic -pie -Wl,-z,text,--fatal-warnings"
            ));
            assert_eq!(folder.launch(target), "ok\n", "{target} at {level}");
        }
    }
}

#[test]
fn objects_go_into_a_shared_library_that_cc_links() {
    let folder = Folder::new();
    folder.write("n.lus", "node n(x : int) returns (y : int) let y = x + (0 -> pre y); tel\n");
    folder.write(
        "own.ir",
        "alias memory any\nexport data @count writable { 0 }\n\
         export function @bump() -> i64 {\nentry:\n  %old = load memory @count\n\
         %new = add %old, 1\n  store memory @count, %new\n  return @bump\n}\n",
    );
    folder.write(
        "main.c",
        "#include \"n_alloc.h\"\nextern long count;\nvoid *bump(void);\n\
         int main(void) {\n  int y;\n  n_ALLOC(static, n);\n  n_reset(&n);\n  n_step(4, &y, &n);\n\
         return !(y == 4 && bump() == (void *)bump && count == 1);\n}\n",
    );
    for target in TARGETS {
        let cc = c_compiler(target);
        folder.succeed(&format!(
            "davit --target={target} -g -c n.lus own.ir --header n.h
             {cc} -shared -Wl,-z,text n.o own.o -o libboth.so; {cc} main.c $PWD/libboth.so"
        ));
        folder.launch(target);
    }
    folder.write(
        "twice.py",
        "import davit\n@davit.export\ndef twice(n: int) -> int:\n    return 2 * n\n",
    );
    folder.write("main.c", "long twice(long);\nint main(void) { return twice(21) != 42; }\n");
    folder.succeed(
        "davit -c twice.py; cc -shared twice.o -lm -o libpy.so; cc main.c ./libpy.so; ./a.out",
    );
}

#[test]
fn calls_frames_and_unwinding_follow_the_c_abi() {
    check_with_c(include_str!("fixtures/abi.ir"), include_str!("fixtures/abi.c"));
}

/// Each operation in IR on `%a` and `%b` of type `T`, its result's type, and the same in C.
/// `U` is `T` without its sign, and `BITS` is its width.
const INTEGER_OPERATIONS: &[(&str, &str, &str)] = &[
    ("neg %a", "T", "-a"),
    ("not %a", "T", "~a"),
    ("clz %a", "T", "a ? __builtin_clzl((U)a) - 64 + BITS : BITS"),
    ("ctz %a", "T", "a ? __builtin_ctzl(a) : BITS"),
    ("popcount %a", "T", "__builtin_popcountl((U)a)"),
    ("add %a, %b", "T", "a + b"),
    ("sub %a, %b", "T", "a - b"),
    ("mul %a, %b", "T", "a * b"),
    ("sdiv %a, %b", "T", "UNLESS(b == 0 || b == -1) a / b"),
    ("srem %a, %b", "T", "UNLESS(b == 0 || b == -1) a % b"),
    ("udiv %a, %b", "T", "UNLESS(b == 0) (U)a / (U)b"),
    ("urem %a, %b", "T", "UNLESS(b == 0) (U)a % (U)b"),
    ("mul %a, 16:T", "T", "a * 16"),
    ("sdiv %a, 3:T", "T", "a / 3"),
    ("sdiv %a, 7:T", "T", "a / 7"),
    ("sdiv %a, 15:T", "T", "a / 15"),
    ("sdiv %a, 64:T", "T", "a / 64"),
    ("srem %a, 2:T", "T", "a % 2"),
    ("srem %a, 100:T", "T", "a % 100"),
    ("udiv %a, 7:T", "T", "(U)a / 7"),
    ("udiv %a, 8:T", "T", "(U)a / 8"),
    ("udiv %a, 10:T", "T", "(U)a / 10"),
    ("urem %a, 32:T", "T", "(U)a % 32"),
    ("urem %a, 127:T", "T", "(U)a % 127"),
    ("srem %a, -8:T", "T", "a % -8"),
    ("and %a, %b", "T", "a & b"),
    ("or %a, %b", "T", "a | b"),
    ("xor %a, %b", "T", "a ^ b"),
    ("shl %a, %b", "T", "(U)a << (b & (BITS - 1))"),
    ("sshr %a, %b", "T", "a >> (b & (BITS - 1))"),
    ("ushr %a, %b", "T", "(U)a >> (b & (BITS - 1))"),
    ("add.overflow %a, %b", "i8", "__builtin_add_overflow_p(a, b, a)"),
    ("sub.overflow %a, %b", "i8", "__builtin_sub_overflow_p(a, b, a)"),
    ("mul.overflow %a, %b", "i8", "__builtin_mul_overflow_p(a, b, a)"),
    ("add.overflow %a, 1:T", "i8", "__builtin_add_overflow_p(a, 1, a)"),
    ("add.overflow %a, -7:T", "i8", "__builtin_add_overflow_p(a, -7, a)"),
    ("sub.overflow %a, 1:T", "i8", "__builtin_sub_overflow_p(a, 1, a)"),
    ("sub.overflow %a, 0:T", "i8", "0"),
    ("eq %a, %b", "i8", "a == b"),
    ("ne %a, %b", "i8", "a != b"),
    ("slt %a, %b", "i8", "a < b"),
    ("sle %a, %b", "i8", "a <= b"),
    ("sgt %a, %b", "i8", "a > b"),
    ("sge %a, %b", "i8", "a >= b"),
    ("ult %a, %b", "i8", "(U)a < (U)b"),
    ("ule %a, %b", "i8", "(U)a <= (U)b"),
    ("ugt %a, %b", "i8", "(U)a > (U)b"),
    ("uge %a, %b", "i8", "(U)a >= (U)b"),
    ("stof %a", "f64", "a"),
    ("utof %a", "f32", "(U)a"),
];

const FLOAT_OPERATIONS: &[(&str, &str, &str)] = &[
    ("fneg %a", "T", "-a"),
    ("fabs %a", "T", "fabs(a)"),
    ("sqrt %a", "T", "sqrt(a)"),
    ("floor %a", "T", "floor(a)"),
    ("ceil %a", "T", "ceil(a)"),
    ("trunc %a", "T", "trunc(a)"),
    ("fadd %a, %b", "T", "a + b"),
    ("fsub %a, %b", "T", "a - b"),
    ("fmul %a, %b", "T", "a * b"),
    ("fdiv %a, %b", "T", "a / b"),
    ("copysign %a, %b", "T", "copysign(a, b)"),
    ("feq %a, %b", "i8", "a == b"),
    ("fne %a, %b", "i8", "a != b"),
    ("flt %a, %b", "i8", "a < b"),
    ("fle %a, %b", "i8", "a <= b"),
    ("fgt %a, %b", "i8", "a > b"),
    ("fge %a, %b", "i8", "a >= b"),
    ("ftos %a", "i8", "SATURATED(a, INT8_MIN, INT8_MAX)"),
    ("ftos %a", "i32", "SATURATED(a, INT32_MIN, INT32_MAX)"),
    ("ftos %a", "i64", "SATURATED(a, INT64_MIN, INT64_MAX)"),
];

#[test]
fn operations_agree_with_c_at_the_edges_of_every_type() {
    let (mut ir, mut checks) = (String::new(), String::new());
    for ty in ["i8", "i16", "i32", "i64", "f32", "f64"] {
        let (operations, values) = match ty.starts_with('i') {
            true => (INTEGER_OPERATIONS, "integers"),
            false => (FLOAT_OPERATIONS, "floats"),
        };
        for (number, (operation, result, expected)) in operations.iter().enumerate() {
            let (name, bits) = (format!("{ty}_{number}"), &ty[1..]);
            let wrapped = if operation.contains("overflow") { "%wrapped: T, " } else { "" };
            // A branch may test the opposite of its condition, so both must be right.
            let end = match *result == "i8" && operation.contains("%b") {
                true => "branch %result, yes, no\nyes:\n  return %result\nno cold:\n  return 0:i8",
                false => "return %result",
            };
            let function = format!(
                "export function @{name}(T, T) -> {result} {{\nentry(%a: T, %b: T):\n  \
                 {wrapped}%result: {result} = {operation}\n  {end}\n}}\n"
            );
            ir += &function.replace('T', ty);
            writeln!(checks, "CHECK({name}, {ty}, {bits}, {result}, {values}, {expected})")
                .unwrap();
        }
    }
    check_with_c(&ir, &include_str!("fixtures/operations.c").replace("/* checks */", &checks));
}

/// Many values are live at once, which is what makes the usual register allocator slow.
#[test]
fn huge_functions_compile_and_bytes_do_not_depend_on_threads() {
    const LIVE: usize = 10_000;
    let mut ir = "alias memory any\nexport function @sum(i64) -> i64 {\nentry(%at):\n".to_owned();
    for index in 0..LIVE {
        writeln!(ir, "%item.{index} = load memory %at+{}", index * 8).unwrap();
    }
    ir += "%sum.0 = add 0, 0\n";
    for (index, item) in (0..LIVE).rev().enumerate() {
        writeln!(ir, "store memory %at+{}, %sum.{index}", item * 8).unwrap();
        writeln!(ir, "%scaled.{index} = mul %sum.{index}, 3").unwrap();
        writeln!(ir, "%mixed.{index} = xor %scaled.{index}, %sum.{index}").unwrap();
        writeln!(ir, "%sum.{} = add %mixed.{index}, %item.{item}", index + 1).unwrap();
    }
    writeln!(ir, "return %sum.{LIVE}\n}}").unwrap();
    let c = format!(
        "int puts(const char *); long sum(long *), items[{LIVE}], expected;
         int main() {{
             for (int i = {LIVE}; i--;) expected = (expected * 3 ^ expected) + (items[i] = i * i);
             puts(sum(items) == expected ? \"ok\" : \"wrong\");
         }}"
    );
    check_with_c(&ir, &c);

    let folder = Folder::new();
    folder.write("abi.ir", include_str!("fixtures/abi.ir"));
    folder.succeed(
        "for n in 1 5; do RAYON_NUM_THREADS=$n davit -c abi.ir -o $n.o; done; cmp 1.o 5.o",
    );
}
