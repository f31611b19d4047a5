//! What `--header` and `--node` make: objects for C callers, and simulators.

use std::fmt::Write;

use davit_codegen::Target;

use crate::{Folder, TARGETS, toolchain};

/// Links the folder's objects with `caller.c`, without davit's runtime, and runs the result.
fn run_caller(folder: &Folder, target: Target) -> String {
    let gcc = if target == Target::HOST { "cc".to_owned() } else { format!("{target}-gcc") };
    folder.succeed(&format!("{gcc} -Wall -Werror caller.c *.o -o caller"));
    toolchain::succeed(&mut toolchain::launcher(&folder.path("caller"), target)).unwrap()
}

#[test]
fn heptagon_has_the_interface_of_heptc() {
    let folder = Folder::new();
    folder.write("shapes.ept", include_str!("fixtures/shapes.ept"));
    folder.write("board.epi", include_str!("fixtures/board.epi"));
    folder.write("caller.c", include_str!("fixtures/shapes_caller.c"));
    for (target, level) in TARGETS.into_iter().zip(["-O2", "-O0"]) {
        folder.succeed(&format!("davit -c --target={target} board.epi --header board.h"));
        folder.succeed(&format!("davit -c --target={target} {level} shapes.ept --header shapes.h"));
        assert_eq!(run_caller(&folder, target), "Stop 0 1.5 4 56.5 12\nGo 6 1.5 4 56.5 24\n");
    }
}

#[test]
fn lustre_has_the_interface_of_lustrec() {
    let folder = Folder::new();
    folder.write("tank.lus", include_str!("fixtures/tank.lus"));
    folder.write("caller.c", include_str!("fixtures/tank_caller.c"));
    for target in TARGETS {
        folder.succeed(&format!("davit -c --target={target} tank.lus --header tank.h"));
        assert_eq!(run_caller(&folder, target), "2.5 0 1 7\n5 1 1 7\n2.5 1 3 0.25\n");
    }
    assert_eq!(folder.succeed("nm -u tank.o"), "");
}

#[test]
fn c_chooses_among_the_sizes_of_a_lustre_node() {
    let folder = Folder::new();
    let source = "node sum(const n : int; v : real^n) returns (s : real^n)
        let s = v -> pre s + v; tel
        node top(x : real) returns (y : real^2) let y = sum(2, x^2); tel";
    folder.write("sums.lus", source);
    let caller = r#"#include <stdio.h>
        #include "sums_alloc.h"
        int main(void) {
          double v[40] = {1, 2, [39] = 3}, s[40];
          sum_ALLOC(static, 40, state);
          for (int n = 2; n <= 40; n += 38) {
            sum_reset(n, &state);
            for (int i = 0; i < 3; i++) sum_step(n, v, s, &state);
            printf("%g ", s[n - 1]);
          }
        }"#;
    folder.write("caller.c", caller);
    folder.succeed("davit -c sums.lus --instance sum=40 --header sums.h");
    assert_eq!(run_caller(&folder, Target::HOST), "6 9 ");
    folder.refuse("davit -c sums.lus --instance sum=4,4", "`sum` takes 1 static argument");
    folder.refuse("davit -c sums.lus --instance mean=4", "there is no node `mean`");
}

#[test]
fn c_provides_a_large_state_and_predefined_functions() {
    let folder = Folder::new();
    folder.write("log.epi", "external node keep(x : int) returns (count : int)");
    folder.write("log_types.h", "");
    let header = "typedef struct { int seen[999], count; } Log__keep_mem;
        typedef struct { int count; } Log__keep_out;";
    folder.write("log.h", &format!("#pragma once\n{header}"));
    let source = "node top(x : int) returns (y : int) let
        y = Log.keep(x) + Log.keep(0 fby x) + do_stuff(between(x, 3));
        if x = 5 then () = exit(false) else () = assert(true) end tel";
    folder.write("user.ept", source);
    let caller = r#"#include <stdio.h>
        #include "user.h"
        void Log__keep_reset(Log__keep_mem *self) { memset(self, 0, sizeof *self); }
        void Log__keep_step(int x, Log__keep_out *out, Log__keep_mem *self) { out->count = ++self->count; }
        int do_stuff(int x) { return 100 * x; }
        int main(void) {
          User__top_mem state; User__top_out out;
          User__top_reset(&state);
          for (int x = -1; x < 9; x += 2) { User__top_step(x, &out, &state); printf("%d ", out.y); }
          return 1;
        }"#;
    folder.write("caller.c", caller);
    folder.succeed("davit -c user.ept --header user.h");
    folder.refuse("cc -c caller.c", "compile with a larger --external-state");
    folder.succeed("davit -c user.ept --external-state 4000 --header user.h");
    assert_eq!(run_caller(&folder, Target::HOST), "2 104 206 ");
}

#[test]
fn two_identical_halves_keep_half_their_state() {
    let half =
        "@1 = 0 fby (@2 + x); @2 = smooth(@1) + (1 fby @3); reset @3 = smooth(x) every x > 5;";
    let node = format!(
        "node smooth(x : int) returns (y : int) let y = (x + 3 * (0 fby y)) / 4; tel
         node top(x : int) returns (a2, b2 : int) var a1, a3, b1, b3 : int; let {} {} tel",
        half.replace('@', "a"),
        half.replace('@', "b"),
    );
    let folder = Folder::new();
    folder.write("twins.ept", &node);
    let caller = "#include <stdio.h>\n#include \"twins.h\"
        int main(void) { printf(\"%zu\", sizeof(Twins__top_mem)); }";
    folder.write("caller.c", caller);
    for (flag, bytes) in [("-fno-minimize", "32"), ("", "16")] {
        folder.succeed(&format!("davit -c {flag} twins.ept --header twins.h"));
        assert_eq!(run_caller(&folder, Target::HOST), bytes);
    }
}

#[test]
fn a_long_step_is_split_without_losing_a_value() {
    const LENGTH: usize = 1500;
    let names: Vec<_> = (1..=LENGTH).map(|k| format!("x{k}")).collect();
    let mut node = format!(
        "node top(x0 : int; c : bool) returns (y : int) var {} : int; let",
        names.join(",")
    );
    for k in 1..=LENGTH {
        writeln!(node, " x{k} = if c then 3 * x{} + (1 fby x{k}) else x{} - {k};", k - 1, k / 2)
            .unwrap();
    }
    let folder = Folder::new();
    folder.write("long.ept", &format!("{node} y = x{LENGTH}; tel"));

    let (mut trace, mut expected, mut x) = (String::new(), String::new(), [1i32; LENGTH + 1]);
    for (input, c) in [(5, true), (-2, false), (9, true)] {
        x[0] = input;
        for k in 1..=LENGTH {
            x[k] =
                if c { x[k - 1].wrapping_mul(3).wrapping_add(x[k]) } else { x[k / 2] - k as i32 };
        }
        writeln!(trace, "{input} {c}").unwrap();
        writeln!(expected, "{}", x[LENGTH]).unwrap();
    }
    folder.write("trace", &trace);
    assert_eq!(folder.succeed("davit run --node top long.ept < trace"), expected);
}

#[test]
fn a_simulator_reads_spreadsheets_and_explains_bad_traces() {
    let folder = Folder::new();
    let nodes = "node top(n : int; x : real; on : bool) returns (y : real; count : int)
        let y = if on then x else 0.0; count = n + (0 -> pre count); tel
        node clock() returns (t : int) let t = 0 -> pre t + 1; tel";
    folder.write("nodes.lus", nodes);
    folder.succeed("davit --node top nodes.lus -o top");
    for trace in [
        "1 0.5 true\r\n2 1e-7 true",
        "\u{feff}\"time\",on,x,\"n\"\r\n0,TRUE,0.5,1\r\n1,TRUE,1.00E-07,2.00\r\n,,,\r\n",
        "sep=;\nn;x;on\n1;0,5;1\n2;1,0E-07;1",
        "n\tx\ton\r1\t0,5\tTrue\r2\t1e-7\tTrue\r",
    ] {
        folder.write("trace", trace);
        assert_eq!(folder.succeed("./top < trace"), "0.5 1\n1e-7 3\n", "{trace:?}");
    }
    assert_eq!(folder.succeed("./top trace --steps 1 --csv"), "y,count\n0.5,1\n");
    let changes = "$enddefinitions $end\n#0\nb1 A\nr0.5 B\n1C\nr0.5 D\nb1 E\n#1\nb10 A\nr1e-7 B\nr1e-7 D\nb11 E\n#2\n";
    assert!(folder.succeed("./top trace --vcd -").ends_with(changes));
    assert_eq!(folder.succeed("davit run --node clock nodes.lus --steps 3"), "0\n1\n2\n");

    for (trace, reason) in [
        (
            "1 2 true\n1 abc true\n",
            "trace:2:3: error: expected a number for the input `x`, found `abc`",
        ),
        ("1 2 true\n\n1 2\n", "trace:3:4: error: expected `true` or `false` for the input `on`"),
        (
            "1 2 true\n2147483648 2 true\n",
            "trace:2:1: error: expected a 32-bit integer for the input `n`",
        ),
        (
            "1 2 true\n1 2 true 4\n",
            "trace:2:10: error: expected the end of the line after the input `on`",
        ),
        (
            "n,x,on\r\n1,2,true\r\n\r\n1,,true",
            "trace:4:2: error: expected a number for the input `x`",
        ),
        ("n,x,on\n1,2,true\n\"1,000\",2,true\n", "trace:3:1: error: expected a 32-bit integer"),
    ] {
        folder.write("trace", trace);
        folder.refuse("./top trace", reason);
        assert_eq!(folder.succeed("./top trace || true"), "2.0 1\n");
    }
    folder.refuse("echo n,on | ./top", "no column for the input `x`");
    folder.refuse("./top --vcd trace < trace", "would overwrite the trace");
    folder.refuse("echo 1 2 true | ./top > /dev/full", "cannot write standard output");
    folder.refuse("davit --node main nodes.lus", "there is no node `main`");
    folder.refuse("davit nodes.lus", "use `--node NAME`");
    folder.refuse("davit -c nodes.lus --header nodes.lus", "would overwrite the input");
}
