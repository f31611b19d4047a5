//! Lustre and Heptagon sources that are too large, or need too many files, to keep as data.

use crate::Folder;

fn node(locals: &str, equations: &str) -> String {
    format!("node top(x : int; c : bool) returns (y : int)\n{locals}\nlet\n{equations}\ntel\n")
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect::<Vec<_>>().join("\n")
}

#[test]
fn nesting_is_accepted_up_to_its_limit_and_refused_past_it() {
    let folder = Folder::new();
    for file in ["deep.ept", "deep.lus"] {
        let check = format!("davit -fsyntax-only {file}");
        for (before, after) in [("(", ")"), ("0 fby ", ""), ("if c then 1 else ", "")] {
            let nest = |depth| format!("y = {}x{};", before.repeat(depth), after.repeat(depth));
            folder.write(file, &node("", &nest(9_990)));
            folder.succeed(&check);
            folder.write(file, &node("", &nest(10_010)));
            folder.refuse(&check, "nests more than 10000 deep");
        }
    }
    let blocks = format!("{}y = x{}", "reset ".repeat(201), " every c".repeat(201));
    folder.write("blocks.ept", &node("", &blocks));
    folder.refuse("davit -c blocks.ept", "blocks nest more than 200 deep");

    let locals = lines(1002, |i| format!("c{i} : bool;"));
    let clocks = lines(1001, |i| format!("c{} = true when c{i};", i + 1));
    folder.write("clocks.lus", &node(&format!("var {locals}"), &format!("y = x; c0 = c;{clocks}")));
    folder.refuse("davit -c clocks.lus", "clocks nest more than 1000 deep");
}

#[test]
fn inlining_that_grows_faster_than_the_file_is_refused() {
    let folder = Folder::new();
    let header = |i| format!("node f{i}(x : int) returns (y : int)");
    let calls =
        lines(40, |i| format!("{} let y = inlined f{i}(inlined f{i}(x)) tel", header(i + 1)));
    folder.write("doubling.ept", &format!("{} let y = 0 fby x tel\n{calls}", header(0)));
    folder.refuse("davit -c doubling.ept", "inlining adds more than 1000000 operations");

    let calls = lines(2000, |i| format!("{} let y = inlined f{i}(x) + 1 tel", header(i + 1)));
    folder.write("chain.ept", &format!("{} let y = 0 fby x tel\n{calls}", header(0)));
    folder.refuse("davit -c chain.ept", "inlining adds more than 1000000 operations");
    folder.succeed("davit -c --node f2000 chain.ept");
}

#[test]
fn long_chains_are_not_nesting() {
    const LENGTH: usize = 20_000;
    let folder = Folder::new();
    let locals = format!("var {}", lines(LENGTH + 1, |i| format!("v{i};")));
    let chain = lines(LENGTH, |i| format!("v{i} = v{} + 1;", i + 1));
    let sum = vec!["v0"; LENGTH].join(" + ");
    let calls = lines(LENGTH, |i| {
        format!("node f{i}(x : int) returns (y : int) let y = f{}(x); tel", i + 1)
    });
    let last = format!("\nnode f{LENGTH}(x : int) returns (y : int);");
    let top = node(&locals, &format!("{chain} v{LENGTH} = f0(x); y = {sum};"));
    folder.write("long.lus", &(top + &calls + &last));
    folder.succeed("davit -fsyntax-only long.lus");

    let locals = locals.replace(';', " : int;");
    folder.write("ring.lus", &node(&locals, &format!("{chain} v{LENGTH} = v0; y = x;")));
    folder.refuse("davit -c ring.lus", "19989 more equations lead back to `v0`");
}

#[test]
fn modules_are_found_by_path_and_listed_as_dependencies() {
    let folder = Folder::new();
    folder.write("lib/sensor.epi", "const gain : int = 3\nval fun read(int) returns (int)\n");
    folder.write("main.ept", &node("", "y = Sensor.read(x) * Sensor.gain"));
    folder.refuse("davit -c main.ept", "cannot find the module `Sensor`");
    let listed = folder.succeed("davit -c -MD -I lib main.ept; cat main.d; nm main.o");
    assert!(
        listed.contains("lib/sensor.epi") && listed.contains("U Sensor__read_step"),
        "{listed}"
    );

    folder.write("lib/io.lusi", "function read(x : int) returns (y : int) prototype C lib m;\n");
    folder.write("parts/shared.lus", "include \"../main.lus\"\nconst GAIN = 3;\n");
    let imports = "#open <io>\ninclude \"parts/shared.lus\"\ninclude \"./parts/shared.lus\"\n";
    folder.write("main.lus", &(imports.to_owned() + &node("", "y = read(x) * GAIN;")));
    let listed = folder.succeed("davit -c -MD -I lib main.lus; cat main.d; nm main.o");
    assert!(listed.contains("parts/shared.lus") && listed.contains("U read\n"), "{listed}");
}
