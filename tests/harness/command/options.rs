//! What each option does, and how mistakes in them are reported.

use davit_codegen::Target;

use crate::toolchain::{self, OTHER_TARGET};
use crate::{Folder, TARGETS, c_compiler};

const HELLO: &str = "Hello, world!\n";

#[test]
fn mistakes_are_refused_with_a_reason() {
    let folder = Folder::new();
    folder.succeed("davit -c hello.ir; cp hello.ir twin.ir; echo @loop > loop; echo '\"' > open");
    let other_cpu = format!("--target={OTHER_TARGET} -march=native hello.ir");
    let other_run = format!("run --target={OTHER_TARGET} hello.ir");
    for (arguments, reason) in [
        ("", "no input files"),
        ("run", "no input files"),
        ("missing.ir", "cannot read `missing.ir`"),
        ("hello.ir missing.o", "cannot read `missing.o`"),
        ("notes.txt", "cannot tell the language of `notes.txt`"),
        ("-x cobol hello.ir", "unknown language `cobol`"),
        ("hello.ir --frobnicate", "--frobnicate"),
        ("hello.ir -std=c99", "unknown option `-std=c99`"),
        ("hello.ir -fno-such-pass", "unknown option `-fno-such-pass`"),
        ("hello.ir -fdump-ir=nothing", "unknown stage"),
        ("hello.ir -Wnothing", "unknown option `-Wnothing`"),
        ("hello.ir -O9", "invalid value '9'"),
        ("hello.ir -o", "a value is required"),
        ("hello.ir -MF deps", "-MD"),
        ("hello.ir -gstabs", "unknown option `-gstabs`"),
        (
            "hello.ir --header hello.h",
            "`--header` takes one Python, Lustre, Heptagon or Diderot file",
        ),
        ("hello.ir --node top", "`--node` takes one Lustre or Heptagon file"),
        ("hello.ir --target=riscv64-linux-gnu", "the targets are"),
        ("hello.ir --target=x86_64-linux-musl", "the targets are"),
        ("hello.ir -march=z80", "`z80`"),
        (&other_cpu, "`-march=native` means this machine"),
        (&other_run, "cannot run"),
        ("run -o kept hello.ir", "writes no files"),
        ("-c hello.ir twin.ir -o both.o", "`-o` names one file"),
        ("-c hello.o", "nothing is being linked"),
        ("hello.ir twin.ir", "are both programs"),
        ("hello.ir -lmissing", "the linker `cc` failed"),
        ("@missing", "cannot read `missing`"),
        ("@loop", "includes itself"),
        ("@open", "not closed"),
    ] {
        folder.refuse(&format!("davit {arguments}"), reason);
    }
}

#[test]
fn help_spells_options_as_they_are_typed_and_lists_every_pass() {
    let help = Folder::new().succeed("davit --help");
    assert!(help.contains(" -fsyntax-only") && help.contains(" --print-libs"), "{help}");
    assert!(davit_midend::passes::stages().iter().all(|pass| help.contains(pass.summary)));
    let version = Folder::new().succeed("davit --version");
    assert_eq!(version, concat!("davit ", env!("CARGO_PKG_VERSION"), "\n"));
}

#[test]
fn gcc_spellings_are_accepted() {
    let folder = Folder::new();
    let flags = ["-O", "-O1", "-O3", "-Os -O0", "-march=native", "-fPIC -Wall", "-static", "-s"];
    for flag in flags {
        assert_eq!(folder.succeed(&format!("davit {flag} hello.ir && ./a.out")), HELLO);
    }
    folder.succeed("davit -c hello.ir --target x86_64-unknown-linux-gnu -march=x86-64-v3");
    folder.succeed("davit -c hello.ir --target=aarch64-linux-gnu -march=armv8.2-a");
}

#[test]
fn x_chooses_the_language_of_the_files_after_it() {
    let folder = Folder::new();
    folder.succeed("cp hello.ir text; davit -c -x ir text -x none hello.ir");
    assert_eq!(folder.listing(), "hello.ir hello.o text text.o");
    folder.refuse("davit text -x ir", "cannot tell the language");
    assert_eq!(folder.succeed("davit run -x ir - < text"), HELLO);
}

#[test]
fn response_files_nest_and_quote_however_they_were_saved() {
    let folder = Folder::new();
    folder.write("outer", "\u{feff}hello.ir\r\n@inner\r\n");
    folder.write("inner", "-o 'two words'\n");
    assert_eq!(folder.succeed("davit @outer && './two words'"), HELLO);
}

#[test]
fn run_passes_on_arguments_input_status_and_signals() {
    let folder = Folder::new();
    folder.write("exec.ir", include_str!("fixtures/exec.ir"));
    let run = |rest: &str| folder.succeed(&format!("mkdir -p tmp; export TMPDIR=tmp; {rest}"));
    assert_eq!(run("davit run -I . exec.ir echo @a -static --help"), "@a -static --help\n");
    assert_eq!(run("echo input | davit run exec.ir cat"), "input\n");
    assert_eq!(run("davit run exec.ir sh -c 'exit 7' || echo $?"), "7\n");
    assert_eq!(run("davit run exec.ir sh -c 'kill $$' || echo $?"), "143\n");
    assert_eq!(run("ls -A tmp"), "");
}

#[test]
fn libraries_are_made_and_linked_in_the_order_given() {
    let folder = Folder::new();
    folder.write("seven.ir", "export function @seven() -> i32 {\nentry:\n  return 7:i32\n}\n");
    folder.write(
        "user.ir",
        "import function @seven() -> i32\nexport function @main() -> i32 {\n\
         entry:\n  %status: i32 = call @seven()\n  return %status\n}\n",
    );
    folder.succeed(
        "davit -c seven.ir; ar rc libold.a seven.o; davit -shared seven.ir -o libnew.so.1",
    );
    for inputs in ["seven.ir", "seven.o", "-L. -lold", "libnew.so.1 -Wl,-rpath,."] {
        let status = folder.succeed(&format!("davit user.ir {inputs}; ./a.out || echo $?"));
        assert_eq!(status, "7\n");
    }
    folder.refuse("davit -L. -lold user.ir", "undefined reference to `seven'");
}

#[test]
fn cc_names_the_linker_and_v_shows_it() {
    let folder = Folder::new();
    let shown = folder.succeed("CC='gcc -Wl,-Map=map' davit -v hello.ir 2>&1; test -s map");
    assert!(shown.starts_with("\"gcc\" \"-Wl,-Map=map\""), "{shown}");
    folder.refuse("CC=absent davit hello.ir", "the linker `absent` was not found");
}

#[test]
fn only_linking_needs_anything_installed() {
    let folder = Folder::new();
    let bare = |flags: String| {
        format!("davit=$(command -v davit); PATH= XDG_CACHE_HOME=$PWD/none $davit {flags}")
    };
    for target in TARGETS {
        folder.succeed(&bare(format!("--target={target} -c hello.ir")));
    }
    let command = format!("davit --target={OTHER_TARGET} --build-runtime");
    for flags in ["hello.ir", "hello.o", "--print-libs"] {
        folder.refuse(&bare(format!("--target={OTHER_TARGET} {flags}")), &command);
    }
    folder.refuse(&bare(format!("--target={} hello.ir", Target::HOST)), "install gcc");
}

#[test]
fn printed_libraries_complete_a_link_by_hand() {
    let folder = Folder::new();
    for target in TARGETS {
        toolchain::provide_runtime(target).unwrap();
        let (davit, cc) = (format!("davit --target={target}"), c_compiler(target));
        folder.succeed(&format!("{davit} -c hello.ir && {cc} hello.o $({davit} --print-libs)"));
        assert_eq!(folder.launch(target), HELLO);
    }
}

#[test]
fn stages_can_be_dumped_timed_and_listed() {
    let folder = Folder::new();
    assert_eq!(folder.succeed("davit -fsyntax-only -fdump-ir hello.ir | davit run -x ir -"), HELLO);
    let times = folder.succeed("davit -fsyntax-only -ftime-report hello.ir 2>&1");
    assert!(times.lines().last().unwrap().starts_with("total"), "{times}");
    assert_eq!(folder.listing(), "hello.ir");
    for target in TARGETS {
        let listing = folder.succeed(&format!("davit -S --target={target} hello.ir; cat hello.s"));
        assert!(listing.starts_with("main:") && listing.contains("puts"), "{listing}");
    }
}
