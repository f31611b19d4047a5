//! Python with other languages: objects and libraries that C calls, and imported nodes.

use davit_codegen::Target;

use crate::{Folder, TARGETS, c_compiler, toolchain};

const HOSTED: &str = "\
-9.22337e+18 -
0 OverflowError: the result does not fit in 64 bits
-3.75 -
0 ZeroDivisionError: division by zero
1 -
0 TypeError: the result must be int, not str
shouting
shouting
STRASSE
0 UnicodeDecodeError: 'utf-8' codec can't decode byte 0xff in position 0: invalid start byte
0 ValueError: shout() argument 1 is NULL
3 b 0
42 -
guest ends after 100 calls
";

fn guests() -> Folder {
    let folder = Folder::new();
    folder.write("guest.py", include_str!("fixtures/guest.py"));
    folder.write("other_guest.py", include_str!("fixtures/other_guest.py"));
    folder.write("host.c", include_str!("fixtures/host.c"));
    folder
}

#[test]
fn two_objects_link_into_one_program() {
    let folder = guests();
    for (target, level) in TARGETS.into_iter().zip(["-O2", "-O0"]) {
        toolchain::provide_runtime(target).unwrap();
        let (davit, cc) = (format!("davit --target={target} {level}"), c_compiler(target));
        folder.succeed(&format!(
            "for name in guest other_guest; do {davit} -c $name.py --header $name.h; done
            {cc} -Wall -Wextra -Werror -c host.c && {cc} host.o guest.o other_guest.o -lm"
        ));
        assert_eq!(folder.launch(target), HOSTED);
        if target == Target::HOST {
            let globals = "nm -gP --defined-only other_guest.o | cut -d' ' -f1,2";
            assert_eq!(folder.succeed(globals), "davit_error W\ndavit_host V\nrelay T\nshare T\n");
            folder.write("lib.rs", "#[no_mangle] extern \"C\" fn hi() { println!(\"{:?}\", [1]) }");
            let beside_rust = "rustc --crate-type=staticlib lib.rs
                cc host.o guest.o -u hi liblib.a other_guest.o $(davit --print-libs)
                DAVIT_GC_STRESS=1 ./a.out";
            assert_eq!(folder.succeed(beside_rust), HOSTED);
        }
    }
}

#[test]
fn libraries_share_one_error_and_load_into_python() {
    let folder = guests();
    folder.write("stub.c", "long from_host(long depth) { return 0; }");
    folder.write(
        "load.py",
        "import ctypes
library = ctypes.CDLL('./libalone.so')
library.davit_error.restype = library.shout.restype = ctypes.c_char_p
print(library.shout(b'abc'), library.davit_error(), flush=True)
print(library.runaway(0), library.davit_error(), library.nest(1), flush=True)",
    );
    let linked = "davit -c guest.py --header guest.h && davit -shared guest.o -o libguest.so
        davit -shared other_guest.py --header other_guest.h -o libother.so
        cc host.c ./libguest.so ./libother.so && ./a.out";
    assert_eq!(folder.succeed(linked), HOSTED);
    folder.succeed("readelf -d libguest.so | grep NODELETE");
    assert_eq!(
        folder
            .succeed("cc -c stub.c; davit -shared guest.o stub.o -o libalone.so; python3 load.py"),
        "shouting\nb'ABC' None\n0 b'RecursionError: maximum recursion depth exceeded' 3\n\
         guest ends after 0 calls\n"
    );
}

#[test]
fn a_file_with_exports_is_the_program_unless_another_is() {
    let folder = guests();
    let back = "long power(long, long); long from_host(long n) { return power(10, n + 2); }";
    folder.write("back.c", back);
    assert_eq!(
        folder.succeed("cc -c back.c; ar rc libback.a back.o; davit run -L. -lback guest.py"),
        "as a program: 103\n__main__ ends after 0 calls\n"
    );
    folder.write("one.py", "import davit\n@davit.export\ndef one() -> int: return 1\n");
    folder.write("main.c", "long one(void); int main(void) { return one() - 1; }");
    folder.succeed("cc -c main.c; davit one.py main.o; ./a.out");
}

#[test]
fn what_c_cannot_call_is_refused() {
    let folder = Folder::new();
    folder.write("plain.py", "print(1)\n");
    folder.write("clash.py", "import davit\n@davit.export\ndef write() -> None: ...\n");
    folder.write("absent.py", "import davit\n@davit.extern\ndef nowhere() -> None: ...\nnowhere()");
    folder.refuse("davit -shared plain.py", "`plain.py` exports nothing");
    folder.refuse("davit -c plain.py --header plain.h", "`plain.py` exports nothing");
    folder.write("one.lus", "function one() returns (n : int) let n = 1; tel");
    folder.succeed("davit -c plain.py one.lus --header one.h && grep one_step one.h");
    folder.refuse("davit -c clash.py", "the runtime calls the C library's `write`");
    folder.refuse("davit -O0 absent.py", "undefined reference to `nowhere'");
}

#[test]
fn a_step_inlines_into_the_loop_and_its_file_is_a_dependency() {
    let folder = Folder::new();
    folder.write("parts/thermostat.lus", include_str!("../../../examples/thermostat.lus"));
    let bench = "import thermostat
def hours(count):
    node, heated = thermostat.thermostat(), 0
    for hour in range(count):
        heating, alarm = node.step(20.0, 18.0 + hour % 5)
        heated += heating
    return heated
print(hours(1000))";
    folder.write("bench.py", bench);
    assert_eq!(folder.succeed("davit -I parts -MD bench.py -o bench && ./bench"), "600\n");
    assert!(folder.succeed("cat bench.d").contains("parts/thermostat.lus"));
    let dump = folder.succeed("davit -I parts -fsyntax-only -fdump-ir bench.py");
    let version =
        dump.split("\n}\n").find(|it| it.contains("function @__main__.hours.entry(")).unwrap();
    assert!(version.contains("flt") && !version.contains("call @thermostat.node"), "{version}");

    folder.write("parts/thermostat.ept", "");
    folder.refuse("davit -I parts bench.py", "`thermostat` could be `parts/thermostat.ept` or");
}

#[test]
fn the_line_follower_builds_for_either_target_in_one_command() {
    let folder = Folder::new();
    folder.write("follow.py", include_str!("../../../examples/line_follower/follow.py"));
    folder.write("pilot.ept", include_str!("../../../examples/line_follower/pilot.ept"));
    for target in TARGETS {
        toolchain::provide_runtime(target).unwrap();
        folder.succeed(&format!("davit --target={target} follow.py"));
        assert_eq!(
            folder.launch(target),
            "   0 Following\n  60 Coasting\n  66 Following\n 140 Coasting\n 152 Stopped\n\
             never more than 4.0 pixels from the line\n"
        );
    }
}
