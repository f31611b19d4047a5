//! Odd paths and names reach the linker, make and C as they are.

use crate::Folder;

const STEMS: [&str; 6] = ["two words", "it's", "déjà vu", "-dash", "2$x#y%z", "@a,b&c+d"];
const STRICT_C: &str = "cc -Wall -Wextra -Werror -fsyntax-only";

const STRAND: &str = "#version 2.0
    input int struct = 1; input int x' = 2; input int x_prime = 3; input int α = 4;
    strand s(int i) { output int double = struct + x' + x_prime + α; update { stabilize; } }
    create_array { s(i) | i in 0..0 }";

fn quoted(text: &str) -> String {
    shlex::try_quote(text).unwrap().into_owned()
}

#[test]
fn odd_paths_reach_the_linker_and_headers() {
    let folder = Folder::new();
    folder.write("node.txt", "node f(x : int) returns (y : int) let y = 0 -> pre x; tel");
    folder.write("strand.txt", STRAND);
    for stem in STEMS {
        folder.succeed(&format!(
            r#"name={}; mkdir "./$name\"q"; cd "./$name\"q"; export TMPDIR=$PWD
            for suffix in lus ept; do cp ../node.txt "./$name.$suffix"; done
            cp ../strand.txt "./$name.diderot"; cp ../hello.ir "./$name.ir"
            davit -c --header "$name.h" -o "$name.1.o" -- "$name.lus"
            davit -c "./$name.ept" "--header=$name 2.h" -o "$name.2.o"
            davit -c "./$name.diderot" "--header=$name 3.h"
            printf '#include "%s"\n' "${{name}}_alloc.h" "$name 2.h" "$name 3.h" | {STRICT_C} -xc -
            ar rc "./lib$name.a" "./$name.2.o"
            davit "./$name.ir" "./$name.1.o" -L "$PWD" -l "$name" -o "$name"
            "./$name""#,
            quoted(stem)
        ));
    }
}

#[test]
fn names_that_need_quoting_work_in_a_link_by_hand() {
    let folder = Folder::new();
    folder.write("node.lus", "node f(x : int) returns (y : int) let y = 0 -> pre x; tel");
    folder
        .write("main.c", "#include <a\"b_alloc.h>\nint main(void) { f_ALLOC(, f); f_reset(&f); }");
    folder.succeed(
        r#"davit -c node.lus --header 'a"b.h'; export XDG_CACHE_HOME="$PWD/it's mine"
        eval "cc -I. main.c node.o $(davit --print-libs)"; ./a.out"#,
    );
}

#[test]
fn make_finds_the_odd_paths_of_a_rule() {
    let folder = Folder::new();
    for stem in STEMS.into_iter().chain(["a:b", "a;b", "\"q\"", "back\\slash"]) {
        folder.write(&format!("{stem}/part.lus"), "const one = 1;");
        folder.write("main.lus", "include \"part.lus\"");
        folder.write("Makefile", "main.o: ; touch main.o\ninclude main.d\n");
        let script = format!(
            r#"name={}; davit -c -MD main.lus -I "$name"; make -q main.o
            touch -d tomorrow "./$name/part.lus"; make -q main.o 2>/dev/null || echo $?"#,
            quoted(stem)
        );
        assert_eq!(folder.succeed(&script), "1\n", "{stem}");
    }
}

#[test]
fn names_that_c_reserves_give_valid_headers() {
    let folder = Folder::new();
    folder.write(
        "words.lus",
        "type mode_t = enum { NULL, exit, INT32_MAX, switch };
        type double = struct { long : int; long_ : int; unix : mode_t; static_assert : bool };
        const free = 1; const main = 2.0; const register = [1, 2];
        function char(short : int) returns (void : int) prototype C lib m;
        node for(self, self_, while : int; mode_t : mode_t; linux : double)
        returns (return, return_ : int)
        let return = 0 fby while; return_ = char(self); tel
        node sized(const goto : int; auto : int^goto) returns (auto_ : int)
        let auto_ = 0 fby auto[0]; tel",
    );
    folder.write(
        "words.ept",
        "type struct = { long : int; long_ : int; x' : int; x_prime : int }
        const char : int = 1
        node for(self, while, unix : int; void : struct) returns (return, return_ : int)
        let return = 0 fby while; return_ = self tel",
    );
    folder.write("words.diderot", STRAND);
    folder.write(
        "main.c",
        r#"#include "lustre_alloc.h"
        #include "heptagon.h"
        #include "int.h"
        int main(void) {
            double_ record = {.long__ = 1, .long_ = 2, .unix_ = exit_};
            Words__for_out out = {.return__ = free_, .return_ = register_[1]};
            int_world *world = int_new();
            int_set_struct(world, 1), int_set_x_prime(world, 1), int_set_x_prime_(world, 1);
            return int_get_double(world, NULL) + record.long_ + out.return_;
        }"#,
    );
    folder.succeed(&format!(
        "davit -c words.lus --instance sized=2 --header lustre.h
        davit -c words.ept --header heptagon.h; davit -c words.diderot --header int.h
        {STRICT_C} main.c; {STRICT_C} -std=c11 main.c"
    ));

    folder.write("twice.lus", "type speed = real; const speed = 1.0;");
    folder.refuse("davit -c twice.lus --header twice.h", "in C would be named `speed`");
}
