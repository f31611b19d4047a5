//! What only the command shows of `davit.image`: that loops are recognised, threads, and memory.

use super::Folder;

const LOOPS: &str = "\
from davit import image


def step(marker, mask, size=1):
    return image.inf(image.dilate(marker, size), mask)


def domes(frame, height):
    image.invert(frame)
    marker = image.sub_sat(image.opening(frame, 0), height)
    previous, current = -1, image.volume(marker)
    while current != previous:
        previous = current
        marker = step(marker, frame)
        current = image.volume(marker)
    return image.sub(frame, marker)


picture = image.read('picture.png')
tops = domes(picture, 40)
while True:
    grown = image.inf(image.dilate(tops, connexity=4), picture)
    if image.equal(grown, tops):
        break
    tops = grown
";

/// Prints how many whole images the chain has added to the program's peak memory.
const CHAIN: &str = "\
from davit import image

def peak():
    return next(int(line.split()[1]) for line in open('/proc/self/status') if 'VmHWM' in line)

def stage(img, other, size):
    return image.absdiff(image.dilate(image.add_sat(img, 3), size), other)

first = image.constant(4096, 2048, 9)
first[0, 0]
before, result = peak(), first
for index in range(10):
    result = stage(result, first, index % 3 + 1)
print(image.volume(result), result[7, 7], (peak() - before) // 8192)
";

#[test]
fn python_loops_reach_the_image_passes() {
    let folder = Folder::new();
    folder.write("loops.py", LOOPS);
    let remarks = folder.succeed("davit -c -fopt-info loops.py 2>&1");
    for expected in [
        "loops.py:9:11: image-cleanup: dropped an unused",
        "loops.py:10:34: image-cleanup: forwarded a copy",
        "loops.py:15:25: image-converge: nothing sees",
        "loops.py:15:25: image-fusion: fused 2",
        "loops.py:23:14: image-converge: nothing sees",
    ] {
        assert!(remarks.contains(expected), "no `{expected}` in:\n{remarks}");
    }
}

#[test]
fn a_chain_holds_only_its_ends_on_any_number_of_threads() {
    let folder = Folder::new();
    folder.write("chain.py", CHAIN);
    let output = folder.succeed("davit chain.py; DAVIT_THREADS=1 ./a.out; DAVIT_THREADS=3 ./a.out");
    assert_eq!(output, "25165824 3 1\n".repeat(2));
    folder.refuse("DAVIT_THREADS=none ./a.out", "DAVIT_THREADS must be a positive integer");
}

#[test]
fn the_example_draws_the_picture_in_the_manual() {
    let folder = Folder::new();
    folder.write(
        "same.py",
        "import sys\nfrom davit import image\nprint(image.equal(*map(image.read, sys.argv[1:])))\n",
    );
    let root = shlex::try_quote(env!("CARGO_MANIFEST_DIR")).unwrap();
    let printed = folder.succeed(&format!(
        "davit run {root}/examples/grains.py {root}/examples/grains.png found.png > /dev/null
         davit run same.py found.png {root}/docs/grains-found.png"
    ));
    assert_eq!(printed, "True\n");
}
