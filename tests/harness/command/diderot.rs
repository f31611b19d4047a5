//! Diderot programs that read and write files, and their interfaces to a shell and to C.

use std::fs;
use std::path::Path;

use davit_codegen::Target;

use crate::{Folder, TARGETS, c_compiler, toolchain};

const FIXTURES: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/tests/harness/command/fixtures/diderot");

fn folder_with(fixtures: &str) -> Folder {
    let folder = Folder::new();
    folder.succeed(&format!("cp {}/{fixtures} .", shlex::try_quote(FIXTURES).unwrap()));
    folder
}

/// The type, sizes and kinds of a NRRD as Teem reads it, and its samples.
fn read_nrrd(folder: &Folder, path: &str) -> (String, Vec<f64>) {
    let text = folder
        .succeed(&format!("teem-unu save -f nrrd -e ascii -i {}", shlex::try_quote(path).unwrap()));
    let (header, samples) = text.split_once("\n\n").unwrap();
    let field = |name| header.lines().find_map(|line| line.strip_prefix(name)).unwrap_or("");
    (
        ["type: ", "sizes: ", "kinds: "].map(field).join("; "),
        samples.split_whitespace().map(|it| it.parse().unwrap()).collect(),
    )
}

fn compare_outputs(folder: &Folder, expected: &Path) {
    let name = expected.file_name().unwrap().to_str().unwrap();
    let [(fields, found), (wanted_fields, wanted)] =
        [name, expected.to_str().unwrap()].map(|path| {
            let (fields, samples) = read_nrrd(folder, path);
            if !fields.ends_with("list") {
                return (fields, samples);
            }
            // A collection has no order.
            let strands: usize =
                fields.split(';').nth(1).unwrap().rsplit(' ').next().unwrap().parse().unwrap();
            let mut rows = Vec::from_iter(samples.chunks(samples.len() / strands));
            rows.sort_by(|one, other| one.partial_cmp(other).unwrap());
            (fields, rows.concat())
        });
    assert_eq!(fields, wanted_fields, "{}", expected.display());
    let range = wanted.iter().copied().fold(f64::MIN, f64::max)
        - wanted.iter().copied().fold(f64::MAX, f64::min);
    let allowed = if fields.starts_with("float") { range / 1000.0 } else { 0.0 };
    assert!(
        found.iter().zip(wanted).all(|(found, wanted)| (found - wanted).abs() <= allowed),
        "{}",
        expected.display()
    );
}

#[test]
fn programs_give_the_results_of_diderotc() {
    toolchain::provide_runtime(toolchain::OTHER_TARGET).unwrap();
    for case in fs::read_dir(Path::new(FIXTURES).join("cases"))
        .unwrap()
        .map(|it| it.unwrap().path())
        .filter(|it| it.is_dir())
    {
        for (target, level) in
            [(Target::HOST, "-O0"), (Target::HOST, "-O2"), (toolchain::OTHER_TARGET, "-O2")]
        {
            let folder = folder_with(&format!("cases/{}/*.*", case.file_name().unwrap().display()));
            folder.succeed(&format!("davit -Werror {level} --target={target} main.diderot"));
            let mut program = toolchain::launcher(&folder.path("a.out"), target);
            assert_eq!(
                toolchain::succeed(program.current_dir(&folder.0)).unwrap(),
                fs::read_to_string(case.join("expected/stdout")).unwrap_or_default()
            );
            let expected =
                fs::read_dir(case.join("expected")).unwrap().map(|it| it.unwrap().path());
            expected
                .filter(|path| path.extension().is_some())
                .for_each(|path| compare_outputs(&folder, &path));
        }
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    for (case, options) in [("colony", "-rounds 40"), ("lic", "-res 60 -h 0.02")] {
        let folder = folder_with(&format!("cases/{case}/*.*"));
        folder.succeed("davit main.diderot");
        let [one, many] = [1, 7].map(|threads| {
            folder.succeed(&format!("./a.out {options} -n {threads} -o out; cksum out"))
        });
        assert_eq!(one, many);
    }
}

#[test]
fn every_border_and_shape_of_sample_gives_the_sum_that_defines_a_probe() {
    let folder = folder_with("*.diderot");
    folder.succeed("davit run samples.diderot");
    for flags in ["", "--double --long-int -march=native"] {
        assert_eq!(folder.succeed(&format!("davit {flags} probes.diderot && ./a.out")), "true\n");
    }
}

#[test]
fn images_and_fields_can_be_chosen_at_run_time() {
    let folder = folder_with("*.diderot");
    folder.write(
        "counts.nrrd",
        "NRRD0001\ntype: short\ndimension: 1\nsizes: 3\nencoding: text\n\n4 -5 6",
    );
    folder.succeed("davit run samples.diderot && teem-unu 2op / scalar.nrrd 2 -o halved.nrrd");
    let printed = folder.succeed("davit choices.diderot && ./a.out && ./a.out -other true");
    assert_eq!(printed, "28 14.5 truefalse {4,-5,6}\n214 -107.5 truefalse {4,-5,6}\n");
}

#[test]
fn taking_turns_changes_no_result() {
    let folder = folder_with("*.diderot");
    folder.succeed("davit run samples.diderot");
    folder.succeed(
        r#"sed 's|^// global block|update { print(""); }|' follow.diderot > together.diderot"#,
    );
    let [(pauses, turns), (no_pauses, together)] = ["follow", "together"].map(|name| {
        let dump = folder.succeed(&format!("davit -fdump-ir=uniform {name}.diderot"));
        (
            dump.matches("pause;").count(),
            folder.succeed("./a.out -l 9 && ./a.out -l 9 -s 4 -o a && cksum path-* a-0008-*"),
        )
    });
    assert_eq!((pauses, no_pauses, turns), (2, 0, together));
}

#[test]
fn a_probe_outside_its_image_stops_the_program() {
    let folder = folder_with("walk.diderot");
    folder.write(
        "ground.nrrd",
        "NRRD0001\ntype: int\ndimension: 2\nsizes: 3 2\nencoding: text\n\n1 2 3 4 5 6",
    );
    folder.succeed("davit walk.diderot");
    folder.refuse(
        "./a.out -ground ground.nrrd -steps 4",
        "walk.diderot:12:16: the probe at [3,0] needs samples outside `ground.nrrd`",
    );
    folder.refuse("./a.out -ground ground.nrrd -stride nan 0", "the probe at [nan,0]");
    folder
        .refuse("./a.out -ground ground.nrrd -stride 0 -1e30", "the probe at [0,-1.00000002e+30]");

    // The last sample itself can be probed.
    assert_eq!(folder.succeed("./a.out -ground ground.nrrd -name it"), "it {1,2,3}\nit {4,5,6}\n");
    assert_eq!(
        read_nrrd(&folder, "heights-len.nrrd"),
        ("int; 2 2; 2-vector space".into(), vec![0.0, 3.0, 3.0, 3.0])
    );
    assert_eq!(read_nrrd(&folder, "heights-data.nrrd").0, "float; 6; list");
}

#[test]
fn a_program_has_the_options_of_diderotc() {
    let folder = Folder::new();
    let source = r#"#version 2.0
        const int width;
        input vec3 h ("a colour") = [1, 0.5, 0];
        strand pixel(int x, int y) {
            output vec3 rgb = [0, 0, 0];
            update { rgb += h / 4; if (rgb[0] > x) { print(x); stabilize; } }
        }
        create_array { pixel(x, y) | y in 0..1, x in 0..width - 1 }"#;
    folder.write("p.diderot", &format!("\u{feff}{}", source.replace('\n', "\r\n")));
    folder.refuse("davit p.diderot", "`width` has no value");
    folder.refuse("davit -Cwide=1 p.diderot", "`-Cwide` names no `const`");
    folder.succeed("davit --exec --snapshot --Cwidth=3 --double p.diderot");
    assert!(folder.succeed("./a.out --help").contains("a colour (default: 1.0 0.5 0.0)"));
    for (options, reason) in [
        ("-h 1 2", "`-h` takes 3 values"),
        ("-h 1 2 x", "`-h`: `x` is not a number"),
        ("-l -1", "`-l` takes a whole number"),
        ("-size 3", "unknown option `-size`"),
        ("-o absent/x.nrrd", "there is no folder `absent`"),
        ("-h 0 0 0 -l 9", "no strand is stable"),
    ] {
        folder.refuse(&format!("./a.out {options}"), reason);
    }

    assert!(folder.succeed("./a.out -l 5 -s 2 -t -print log -o out.nrrd").starts_with("usr=0."));
    assert_eq!(
        folder.succeed("cat log; ls out*"),
        "0011out-0000.nrrd\nout-0002.nrrd\nout-0004.nrrd\nout-0005.nrrd\nout.nrrd\n"
    );
    let (fields, samples) = read_nrrd(&folder, "out-0002.nrrd");
    assert_eq!(
        (&*fields, &samples[..6]),
        ("double; 3 3 2; 3-vector space space", &[0.25, 0.125, 0.0, 0.5, 0.25, 0.0][..])
    );
    folder.succeed("./a.out -o out.png");
    let (fields, levels) = read_nrrd(&folder, "out.png");
    assert!(fields.starts_with("unsigned char; 3 3 2"), "{fields}");
    assert_eq!(levels[..6], [64.0, 32.0, 0.0, 255.0, 159.0, 0.0]);

    // A limit on the size of files stands in for a full disk.
    let earlier = folder.read("out.png");
    let script = "trap '' XFSZ; ulimit -f 0; ./a.out -print /dev/null -o out.png";
    folder.refuse(&format!("({script}) 2>&1 | cat >&2; exit 1"), "`out.png`: File too large");
    assert_eq!(folder.read("out.png"), earlier);
}

#[test]
fn c_sets_inputs_runs_and_reads_outputs() {
    toolchain::provide_runtime(toolchain::OTHER_TARGET).unwrap();
    let folder = folder_with("[cw]a*.*");
    folder.refuse("davit walk.diderot --header walk.h", "there is no `main`");
    for target in TARGETS {
        let (davit, cc) = (format!("davit --target={target}"), c_compiler(target));
        folder.succeed(&format!("{davit} -c walk.diderot --header walk.h"));
        folder.succeed(&format!(
            "{cc} -std=c99 -Wall -Wextra -pedantic -Werror caller.c walk.o $({davit} --print-libs)"
        ));
        let expected = "-1 the input `ground` (image(2)[]) has no default, and was not given\n1\n2 active\n\
            walker {0,10,20}\nwalker {5.5,15.5,25.5}\n2\n2 of 2: 6 3 5.5 20 25.5\n0\n\
            0 -1 walk.diderot:12:16: the probe at [0,5] n\n";
        assert_eq!(folder.launch(target), expected);
    }
}

#[test]
fn objects_of_several_languages_link_into_one_program() {
    let folder = folder_with("walk.diderot");
    folder.write("main.py", "print('still here')");
    folder.succeed("davit -c walk.diderot --header walk.h && davit main.py walk.o -Wl,-u,walk_program,-u,davit_simulate");
    assert_eq!(
        folder.succeed("./a.out; nm a.out | grep -c ' T davit_diderot_view$'"),
        "still here\n1\n"
    );
}

#[test]
fn the_example_renders_a_picture() {
    let folder = Folder::new();
    folder.write("knot.diderot", include_str!("../../../examples/knot.diderot"));
    folder.succeed("davit run knot.diderot -size 40 -o knot.png");
    let (fields, levels) = read_nrrd(&folder, "knot.png");
    assert!(fields.starts_with("unsigned char; 3 40 40"), "{fields}");
    assert!(levels.chunks(3).filter(|pixel| *pixel != &levels[..3]).count() > 200);
}

#[test]
fn faults_are_errors_at_their_lines() {
    let folder = Folder::new();
    let program = |globals: &str, update: &str, end: &str| {
        format!(
            "#version 2.0\ninput image(2)[] I; field#1(2)[] F = ctmr ⊛ I; int g = 0;\n{globals}\nstrand S(int i) {{ output real o = 0; update {{\n{update}\n}} }}\n{end}\n"
        )
    };
    let check = |source: String, line: usize, reason: &str| {
        folder.write("p.diderot", &source);
        let printed = folder.succeed("davit -fsyntax-only p.diderot 2>&1 || echo status $?");
        let is_placed =
            printed.contains(&format!("p.diderot:{line}:")) && printed.ends_with("status 1\n");
        assert!(is_placed && printed.contains(reason), "{source}\n{printed}");
    };
    const GRID: &str = "create_array { S(i) | i in 0..1 }";
    let doubling = (1..40).map(|n| format!("function real f{n}(real x) = f{0}(f{0}(x));", n - 1));
    for (globals, reason) in [
        ("field#2(2)[] G = F;", "expected a field#2(2)[], found a field#1(2)[]"),
        ("function real f(real x) = f(x);", "cannot call itself"),
        ("function real f(real x) { if (x > 0) return 1; }", "can reach its end"),
        ("function real f(real x) { g = 1; return x; }", "only a global block can change"),
        ("function real f(real x) { stabilize; }", "cannot be used in a function"),
        ("input real a = 1; input real b = a;", "must be a constant"),
        ("real{3} s = {1, 2, 3};", "`#version 1.0`"),
        ("tensor[100,100] t = zeros[100,100];", "at most 4096 components"),
        ("real g = 1;", "declared twice"),
        (&format!("real x = {}1;", "-".repeat(5000)), "nested more than"),
        (
            &format!("function real f0(real x) = sin(x);{}", String::from_iter(doubling)),
            "once functions are inlined",
        ),
    ] {
        check(program(globals, "", GRID), 3, reason);
    }
    for (update, reason) in [
        ("o = |[1, 2] + [1, 2, 3]|;", "the shapes do not match"),
        ("o = F([1, 2, 3]);", "expected a vec2, found a vec3"),
        ("o = |∇⊗∇F([0, 0])|;", "one derivative too many"),
        ("o = ∇•F([0, 0]);", "`∇•` takes a field of vectors"),
        ("o = max(F, 0)([0, 0]);", "probe the field first"),
        ("o = [1, 2][2];", "not from 0 to 1"),
        ("int n = o;", "nothing converts a real to an int"),
        ("o = lenght({1});", "did you mean `length`"),
        ("o = (tent ⊛ border(I, o))([0, 0]);", "must be settled among the globals"),
        ("o = length(sphere(1));", "needs a state variable `pos`"),
        ("o = numActive();", "cannot be used in a strand's method"),
        ("die;", "needs a collection"),
        ("stabilize; o = true;", "expected a real, found a bool"),
    ] {
        check(program("", update, GRID), 5, reason);
    }
    check(program("", "", ""), 6, "has no creation clause");
    check(program("", "", &format!("{GRID}\n{GRID}")), 8, "only one creation clause");
    check(
        program("", "", "create_array { S(i) | j in 0..1, i in 0..j }"),
        7,
        "cannot depend on each other",
    );
    check(program("", "", "create_array { S() | i in 0..1 }"), 7, "`S` takes 1 argument, not 0");
}
