//! Input past a limit is refused, within 2 GB. The languages' own tests cover their other limits.

use crate::Folder;

/// The variable stands in for a machine with many cores.
const CAPPED: &str = "ulimit -v 2000000; RAYON_NUM_THREADS=64 davit -c";

#[test]
fn each_language_compiles_under_the_cap() {
    let folder = Folder::new();
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/examples");
    folder.write("deep.py", &format!("x = {}1{}", "(-".repeat(19_000), ")".repeat(19_000)));
    folder.succeed(&format!(
        "{CAPPED} hello.ir '{examples}/thermostat.lus' '{examples}/knot.diderot' deep.py"
    ));
}

#[test]
fn a_file_with_too_many_bytes_or_tokens_is_refused() {
    let folder = Folder::new();
    folder.succeed("yes 'a b c d e f g h' | head -c 17000000 > tokens");
    folder.refuse(&format!("{CAPPED} -x python /dev/zero"), "it is larger than 64 MiB");
    for language in ["python", "lustre", "diderot", "ir"] {
        folder.refuse(&format!("{CAPPED} -x {language} tokens"), "more than 8000000 tokens");
    }
}

#[test]
fn nesting_far_past_the_limit_is_refused() {
    let folder = Folder::new();
    let node = "node f(x : int) returns (y : int) let y = ";
    for (suffix, start, levels) in [
        ("py", "x = ", &["(", "[1, ", "- ", "not ", "2 ** ", "lambda a, b: ", "1 if x else "][..]),
        ("lus", node, &["(", "[", "- ", "pre ", "f("]),
        ("ept", node, &["(", "not ", "{ a = "]),
        ("diderot", "#version 2.0\nreal x = ", &["(", "[", "{", "- ", "2 ^ ", "∇"]),
    ] {
        for level in levels {
            folder.write(&format!("deep.{suffix}"), &format!("{start}{}", level.repeat(200_000)));
            folder.refuse(&format!("{CAPPED} deep.{suffix}"), "nest");
        }
    }
}

#[test]
fn finally_blocks_whose_copies_multiply_are_refused() {
    let folder = Folder::new();
    let level = |depth| "_try:\n_ if x: return\n_finally:\n".replace('_', &" ".repeat(depth));
    let levels: String = (1..=10).map(level).collect();
    folder.write("nested.py", &format!("def f(x):\n{levels}{:11}x()\nf(1)", ""));
    folder.refuse(&format!("{CAPPED} nested.py"), "over 4096 ways into this one");
}

#[test]
fn a_large_record_is_passed_by_value_and_a_huge_one_is_refused() {
    let folder = Folder::new();
    let source = "type point = { x : float; tags : int^LENGTH }
        node top(p : point) returns (q : point) let q = { p with .x = p.x /. 2.0 } tel";
    folder.write("record.ept", &source.replace("LENGTH", "50000"));
    folder.write(
        "main.c",
        r#"#include "record.h"
        Record__point p = {3, {[49999] = 7}};
        Record__top_out out;
        int main(void) { Record__top_step(p, &out); return out.q.x != 1.5 || out.q.tags[49999] != 7; }"#,
    );
    folder.succeed(&format!("{CAPPED} record.ept --header record.h; cc main.c record.o; ./a.out"));
    folder.write("record.ept", &source.replace("LENGTH", "16777215"));
    folder.refuse(&format!("{CAPPED} record.ept"), "more than 4 MiB of records by value");
}

#[test]
fn running_out_of_memory_is_an_error() {
    let folder = Folder::new();
    folder.write("large.ir", "export data @a { 1, zeros 1000000000, 1 }");
    folder.refuse(&format!("{CAPPED} large.ir"), "davit: error: out of memory");
}
