//! What `-g` tells debuggers, in each language and on each target.

use crate::{Folder, TARGETS, c_compiler, toolchain};

/// Each has a function `inner`, which is inlined into `outer`.
struct Program {
    file: &'static str,
    text: &'static str,
    options: &'static str,
    arguments: &'static str,
    /// The line in `inner` to stop at, and the line that calls it.
    lines: [u32; 2],
    outer: &'static str,
}

const PROGRAMS: [Program; 5] = [
    Program {
        file: "p.py",
        text: "import sys\n\
               def inner(x):\n    return x * x + 1\n\
               class Table:\n    def outer(self, n):\n        total = 0\n\
               \x20       for i in range(n):\n            total += inner(i)\n        return total\n\
               print(Table().outer(len(sys.argv) + 3))\n",
        options: "",
        arguments: "",
        lines: [3, 8],
        outer: "Table.outer",
    },
    Program {
        file: "p.lus",
        text: "node inner(x : int) returns (y : int)\nlet\n  y = x * x + (0 -> pre y);\ntel\n\
               node outer(a : int) returns (b : int)\nlet\n  b = inner(a);\ntel\n",
        options: "--node outer",
        arguments: "trace",
        lines: [3, 7],
        outer: "outer",
    },
    Program {
        file: "p.ept",
        text: "node inner(x : int) returns (y : int)\nlet\n  y = x * x + (0 fby y);\ntel\n\
               node outer(a : int) returns (b : int)\nlet\n  b = inner(a) + 1;\ntel\n",
        options: "--node outer",
        arguments: "trace",
        lines: [3, 7],
        outer: "outer",
    },
    Program {
        file: "p.diderot",
        text: "#version 2.0\nfunction real inner(real x) {\n  return x * x + 1;\n}\n\
               strand s(real a) {\n  output real b = a;\n  update {\n    b = inner(b);\n\
               stabilize; } }\ncreate_collection { s(real(i)) | i in 0 .. 3 }\n",
        options: "",
        arguments: "",
        lines: [3, 8],
        outer: "s.update",
    },
    Program {
        file: "p.ir",
        text: "function @inner(i32) -> i32 {\nentry(%x: i32):\n  %y: i32 = popcount %x\n\
               return %y\n}\nexport function @main(i32) -> i32 {\nentry(%count: i32):\n\
               %bits: i32 = call @inner(%count)\n%zero: i32 = sub %bits, 1:i32\n\
               return %zero\n}\n",
        options: "",
        arguments: "",
        lines: [3, 8],
        outer: "main",
    },
];

impl Program {
    fn folder(&self) -> Folder {
        let folder = Folder::new();
        folder.write(self.file, self.text);
        folder.write("trace", "2\n3\n");
        folder
    }
}

/// Each frame's function and place, less those that davit adds around Python's functions.
fn backtrace(folder: &Folder, breakpoint: &str, arguments: &str) -> Vec<String> {
    let printed = folder.succeed(&format!(
        "gdb -nx -batch -ex 'break {breakpoint}' -ex 'run {arguments}' -ex 'backtrace 50' a.out"
    ));
    let frames = printed.lines().filter(|line| line.starts_with('#') && !line.contains(".entry"));
    let frame = |line: &str| {
        let (function, place) = line.split_once(" () at ")?;
        Some(format!("{} {place}", function.rsplit(' ').next()?))
    };
    frames.filter_map(frame).collect()
}

#[test]
fn gdb_stops_at_a_line_and_shows_its_callers() {
    for program @ Program { file, options, lines: [inner, call], outer, .. } in &PROGRAMS {
        let folder = program.folder();
        let frames = [format!("inner {file}:{inner}"), format!("{outer} {file}:{call}")];
        for (level, breakpoint) in [("-O0", "inner"), ("-O2", &format!("{file}:{inner}"))] {
            folder.succeed(&format!("davit -g {level} {options} {file}"));
            let found = backtrace(&folder, breakpoint, program.arguments);
            assert!(found.starts_with(&frames), "{level}: {found:?}");
        }
        // That line may have no code but its callee's.
        let found = backtrace(&folder, &format!("{file}:{call}"), program.arguments);
        assert!(found.contains(&frames[1]), "{found:?}");
    }
}

#[test]
fn a_breakpoint_waits_for_its_line_to_run() {
    let folder = Folder::new();
    folder.write("trace", "0 1\n0 2\n");
    for (file, options, arguments, text) in [
        (
            "p.py",
            "",
            "",
            "import sys\ndef items(n):\n    yield n\n    print(n * n)\nprint(next(items(len(sys.argv))))\n",
        ),
        (
            "p.ept",
            "--node top",
            "trace",
            "node top(c : bool; x : int) returns (y : int)\nlet switch c\n| false do y = x\n\
             | true do y = 100 / x + (0 fby x)\nend tel\n",
        ),
        (
            "p.diderot",
            "",
            "",
            "#version 2.0\nstrand s(int a) { output int b = a; update { if (b < 9) stabilize; }\n\
             start { if (b > 9) {\nprint(b); } } }\ncreate_collection { s(i) | i in 0 .. 3 }\n",
        ),
    ] {
        folder.write(file, text);
        for level in ["-O0", "-O2"] {
            let printed = folder.succeed(&format!(
                "davit -g {level} {options} {file}
                 gdb -nx -batch -ex 'break {file}:4' -ex 'run {arguments}' a.out"
            ));
            assert!(printed.starts_with("Breakpoint 1 at"), "{file} {level}: {printed}");
            assert!(printed.ends_with("exited normally]\n"), "{file} {level}: {printed}");
        }
    }
}

#[test]
fn a_backtrace_crosses_from_a_node_to_python_and_on_to_c() {
    let folder = PROGRAMS[1].folder();
    folder.write(
        "bench.py",
        "import davit, p\n@davit.export\ndef drive(n: int) -> int:\n    return p.outer().step(n)\n",
    );
    folder.write("main.c", "long drive(long);\nint main(void) { return drive(3) != 9; }\n");
    folder.succeed("davit -g -c bench.py; cc -g main.c bench.o -lm");
    let mut found = backtrace(&folder, "p.lus:3", "");
    found.retain(|frame| {
        ["inner ", "outer.step ", "drive ", "main "].iter().any(|it| frame.starts_with(it))
    });
    assert_eq!(found, ["inner p.lus:3", "outer.step p.lus:7", "drive bench.py:4", "main main.c:2"]);
}

#[test]
fn inlined_calls_are_described_on_each_target_and_the_code_is_the_same() {
    for program @ Program { file, lines: [inner, call], outer, .. } in &PROGRAMS {
        let folder = program.folder();
        for target in TARGETS {
            let places = folder.succeed(&format!(
                "davit --target={target} -c {file} -o plain.o
                 davit --target={target} -c {file} -g -o debug.o
                 for kind in plain debug; do
                     {target}-objcopy --strip-debug $kind.o stripped.o
                     {target}-objdump --full-contents --reloc stripped.o > $kind
                 done
                 cmp plain debug
                 {target}-ld -e0 --unresolved-symbols=ignore-all debug.o -o linked
                 {target}-objdump -d linked | sed -n 's/^ *\\([0-9a-f]*\\):.*/\\1/p' |
                     {target}-addr2line -e linked -spfi"
            ));
            let chain =
                format!("inner at {file}:{inner}\n (inlined by) {outer} at {file}:{call}\n");
            assert!(places.contains(&chain), "{target}: {places}");
        }
    }
}

#[test]
fn the_runtime_has_unwind_tables_only_when_linked_with_g() {
    let folder = PROGRAMS[1].folder();
    for target in TARGETS {
        toolchain::provide_runtime(target).unwrap();
        let (davit, cc) = (format!("davit --target={target}"), c_compiler(target));
        let by_hand = format!("{davit} -c --node outer p.lus; {cc} p.o $({davit} -g --print-libs)");
        let by_davit = |flags| format!("{davit} {flags} --node outer p.lus");
        for (link, has_tables) in [(by_davit(""), false), (by_davit("-g"), true), (by_hand, true)] {
            let frames = folder.succeed(&format!("{link}; readelf -wf a.out"));
            let symbol = folder.succeed("nm a.out | grep ' davit_simulate$'");
            assert_eq!(frames.contains(&format!("pc={}..", &symbol[..16])), has_tables, "{link}");
            assert!(!folder.succeed("readelf -SW a.out").contains(".eh_spare"));
        }
    }
}

#[test]
fn valgrind_names_inlined_functions_and_their_lines() {
    let folder = Folder::new();
    folder.write(
        "fault.ir",
        "alias memory any\nimport function @malloc(i64) -> i64\n\
         function @poke(i64) {\nentry(%block):\n  store memory %block+8, 1\n  return\n}\n\
         export function @main() -> i32 {\nentry:\n  %block = call @malloc(8)\n\
         call @poke(%block)\n  return 0:i32\n}\n",
    );
    let report = folder.succeed("davit -g fault.ir; valgrind -q ./a.out 2>&1");
    assert!(
        report.contains("poke (fault.ir:5)") && report.contains("main (fault.ir:11)"),
        "{report}"
    );
}

#[test]
fn dumped_ir_keeps_its_origins_and_inlined_calls() {
    let folder = PROGRAMS[1].folder();
    let dump = folder.succeed("davit -g -fsyntax-only -fdump-ir p.lus | tee dump.ir");
    assert!(dump.contains("inlined.call inner at 0:1:6 called at 0:7:7"), "{dump}");
    assert_eq!(folder.succeed("davit -g -O0 -fsyntax-only -fdump-ir dump.ir"), dump);
    folder.refuse("sed 's/in 0$/in 1/' dump.ir | davit -x ir -", "no inlined call 1 is declared");
}

#[test]
fn the_last_of_the_spellings_of_g_decides() {
    let folder = Folder::new();
    for (flags, count) in [("-g3", "1"), ("-g0 -ggdb", "1"), ("-g -g0", "0"), ("", "0")] {
        let script =
            format!("davit {flags} -c hello.ir; objdump -h hello.o | grep -c debug_line || :");
        assert_eq!(folder.succeed(&script).trim(), count, "{flags}");
    }
}

#[test]
fn a_long_chain_of_inlined_calls_is_cut_short() {
    let folder = Folder::new();
    let link =
        |n: u32| format!("function @f{}() {{\nentry:\n  call @f{n}()\n  return\n}}\n", n + 1);
    let chain = String::from_iter((0..300).map(link));
    let main = "export function @main() {\nentry:\n  call @f300()\n  return\n}\n";
    folder.write("chain.ir", &format!("import function @f0()\n{chain}{main}"));
    let script = "davit -g -c chain.ir; readelf -wi chain.o | grep -c DW_TAG_inlined_subroutine";
    assert_eq!(folder.succeed(script), "100\n");
}
