//! Make rules, the example for make and CMake, and what davit prints for shells and `man`.

use crate::Folder;

#[test]
fn a_rule_lists_each_file_that_was_read_once() {
    let folder = Folder::new();
    let image = "NRRD0001\ntype: float\ndimension: 1\nsizes: 2\nencoding: ascii\n\n1 2\n";
    let node = "node n(x : int) returns (y : int) let y = x; tel\n";
    for (name, text) in [
        ("p.py", "import json, pkg.a\ndef later():\n    import far\nlater()\n"),
        ("pkg/__init__.py", ""),
        ("pkg/a.py", "from . import b\n"),
        ("pkg/b.py", "import pkg.a\n"),
        ("lib/far.py", "import near\n"),
        ("near.lus", "include \"b.lus\"\n"),
        ("p.lus", &format!("#open \"board\"\ninclude \"a.lus\"\n{node}")),
        ("a.lus", "include \"b.lus\"\n"),
        ("lib/b.lus", "const K = 1;\n"),
        ("board.lusi", "function f(x : int) returns (y : int);\n"),
        ("p.ept", "open A\nnode n(x : int) returns (y : int) let y = Board.f(x + k); tel\n"),
        ("a.ept", "open Mathlib\nconst k : int = B.j\n"),
        ("lib/b.ept", "const j : int = 1\n"),
        ("board.epi", "external fun f(x : int) returns (y : int)\n"),
        ("a.nrrd", image),
        ("b.nrrd", image),
        ("c.nrrd", image),
        (
            "p.diderot",
            "#version 2.0\ninput image(1)[] a = load_image(\"a.nrrd\");\n\
             image(1)[] b = load_image(\"b.nrrd\");\nimage(1)[] again = load_image(\"b.nrrd\");\n\
             real[] c = load_sequence(\"c.nrrd\");\n\
             strand s(int i) { output int o = i; update { stabilize; } }\n\
             create_collection { s(i) | i in 0 .. 1 }\n",
        ),
    ] {
        folder.write(name, text);
    }
    for (source, read) in [
        ("p.py", "lib/b.lus lib/far.py near.lus p.py pkg/__init__.py pkg/a.py pkg/b.py"),
        ("p.lus", "a.lus board.lusi lib/b.lus p.lus"),
        ("p.ept", "a.ept board.epi lib/b.ept p.ept"),
        ("p.diderot", "a.nrrd b.nrrd c.nrrd p.diderot"),
        ("hello.ir", "hello.ir"),
    ] {
        let rule = folder.succeed(&format!("davit -Ilib -c -MD -MF - {source}"));
        let mut names = Vec::from_iter(rule.split_whitespace().skip(1));
        names.sort_unstable();
        assert_eq!(names.join(" "), read);
        assert_eq!(folder.succeed(&format!("davit -Ilib -M {source}")), rule);
    }
}

#[test]
fn rules_take_gccs_options() {
    let folder = Folder::new();
    folder.write("p.lus", "include \"a b.lus\"\n");
    folder.write("a b.lus", "const K = 1;\n");
    for (options, rule) in [
        ("-MM p.lus hello.ir", "p.o: p.lus a\\ b.lus\nhello.o: hello.ir\n"),
        ("-M -MP p.lus", "p.o: p.lus a\\ b.lus\na\\ b.lus:\n"),
        ("-M -MT '$(a) b' -MTc -MQ '$d e' hello.ir", "$(a) b c $$d\\ e: hello.ir\n"),
        ("-M hello.ir -o rule; cat rule; rm rule", "hello.o: hello.ir\n"),
        ("-M -x ir - < hello.ir", "-.o:\n"),
    ] {
        assert_eq!(folder.succeed(&format!("davit {options}")), rule);
    }
    assert_eq!(folder.listing(), "a b.lus hello.ir p.lus");
    assert_eq!(folder.succeed("davit -MMD -c hello.ir -o x.o; cat x.d"), "x.o: hello.ir\n");
    folder.refuse("davit -MP hello.ir", "need `-MD`");
    folder.refuse("davit -MD hello.ir -o 'a\nb'", "line break");
}

/// Changes each source of the example in turn, and checks what `build` then writes.
fn rebuilds_only_what_changed(configure: &str, build: &str) {
    let folder = Folder::new();
    let root = shlex::try_quote(env!("CARGO_MANIFEST_DIR")).unwrap();
    folder.succeed(&format!("cp {root}/examples/project/*.* {root}/examples/project/Makefile ."));
    let outputs = "tank.o control report";
    let rebuilt = |change: &str| {
        let stamps = format!("cd build; stat -c '%n %y' {outputs}");
        let before = folder.succeed(&stamps);
        // A file's time is only as fine as the kernel's tick.
        folder.succeed(&format!("sleep 0.05; {change}; {build}"));
        let after = folder.succeed(&stamps);
        let changed = after.lines().filter(|line| !before.contains(line));
        Vec::from_iter(changed.filter_map(|line| line.split(' ').next())).join(" ")
    };
    let run = || folder.succeed("build/control | build/report");
    folder.succeed(&format!("{configure}; {build}"));
    assert_eq!(run(), "40 levels from 1.5 to 8.5\n");
    assert_eq!(rebuilt(":"), "");
    assert_eq!(rebuilt("touch control.c"), "control");
    assert_eq!(rebuilt("sed -i s/levels.from/readings,/ summary.py"), "report");
    assert_eq!(rebuilt("sed -i s/8.0/6.0/ limits.lus"), "tank.o control");
    assert_eq!(run(), "40 readings, 1.5 to 6.5\n");
    assert_eq!(rebuilt(":"), "");
    assert_eq!(
        rebuilt("mv limits.lus new.lus; sed -i s/limits.lus/new.lus/ tank.lus"),
        "tank.o control"
    );
}

#[test]
fn make_rebuilds_only_what_changed() {
    rebuilds_only_what_changed(":", "make -j4");
}

#[test]
fn cmake_rebuilds_only_what_changed() {
    rebuilds_only_what_changed("cmake -B build", "cmake --build build -j4");
}

#[test]
fn completions_offer_options_as_they_are_typed() {
    let folder = Folder::new();
    folder.write(
        "complete",
        "eval \"$(davit --print-completions bash)\"; COMP_WORDS=(davit \"$@\"); COMP_CWORD=$#\n\
         _davit davit \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"; echo \"${COMPREPLY[*]}\"",
    );
    for (typed, offered) in [
        ("-sh", "-shared\n"),
        ("--print-l", "--print-libs\n"),
        ("-x lu", "lustre\n"),
        ("-MF h", "hello.ir\n"),
    ] {
        assert_eq!(folder.succeed(&format!("bash complete {typed}")), offered);
    }
    assert!(folder.succeed("davit --print-completions zsh").contains("'-fsyntax-only["));
    assert!(folder.succeed("davit --print-completions fish").contains(" -o fsyntax-only "));
}

#[test]
fn the_man_page_has_every_option_and_stage_of_the_help() {
    let folder = Folder::new();
    let page = folder
        .succeed("davit --print-man-page > davit.1; MANWIDTH=999 man --warnings -l davit.1 2>&1");
    assert!(page.starts_with("DAVIT(1)"), "{page}");
    let help = folder.succeed("davit --help");
    let rows = help.lines().filter(|line| line.starts_with(' '));
    for term in rows.filter_map(|line| line.split([' ', '[', ',']).find(|word| !word.is_empty())) {
        assert!(term.starts_with("FILE") || page.contains(&format!("\n       {term}")), "{term}");
    }
}
