"""Print the ten commonest words of standard input."""

import sys


def words(line: str) -> list[str]:
    return [bare for word in line.lower().split() if (bare := word.strip(".,;:!?\"'()"))]


def main() -> None:
    counts: dict[str, int] = {}
    for line in sys.stdin:
        for word in words(line):
            counts[word] = counts.get(word, 0) + 1
    for word, count in sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:10]:
        print(f"{count:7} {word}")


if __name__ == "__main__":
    main()
