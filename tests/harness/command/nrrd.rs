//! Diderot programs read every form of NRRD that Teem writes, and refuse the damaged ones.

use crate::Folder;

const READER: &str = r#"#version 2.0
    input image(2)[2] picture;
    input vec2 at = [1.25, 0.5];
    strand show() {
        output real done = 0;
        update { print((tent ⊛ picture)(at)); stabilize; }
    }
    create_array { show() | i in 0..0 }"#;

const LAYOUT: &str =
    "NRRD0004\ntype: int\ndimension: 3\nsizes: 2 3 2\nkinds: 2-vector space space\n";
const SAMPLES: &str = "encoding: ascii\n\n0 100 4 100 8 100\n16 120 20 120 24 120\n";

fn folder_with_reader() -> Folder {
    let folder = Folder::new();
    folder.write("reader.diderot", READER);
    folder.write("plain.nrrd", &[LAYOUT, SAMPLES].concat());
    folder.succeed("davit reader.diderot");
    folder
}

#[test]
fn every_type_encoding_and_byte_order_gives_the_same_image() {
    let folder = folder_with_reader();
    let script = "for type in int8 uint8 short ushort int uint int64 uint64 float double; do
        teem-unu convert -t $type -i plain.nrrd -o typed.nrrd
        for form in 'raw -en big' 'raw -en little' 'gzip -en big' 'hex -en little' ascii; do
            for name in a.nrrd a.nhdr; do
                teem-unu save -f nrrd -e $form -i typed.nrrd -o $name && ./a.out -picture $name
            done
        done
    done";
    assert_eq!(folder.succeed(script), "[13,110]".repeat(100));

    folder.write(
        "windows.nrrd",
        &format!("\u{feff}{LAYOUT}# note\nkey:=a: b\n{SAMPLES}").replace('\n', "\r\n"),
    );
    folder.write("data/row1.txt", "title\n0,100, 4,100, 8,100");
    folder.write("data/row3.txt", "title\n16 120 20 120 24 120");
    let detached = format!("{LAYOUT}Encoding: TXT\nline skip: 1\n");
    folder.write("data/listed.nhdr", &format!("{detached}data file: LIST\nrow1.txt\nrow3.txt\n"));
    folder.write("data/numbered.nhdr", &format!("{detached}datafile: row%d.txt 1 3 2\n"));
    folder.write(
        "last.nhdr",
        &format!("{LAYOUT}encoding: raw\nendian: little\nbyte skip: -1\ndata file: raw.nrrd"),
    );
    let script = "teem-unu save -f nrrd -e raw -en little -i plain.nrrd -o raw.nrrd
        for name in windows.nrrd data/*.nhdr last.nhdr; do ./a.out -picture $name; done";
    assert_eq!(folder.succeed(script), "[13,110]".repeat(4));
}

#[test]
fn orientation_is_given_in_three_ways() {
    let folder = folder_with_reader();
    for (fields, at) in [
        ("space dimension: 2\nspace directions: none (0, 2) (-4,0)\nspace origin: (1,1)", "-1 3.5"),
        ("axis mins: nan 1 -2\naxis maxs: nan 5 2\ncenters: ??? node cell", "3.5 0"),
        ("spacings: NaN 2 nan", "2.5 0.5"),
    ] {
        folder.write("oriented.nrrd", &format!("{LAYOUT}{fields}\n{SAMPLES}"));
        assert_eq!(
            folder.succeed(&format!("./a.out -picture oriented.nrrd -at {at}")),
            "[13,110]",
            "{fields}"
        );
    }
}

#[test]
fn a_damaged_file_is_refused_by_name_and_field() {
    let folder = folder_with_reader();
    folder.refuse("./a.out -picture absent.nrrd", "cannot load `absent.nrrd`: No such file");
    folder.refuse("./a.out", "the input `picture` (image(2)[2]) has no default");
    for (old, new, reason) in [
        ("NRRD", "P5", "it is not a NRRD file"),
        ("type: int\n", "", "the field `type` is missing"),
        ("int", "block", "`type` is `block`"),
        ("2 3 2", "2 3", "`sizes` has 2 entries, but `dimension` is 3"),
        ("2 3 2", "2 0 2", "`sizes` has an empty axis"),
        (
            "2 3 2",
            "2 999999 999999",
            "`sizes` calls for 1999996000002 samples, but there are only 12",
        ),
        ("2 3 2", "2 9999999999 9999999999", "`sizes` claims more samples than a file can hold"),
        (
            "2-vector",
            "space",
            "its `dimension`, `sizes` (2 3 2) and `kinds` (space space space) make it an image(3)[]",
        ),
        ("ascii", "raw", "the field `endian` is missing"),
        ("ascii", "raw\nendian: big", "`sizes` calls for 12 samples, but there are only 9"),
        ("ascii", "gzip\nendian: big", "the samples are not as `encoding` says"),
        ("ascii", "bzip2", "`encoding` is `bzip2`"),
        ("ascii", "ascii\nspacings: nan 0 1", "the axes that `spacings` gives do not span"),
        ("ascii", "ascii\ndata file: gone", "in its `data file`, `gone`"),
        (
            "20 120",
            "2.5 120",
            "the samples are not as `encoding` says: \"2.5\" is not of the `type` int",
        ),
    ] {
        folder.write("bad.nrrd", &[LAYOUT, SAMPLES].concat().replacen(old, new, 1));
        folder.refuse(
            "ulimit -v 1000000; ./a.out -picture bad.nrrd",
            &format!("cannot load `bad.nrrd`: {reason}"),
        );
    }
    folder.succeed("teem-unu save -f nrrd -e gzip -i plain.nrrd | head -c -20 > bad.nrrd");
    folder.refuse("./a.out -picture bad.nrrd", "`sizes` calls for 12 samples");
}

#[test]
fn a_file_named_in_the_source_is_checked_by_the_compiler() {
    let folder = Folder::new();
    folder.write("plain.nrrd", &[LAYOUT, SAMPLES].concat());
    let write = |global: &str| {
        folder.write(
            "p.diderot",
            &READER.replace("input vec2 at", &format!("{global}; input vec2 at")),
        )
    };
    for global in [
        r#"input image(3)[] I = load_image("plain.nrrd")"#,
        r#"field#0(2)[] F = tent ⊛ load_image("plain.nrrd")"#,
    ] {
        write(global);
        folder
            .refuse("davit p.diderot", "cannot use `plain.nrrd`: its `dimension`, `sizes` (2 3 2)");
    }
    write(r#"vec3[] s = load_sequence("plain.nrrd")"#);
    folder.refuse("davit p.diderot", "give each element 6 components, not 3");
    write(r#"field#0(2)[] F = |tent ⊛ load_image("plain.nrrd")|"#);
    assert_eq!(folder.succeed("davit -Werror -c -MD p.diderot && grep -c plain.nrrd p.d"), "1\n");
    write(r#"image(1)[] I = load_image("later.nrrd")"#);
    assert!(
        folder.succeed("davit p.diderot 2>&1").starts_with("warning: cannot read `later.nrrd`")
    );
    folder.refuse("./a.out -picture plain.nrrd", "p.diderot:3:20: cannot load `later.nrrd`");
}
