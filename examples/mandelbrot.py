"""Draw the Mandelbrot set in text. The optional argument is the width in columns."""

import sys

SHADES = " .:-=+*#%"
LIMIT = 20_000


def steps_to_escape(x: float, y: float) -> int:
    real = imaginary = 0.0
    for step in range(LIMIT):
        real, imaginary = real * real - imaginary * imaginary + x, 2 * real * imaginary + y
        if real * real + imaginary * imaginary > 4:
            return step
    return LIMIT


def shade(steps: int) -> str:
    return "@" if steps == LIMIT else SHADES[min(steps // 2, len(SHADES) - 1)]


def main() -> None:
    width = int(sys.argv[1]) if len(sys.argv) > 1 else 72
    height = width // 3
    for row in range(height + 1):
        y = 2.4 * row / height - 1.2
        line = "".join(shade(steps_to_escape(2.8 * i / width - 2.1, y)) for i in range(width))
        print(line.rstrip())


if __name__ == "__main__":
    main()
