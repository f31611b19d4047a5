"""pathlib, glob, fnmatch, shutil and tempfile."""

import fnmatch
import glob
import io
import os
import shutil
import tempfile
from pathlib import Path, PurePath, PurePosixPath
from pathlib.types import PathInfo


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except (OSError, ValueError, TypeError, NotImplementedError, IndexError) as error:
            print(type(error).__name__, error)


for text in ["", "/", "//a", "///a//b/./c/", "a/../b.tar.gz", ".hidden", "a.", "..", "~/x y"]:
    path = PurePath(text)
    print(repr(path), path.parts, path.anchor, path.name, path.stem, path.suffix, path.suffixes, path.parent, list(path.parents))
path = PurePosixPath("/usr", "lib/x.so")
print(path / "a" / PurePath("b"), "r" / PurePath("s"), path.joinpath("/etc", "p"), bytes(path), os.fspath(path), path.parents[-2:])
print(path.with_name("y"), path.with_stem("y"), path.with_suffix(""), path.relative_to("/usr"), path.relative_to("/usr/bin/z", walk_up=True))
print(sorted(map(PurePath, ["a-b", "a/b", "a"])), path == Path(path), len({path, PurePath(str(path))}), path.is_relative_to("/us"))
print([(path.match(it), path.full_match(it)) for it in ["*.so", "lib/*", "/*.so", "/**/*.s?", "**", "*.SO"]], path.match("*.SO", case_sensitive=False))
print(Path("/a b/é").as_uri(), Path.from_uri("file:///a%20b/%C3%A9"), Path("x").absolute() == Path.cwd() / "x")
show(lambda: path.with_name("a/b"), lambda: PurePath("/").with_name("a"), lambda: path.with_suffix("x"), lambda: path.relative_to("/etc"),
     lambda: path.relative_to("etc", walk_up=True), lambda: PurePath(b"x"), lambda: path.parents[3], lambda: Path("x").as_uri())

names = ["a.py", "B.py", ".c", "a-", "a]", "ab\nc", "[x"]
for pattern in ["*.py", "?", "[a-b]*", "[!a]*", "a[]-]", "*b*c", "[x", "[z-a]*", "**."]:
    print(pattern, fnmatch.filter(names, pattern))
print(fnmatch.translate("*a?[!b-d]*.txt"), fnmatch.fnmatch(b"x", b"?"), fnmatch.filterfalse(names, "*[a-c]*"), glob.escape("a*[b]"))
print(glob.translate("**/*.txt", recursive=True, include_hidden=True), glob.translate("*/?x"))

root = Path("tree")
(root / "sub/deep").mkdir(parents=True)
for name in ["a.txt", ".hidden.txt", "sub/b.txt", "sub/c.py", "sub/deep/d.txt"]:
    (root / name).write_text(name + "\n")
(root / "link").symlink_to("sub")
(root / "dangling").symlink_to("nowhere")
for pattern in ["*", "*/", "**", "**/", "**/*.txt", "*/*.py", ".*", "sub/../a.txt", "dangling", "absent/*"]:
    print(pattern, sorted(glob.glob(pattern, root_dir=root, recursive=True)), sorted(str(it.relative_to(root)) for it in root.glob(pattern)))
print(sorted(glob.glob("tree/**/*.txt")), glob.glob(b"tree/a*"), sorted(map(str, root.rglob("*.txt"))), len(glob.glob(f"{os.getcwd()}/tree/*", include_hidden=True)))
print(sorted((str(top), sorted(folders), sorted(files)) for top, folders, files in root.walk()), sorted(it.name for it in root.iterdir()))
for name in ["a.txt", "link", "dangling", "absent", "a.txt/x"]:
    it = root / name
    print(name, it.exists(), it.exists(follow_symlinks=False), it.is_file(), it.is_dir(), it.is_symlink(), it.info.is_dir())
file = root / "a.txt"
print(file.read_bytes(), file.write_bytes(b"\xc3\xa9\r\n"), repr(file.read_text("utf-8")), file.stat().st_size, (root / "link").readlink())
print((root / "link/b.txt").resolve().relative_to(Path.cwd()), file.samefile("tree/sub/../a.txt"), Path("/dev/null").is_char_device())
file.chmod(0o640)
os.utime(file, (1000, 2000))
show(lambda: file.touch(exist_ok=False), root.mkdir, lambda: root.mkdir(exist_ok=True), Path("x/y").mkdir, root.rmdir, Path("x").unlink,
     lambda: Path("x").unlink(missing_ok=True), lambda: file.write_text(1), lambda: root.glob("/a"), lambda: root.copy(root / "in"),
     lambda: file.copy("copy").rename("renamed").move_into(root).read_text(), lambda: (root / "sub").copy("twin").joinpath("deep/d.txt").read_text())

print(shutil.copy(file, "twin"), shutil.copy2(file, "kept"), oct(os.stat("kept").st_mode), os.stat("kept").st_mtime, shutil.move("kept", "twin"))
shutil.copytree(root, "clone", symlinks=True, ignore=shutil.ignore_patterns("*.txt", "deep"))
print(sorted(map(str, Path("clone").rglob("*"))), os.readlink("clone/link"))
show(lambda: shutil.copyfile("tree/a.txt", "tree/./a.txt"), lambda: shutil.copytree(root, "clone"), lambda: shutil.copytree(root, "broken"),
     lambda: shutil.move("tree/a.txt", "twin"), lambda: shutil.move("twin", "twin/deep"), lambda: shutil.rmtree("absent"),
     lambda: shutil.rmtree("tree/a.txt"), lambda: shutil.rmtree("absent", ignore_errors=True),
     lambda: shutil.rmtree("clone/link", onexc=lambda step, path, error: print(path, type(error).__name__)))
os.symlink("../tree", "clone/out")
shutil.rmtree(Path("clone"))
sink = io.BytesIO()
shutil.copyfileobj(io.BytesIO(b"abcde"), sink, 2)
print(sorted(os.listdir()), file.exists(), sink.getvalue(), shutil.which("sh", path="/absent:/bin"), shutil.which("tree", path="."), shutil.disk_usage(".").total > 0)

os.mkdir("scratch")
tempfile.tempdir = os.path.abspath("scratch")
descriptor, name = tempfile.mkstemp(".txt", "pre")
print(os.path.basename(name)[:3], name[-4:], len(os.path.basename(name)), oct(os.fstat(descriptor).st_mode), type(tempfile.mkdtemp(b"", dir=b"twin")))
os.close(descriptor)
os.remove(name)
with tempfile.TemporaryDirectory() as folder, tempfile.NamedTemporaryFile("w+", dir=folder) as named:
    print("one\ntwo", file=named, flush=True)
    named.seek(0)
    print(list(named), Path(named.name).read_text().split(), oct(os.stat(folder).st_mode), named.closed)
    os.mkdir(folder + "/locked", 0)
with tempfile.TemporaryFile() as nameless, tempfile.SpooledTemporaryFile(4, "w+") as spooled:
    print(nameless.write(b"abc"), spooled.write("ab"), spooled.name, spooled.write("cdé"), spooled.name is None, spooled.seek(0), spooled.read())
with tempfile.NamedTemporaryFile(delete_on_close=False) as lasting:
    lasting.close()
    print(len(os.listdir("scratch")))
print(os.listdir("scratch"), named.closed)
show(lambda: tempfile.mkstemp("a", b"b"), lambda: tempfile.NamedTemporaryFile("q"), lambda: os.listdir("scratch"))
print(isinstance(Path().info, PathInfo), isinstance(Path("a").parents, PathInfo))

os.makedirs("packed/empty"), os.mkdir("packed/é" + "long" * 30)
Path("packed/é" + "long" * 30, "text").write_text("abc" * 200), Path("packed/run").write_text("#!"), os.chmod("packed/run", 0o577)
os.link("packed/run", "packed/same"), os.symlink("run", "packed/link"), os.utime("packed/run", (0, 10**9))
for format in "tar", "zip":
    archive = shutil.make_archive("made/all", format, "packed")
    shutil.unpack_archive(archive, format), shutil.unpack_archive(Path(archive), format, format)
    for path in sorted(Path(format).rglob("*")):
        facts = path.is_file() and (len(path.read_text()), path.stat().st_mode & 0o700, path.stat().st_mtime == 10**9)
        print(str(path)[:12], len(str(path)), path.is_symlink(), facts)
    print(os.path.relpath(archive), shutil.make_archive("part", format, base_dir="packed/empty"), shutil.make_archive("dry", format, dry_run=True))
    shutil.unpack_archive("part." + format, "parts"), print(os.listdir("parts/packed"), os.path.exists("dry." + format))
os.symlink("../../outside", "packed/empty/away")
for base, filter in ("empty", None), ("empty", "tar"), ("../twin", "tar"):
    try:
        shutil.unpack_archive(shutil.make_archive("odd", "tar", "packed", base), "screened", filter=filter)
        print(os.readlink("screened/empty/away"))
    except Exception as error:
        print(str(error).replace(os.getcwd(), ""))
shutil.register_archive_format("own", lambda name, base, **settings: (os.path.basename(os.getcwd()), base, settings["level"]), [("level", 1)])
shutil.register_unpack_format("own", [".own"], print, [("end", "!\n")], "Mine")
Path("bad.zip").write_text("PK")
show(
    lambda: shutil.make_archive("a", "own", "packed"), lambda: shutil.unpack_archive("a.own", "b"),
    lambda: [it for it in shutil.get_archive_formats() + shutil.get_unpack_formats() if len(it[0]) == 3],
    lambda: shutil.unregister_archive_format("own"), lambda: shutil.unregister_unpack_format("own"), lambda: shutil.make_archive("a", "own"),
    lambda: shutil.unpack_archive("a.own"), lambda: shutil.unpack_archive("a", format="own"), lambda: shutil.unpack_archive("bad.zip"),
    lambda: shutil.make_archive("a", "tar", "bad.zip"), lambda: shutil.register_archive_format("a", int, [1]),
    lambda: shutil.unpack_archive("odd.tar", filter="none"),
)
