import argparse
import os
import sys

os.environ["COLUMNS"] = "64"
sys.stderr = sys.stdout


def attempt(parser, line, method="parse_args"):
    try:
        print(line, "->", getattr(parser, method)(line.split()))
    except SystemExit as stop:
        print("exit", stop.code)


def even(text):
    if int(text) % 2:
        raise argparse.ArgumentTypeError(f"{text} is odd")
    return int(text)


class Upper(argparse.Action):
    def __call__(self, parser, namespace, values, option_string=None):
        setattr(namespace, self.dest, (option_string, values.upper()))


common = argparse.ArgumentParser(add_help=False)
common.add_argument("-v", "--verbose", action="count", default=0, help="say more; repeat for much more detail")
tool = argparse.ArgumentParser(
    "tool", description="Sorts   well-known things\nfor %(prog)s. " * 3, epilog="That is all.",
    parents=[common], fromfile_prefix_chars="@",
)
tool.add_argument("source", help="where to read")
tool.add_argument("targets", nargs="*", default=["-"], metavar="TARGET")
tool.add_argument("-n", "--number", type=even, default="4", help="how many (%(default)s, 100%% even)")
tool.add_argument("--mode", choices=["fast", "exact"], nargs="?", const="fast")
tool.add_argument("--size", nargs=2, type=float, metavar=("W", "H"))
tool.add_argument("--colour", action=argparse.BooleanOptionalAction)
tool.add_argument("--secret", action=Upper, help=argparse.SUPPRESS, default=argparse.SUPPRESS)
tool.add_argument("--old", action="store_false", deprecated=True)
tool.add_argument("--version", action="version", version="%(prog)s 1.0")
lists = tool.add_argument_group("lists", "They may be repeated.")
lists.add_argument("-I", action="append", default=["."])
lists.add_argument("--more", action="extend", nargs="+", type=int)
lists.add_argument("--one", action="append_const", const=1, dest="more")
either = tool.add_mutually_exclusive_group()
either.add_argument("-q", action="store_true")
either.add_argument("-l", action="store_const", const="loud")
with open("saved", "w") as saved:
    saved.write("-n\n8\nfrom file\n")
for line in [
    "a", "a b c -vvqn6 --mode", "--num=2 --size 1 -2.5 --no-colour -Ix -I y a", "--one --more 2 3 -- -a -b",
    "a --secret hush --old", "@saved", "--version", "-h",
]:
    attempt(tool, line)
tool.usage = "%(prog)s ..."
for line in [
    "", "a -n 3", "a -n x", "a -n", "a --mode slow", "a --size 1", "a -q -l", "a --s", "a --what", "a --colour=1",
    "a --more", "@absent",
]:
    attempt(tool, line)
attempt(tool, "a -z b --mode exact", "parse_known_args")
attempt(tool, "a b -q c", "parse_intermixed_args")

git = argparse.ArgumentParser("git", formatter_class=argparse.ArgumentDefaultsHelpFormatter, allow_abbrev=False)
git.add_argument("--depth", type=int, default=3, choices=range(5), help="how deep")
commands = git.add_subparsers(dest="command", required=True, title="commands", help="what to do")
push = commands.add_parser("push", aliases=["p"], help="send changes")
push.add_argument("--force", required=True)
push.set_defaults(depth=9)
commands.add_parser("run", prefix_chars="+").add_argument("rest", nargs=argparse.REMAINDER)
for line in ["p --force y", "--depth 1 run ls -l +x", "", "pull", "push", "--dep 1 run", "--depth 7 run", "-h", "push -h"]:
    attempt(git, line)

quiet = argparse.ArgumentParser("q", exit_on_error=False, conflict_handler="resolve", description="a\n  b",
                                formatter_class=argparse.RawTextHelpFormatter)
quiet.add_argument("-f", "--file", help="one\n  two")
print(quiet.add_argument("-f", type=int, dest="n"), quiet.get_default("n"))
print(quiet.format_help())
for mistake in [
    lambda: quiet.parse_args(["-f", "x"]), lambda: tool.add_argument("-q"), lambda: quiet.add_argument("a", required=True),
    lambda: quiet.add_argument("-a", action="shout"), lambda: quiet.add_argument("-a", type=3),
    lambda: quiet.add_argument("-a", help="50%"), lambda: quiet.add_argument("-a", nargs=2, metavar=("x",)),
    lambda: quiet.add_argument("-a", nargs=0), lambda: quiet.add_argument("-a", "b"), lambda: either.add_argument("x"),
]:
    try:
        mistake()
    except (argparse.ArgumentError, TypeError, ValueError) as error:
        print(type(error).__name__, error)
space = quiet.parse_args([], argparse.Namespace(n=5, **{"odd name": 1}))
print(space, vars(space), "n" in space, space == argparse.Namespace())

helpful = argparse.ArgumentParser("h", usage="h", suggest_on_error=True)
helpful.add_argument("--do", choices=["sum", "max"]), helpful.add_argument("--n", type=int, choices=[10, 11])
helpful.add_subparsers().add_parser("push")
for line in ["--do sumn", "--do zzz", "--n 100", "psh"]:
    attempt(helpful, line)
