//! Languages that are programs on the `PATH`. The manual's test runs the example of both kinds.

use crate::Folder;
use crate::toolchain::OTHER_TARGET;

const DAVIT: &str = "PATH=$PWD:$PATH davit";

#[test]
fn a_plugin_is_given_its_file_the_target_and_the_import_path() {
    let folder = Folder::new();
    folder
        .write_script("davit-cat", "echo \"$1 $DAVIT_TARGET $DAVIT_IMPORT_PATH\" >&2; cat \"$1\"");
    let said = folder.succeed(&format!(
        "cp hello.ir ./-a; {DAVIT} --target={OTHER_TARGET} -Ione -Itwo -c -x cat -- -a 2>&1"
    ));
    assert_eq!(said, format!("./-a {OTHER_TARGET} one:two\n"));
    assert_eq!(folder.succeed(&format!("{DAVIT} run -x cat - < hello.ir")), "Hello, world!\n");
}

#[test]
fn the_files_that_a_plugin_declares_are_inputs() {
    let folder = Folder::new();
    folder.write_script("davit-cat", "cat \"$1\"");
    folder.write("main", "file \"main\"\nfile \"hello.ir\"\nfile \"<built in>\"\n");
    assert_eq!(folder.succeed(&format!("{DAVIT} -M -x cat main")), "main.o: main hello.ir\n");
    folder.refuse(&format!("{DAVIT} -c -x cat main -o hello.ir"), "would overwrite the input");
}

#[test]
fn a_plugin_that_fails_is_named() {
    let folder = Folder::new();
    for (script, reason) in [
        ("cat \"$1\"; exit 3", "`davit-bad` failed on `hello.ir` (exit status: 3)"),
        ("echo 'no good' >&2; kill $$", "no good"),
        ("printf '\\377'", "`davit-bad` did not print text"),
        ("echo; echo nonsense", "<output of davit-bad>:2:1"),
    ] {
        folder.write_script("davit-bad", script);
        folder.refuse(&format!("{DAVIT} -x bad hello.ir"), reason);
    }
    folder.write("davit-text", "");
    folder.refuse(&format!("{DAVIT} -x text hello.ir"), "put `davit-text` on the PATH");
}

#[test]
fn a_plugin_does_not_replace_a_language_of_davits() {
    let folder = Folder::new();
    folder.write_script("davit-ir", "exit 1");
    assert_eq!(folder.succeed(&format!("{DAVIT} run -x ir hello.ir")), "Hello, world!\n");
}
