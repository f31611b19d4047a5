//! Outputs are whole or absent, and never cost an input.

use crate::Folder;

#[test]
fn no_output_replaces_an_input_under_any_name() {
    let folder = Folder::new();
    let source = folder.read("hello.ir");
    folder.succeed("ln -s hello.ir soft; ln hello.ir hard; davit -c hello.ir; echo -s > flags");
    for arguments in [
        "hello.ir -o hello.ir",
        "hello.ir -c -o ./hello.ir",
        "hello.ir -S -o soft",
        "hello.ir -o hard",
        "hello.ir -MD -MF hello.ir",
        "hello.o -o hello.o",
        "hello.ir @flags -o flags",
        "-c -x ir hard -o soft",
    ] {
        folder.refuse(&format!("davit {arguments}"), "would overwrite the input");
    }
    assert_eq!(folder.read("hello.ir"), source);
}

#[test]
fn outputs_do_not_replace_each_other() {
    let folder = Folder::new();
    folder.succeed("mkdir other; cp hello.ir other");
    folder.refuse("davit -c hello.ir other/hello.ir", "two outputs");
    folder.refuse("davit hello.ir -MD -o hello.d", "two outputs");
}

#[test]
fn a_failure_leaves_earlier_outputs_as_they_were() {
    let folder = Folder::new();
    folder.write("a.out", "earlier");
    folder.write("bad.ir", "nonsense");
    folder.write_script("half", "echo partial > \"$2\"; exit 1");
    folder.refuse("davit bad.ir", "bad.ir:1:1");
    folder.refuse("davit -c hello.ir bad.ir", "bad.ir:1:1");
    folder.refuse("TMPDIR=. CC=./half davit -MD hello.ir", "the linker `./half` failed");
    folder.refuse("davit hello.ir -MD -MF absent/rule", "does not exist");
    folder.refuse("davit hello.ir -o .", "cannot write `.`");
    folder.refuse("davit hello.ir -o /dev/full", "No space left");
    folder.refuse("davit -c hello.ir -o /proc/new.o", "cannot write `/proc/new.o`");
    folder.refuse("chmod a-w a.out; davit hello.ir", "cannot write `a.out`: it is read-only");
    assert_eq!(folder.read("a.out"), b"earlier");
}

/// A limit on the size of files stands in for a full disk.
#[test]
fn a_full_disk_leaves_earlier_outputs_as_they_were() {
    let folder = Folder::new();
    folder.write("large.lus", "const table = 7^4000;");
    for name in ["large.o", "large.h", "large.d", "a.out"] {
        folder.write(name, "earlier");
    }
    let limit = "ulimit -f 8; export TMPDIR=.";
    folder.refuse(&format!("{limit}; davit -c -MD large.lus --header large.h"), "File too large");
    folder.refuse(&format!("{limit}; davit -shared large.lus"), "File too large");
    folder.refuse(&format!("{limit}; davit hello.ir"), "the linker `cc` failed");
    assert_eq!(folder.succeed("cat large.o large.h large.d a.out"), "earlier".repeat(4));
}

#[test]
fn an_interrupt_stops_the_linker_and_leaves_nothing() {
    let folder = Folder::new();
    folder.write("a.out", "earlier");
    // As `cc` does, it has a temporary file and a child. The child keeps standard output open.
    folder.write_script("slow", "mktemp; echo partial > \"$2\"; sleep 1000 & kill $PPID; wait");
    let status = folder.succeed("{ TMPDIR=. CC=./slow davit hello.ir || echo $?; } | tail -1");
    assert_eq!(status, "143\n");
    assert_eq!(folder.listing(), "a.out hello.ir slow");
    assert_eq!(folder.read("a.out"), b"earlier");
}

#[test]
fn links_and_streams_are_written_through() {
    let folder = Folder::new();
    folder.succeed("touch real; ln -s real link; davit hello.ir -o link; test -L link; ./real");
    folder.succeed("davit hello.ir -o /dev/null; test -c /dev/null");
    assert!(folder.succeed("davit -S hello.ir -o -").starts_with("main:"));
}

#[test]
fn make_rules_keep_odd_names_whole() {
    let folder = Folder::new();
    folder.succeed("cp hello.ir 'a $b#.ir'; davit -c -MD 'a $b#.ir' -o 'out put.o'");
    assert_eq!(folder.read("out put.d"), b"out\\ put.o: a\\ $$b\\#.ir\n");
    folder.succeed("davit -MD -MFrule hello.ir");
    assert_eq!(folder.read("rule"), b"a.out: hello.ir\n");
}
