//! What the command promises for Python programs.

use crate::{Folder, TARGETS, c_compiler, toolchain};

const HELLO: &str = include_str!("../../../examples/hello.py");

#[test]
fn objects_link_by_hand_or_through_davit_for_both_targets() {
    let folder = Folder::new();
    folder.write("hello.py", HELLO);
    for target in TARGETS {
        toolchain::provide_runtime(target).unwrap();
        let (davit, cc) = (format!("davit --target={target}"), c_compiler(target));
        for link in [
            format!("{cc} hello.o $({davit} --print-libs)"),
            format!("{davit} hello.o"),
            format!("{davit} -static hello.o"),
        ] {
            folder.succeed(&format!("{davit} -c hello.py; rm -f a.out; {link}"));
            assert_eq!(folder.launch(target), "Hello, world!\n", "{link}");
        }
    }
}

#[test]
fn programs_load_only_the_c_library_and_have_readable_symbols() {
    let folder = Folder::new();
    folder.write("shapes.py", "class Square:\n    def area(self):\n        return 4\n");
    folder.write("main.py", "import shapes\nprint(shapes.Square().area())\n");
    let needed = folder.succeed("davit main.py; readelf --dynamic a.out | grep NEEDED");
    let is_libc = |line: &str| ["[libc.", "[libm.", "[ld-linux"].iter().any(|it| line.contains(it));
    assert!(needed.lines().all(is_libc), "{needed}");
    folder.succeed("davit -c -O0 main.py; nm main.o | grep ' t shapes.Square.area$'");
    assert_eq!(folder.succeed("nm --extern-only --defined-only -j main.o"), "main\n");
}

#[test]
fn imports_are_inputs_too() {
    let folder = Folder::new();
    folder.write("main.py", "import near, far\nprint(near.value + far.value)\n");
    folder.write("near.py", "value = 1\n");
    folder.write("library/far.py", "value = 2\n");
    folder.refuse("davit main.py", "main.py:1:14");
    assert_eq!(folder.succeed("davit -MD -Ilibrary main.py -o main; ./main"), "3\n");
    assert_eq!(folder.read("main.d"), b"main: main.py near.py library/far.py\n");
    folder.refuse("davit -I library main.py -o library/far.py", "would overwrite the input");
}

#[test]
fn imports_search_pythonpath_and_then_a_virtual_environment() {
    let folder = Folder::new();
    folder.write(
        "main.py",
        "import a, b, c, d, json\nprint(a.at, b.at, c.at, d.at, json.dumps(1))\n",
    );
    let site = "env/lib/python3.14/site-packages";
    for (place, modules) in
        [("given", "a"), ("path", "a b"), (site, "a b c json"), ("editable", "c d")]
    {
        for module in modules.split(' ') {
            let name = place.rsplit('/').next().unwrap();
            folder.write(&format!("{place}/{module}.py"), &format!("at = '{name}'\n"));
        }
    }
    let printed = folder.succeed(&format!(
        "printf '# A comment\\nimport site\\n%s\\n' \"$PWD/editable\" > {site}/project.pth
         PYTHONPATH=absent:path VIRTUAL_ENV=$PWD/env davit -O0 -Igiven main.py; ./a.out"
    ));
    assert_eq!(printed, "given path site-packages editable 1\n");
}

#[test]
fn programs_are_good_unix_citizens() {
    let folder = Folder::new();
    folder.write(
        "tool.py",
        "import os, signal, sys, time
match sys.argv[1]:
    case 'complain':
        sys.exit('no good')
    case 'fail':
        raise KeyError(1)
    case 'flood':
        while True:
            print('y')
    case 'interrupt':
        try:
            os.kill(os.getpid(), signal.SIGINT)
            time.sleep(10)
        finally:
            print('tidied')
    case name:
        open(name, 'w').write('kept')
        print(name)
",
    );
    folder.succeed("davit -O0 tool.py");
    let ending = |command: &str| {
        let printed = folder.succeed(&format!("({command} || echo status $?) 2>&1"));
        printed.lines().filter(|line| !line.starts_with(' ')).collect::<Vec<_>>().join("; ")
    };
    assert_eq!(ending("./a.out complain"), "no good; status 1");
    assert!(ending("./a.out fail").ends_with("KeyError: 1; status 1"));
    assert!(ending("./a.out flood | head -1").contains("BrokenPipeError: [Errno 32]"));
    // A shell that runs the tests in the background has them ignore the signal.
    let interrupted = ending("env --default-signal=INT ./a.out interrupt");
    assert!(interrupted.contains("tidied") && interrupted.ends_with("status 130"), "{interrupted}");
    let full = ending("PYTHONUNBUFFERED= ./a.out unclosed > /dev/full");
    assert!(full.ends_with("on device; status 120"), "{full}");
    assert_eq!(folder.read("unclosed"), b"kept");
}

#[test]
fn warnings_can_be_hidden_or_made_errors() {
    let folder = Folder::new();
    folder.write("typo.py", "def unused():\n    return nowhere\n");
    assert!(folder.succeed("davit -fsyntax-only typo.py 2>&1").starts_with("warning: "));
    assert_eq!(folder.succeed("davit -fsyntax-only -w typo.py 2>&1"), "");
    folder.refuse("davit -Werror typo.py", "typo.py:2:12");
}

#[test]
fn run_gives_the_program_its_name_and_arguments() {
    let folder = Folder::new();
    folder.write("echo.py", "import sys\nprint(sys.argv)\nsys.exit(3)\n");
    let printed = folder.succeed("davit run echo.py -c 'a b' || echo $?");
    assert_eq!(printed, "['echo.py', '-c', 'a b']\n3\n");
}

#[test]
fn the_same_source_gives_the_same_executable() {
    let folder = Folder::new();
    folder.write("lisp.py", include_str!("../../../bench/programs/tiny_lisp.py"));
    folder.succeed("for n in 1 5; do RAYON_NUM_THREADS=$n davit lisp.py -o $n; done; cmp 1 5");
}

#[test]
fn examples_and_benchmarks_print_what_cpython_prints() {
    let (folder, root) = (Folder::new(), env!("CARGO_MANIFEST_DIR"));
    folder.succeed(&format!(
        "root={}
         for example in \"$root\"/examples/*.py; do
             grep -q '^from davit import' \"$example\" && continue
             python3 \"$example\" 9 < \"$root/LICENSE-MIT\" > expected
             davit run \"$example\" 9 < \"$root/LICENSE-MIT\" | diff expected - >&2
         done
         for program in \"$root\"/bench/programs/*.py; do
             davit run \"$program\" | diff \"${{program%.py}}.out\" - >&2
         done",
        shlex::try_quote(root).unwrap()
    ));
}
