//! `-faccuracy` and `--accuracy-report`. The bounds themselves are checked by `compare_bounds.py`.

use crate::Folder;

#[test]
fn a_report_alone_changes_no_code_and_rewriting_repeats() {
    let folder = Folder::new();
    folder.write("gauge.lus", include_str!("../../../examples/gauge.lus"));
    folder.write("open.lus", include_str!("../../accuracy/cases/no_range.lus"));
    folder.succeed(
        "davit -c gauge.lus -o plain.o
         davit -c gauge.lus -o studied.o --accuracy-report report.json
         cmp plain.o studied.o
         davit -c gauge.lus -o once.o -faccuracy
         davit -c gauge.lus -o twice.o -faccuracy
         cmp once.o twice.o
         ! cmp -s plain.o once.o",
    );
    let report = folder.succeed("davit -fsyntax-only -faccuracy open.lus --accuracy-report -");
    let unbounded = r#"{"node": "top", "output": "y", "written": null, "rewritten": null, "formula": "offset + z + 0.001 * x"}"#;
    assert!(report.contains(unbounded), "{report}");
    folder.refuse("davit -c open.lus --accuracy-report open.lus", "would overwrite the input");
    folder.refuse("davit -c -faccuracy -Werror open.lus", "`offset` has no range");
}

#[test]
fn python_takes_the_new_formula_only_for_floats_in_range() {
    let folder = Folder::new();
    folder.write("functions.py", include_str!("../../accuracy/functions.py"));
    let script = "import functions
from functions import cubic
x = 1 + 2.0**-30
print(cubic(x) == 2.0**-90, cubic(1), cubic(3.0), 0 < functions.Arc().depth(1000.0, 1.0)[0] < 0.001)
functions.ONE = 0.0
print(cubic(1.0))
";
    folder.write("main.py", script);
    for (flags, is_exact) in [("", "False"), ("-faccuracy", "True"), ("-faccuracy -O0", "True")] {
        let printed = folder.succeed(&format!("davit run {flags} main.py"));
        assert_eq!(printed, format!("{is_exact} 0.0 8.0 True\n1.0\n"));
    }
}
