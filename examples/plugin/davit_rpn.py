"""The program behind `davit -x rpn`. It prints the IR of a file of whole numbers, +, - and * in
reverse Polish notation. The compiled program prints what is left on the stack.
"""

import re
import sys

OPERATIONS = {"+": "add", "-": "sub", "*": "mul"}


def translate(path: str) -> None:
    # Declaring a file puts it in -MD's rule, and lets `at` give positions for -g.
    escaped = re.sub(r'["\\\n]', lambda special: f"\\{ord(special[0]):02x}", path)
    print(f'file "{escaped}"')
    print("import function @printf(i64, i64) -> i32")
    print('data @format { "%ld\\n\\00" }')
    print("export function @main() -> i32 {\nentry:")
    stack: list[str] = []
    at = ""
    with sys.stdin if path == "-" else open(path) as source:
        for line, text in enumerate(source, 1):
            for match in re.finditer(r"\S+", text):
                word, column = match[0], match.start() + 1
                at = f"at 0:{line}:{column}"
                if re.fullmatch(r"-?[0-9]+", word):
                    stack.append(word)
                elif word in OPERATIONS and len(stack) >= 2:
                    right, left, result = stack.pop(), stack.pop(), f"%v{line}_{column}"
                    print(f"  {result} = {OPERATIONS[word]} {left}, {right} {at}")
                    stack.append(result)
                else:
                    sys.exit(f"{path}:{line}:{column}: error: expected a number")
    for number, value in enumerate(stack):
        print(f"  %printed{number}: i32 = call @printf(@format, {value}) {at}")
    print("  return 0:i32\n}")


translate(sys.argv[1])
