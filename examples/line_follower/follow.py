"""A cart follows a painted line. An image pipeline finds it, and `pilot.ept` steers.

davit --target=aarch64-linux-gnu follow.py -o follow
"""

import math
import random

import pilot
from davit import image

WIDTH, HEIGHT = 96, 24
GAP, END = range(60, 66), 140
COLUMNS = image.from_bytes(bytes(range(WIDTH)) * HEIGHT, WIDTH, HEIGHT)


def line_at(distance: int) -> float:
    return 30 * math.sin(distance / 20)


def photograph(distance: int, position: float) -> image.Image:
    """The floor under the cart: lit from one side, dusty, and in most places painted."""
    centre = line_at(distance) - position + (WIDTH - 1) / 2
    paint = 0 if distance in GAP or distance >= END else 70
    row = [40 + x + (paint if abs(x - centre) < 4 else 0) for x in range(WIDTH)]
    pixels = bytearray(row * HEIGHT)
    for _ in range(30):
        pixels[random.randrange(len(pixels))] = 255
    return image.from_bytes(pixels, WIDTH, HEIGHT)


def find_line(picture: image.Image) -> float | None:
    """How far the line is from the middle. The opening takes the dust, the top hat the lighting."""
    line = image.threshold(image.open_tophat(image.opening(picture, 1), 6), 35, 255)
    area: int = image.volume(line) // 255
    if area < 2 * HEIGHT:
        return None
    moment: int = image.volume(image.inf(line, COLUMNS))
    return moment / area - (WIDTH - 1) / 2


def main() -> None:
    random.seed(1)
    driver, position, before, worst = pilot.pilot(), 0.0, "", 0.0
    for distance in range(2 * END):
        offset = find_line(photograph(distance, position))
        doing, turn = driver.step(offset is not None, offset or 0.0)
        if doing != before:
            print(f"{distance:4} {doing}")
        if doing == pilot.Stopped:
            break
        position, before, worst = position + turn, doing, max(worst, abs(offset or 0.0))
    print(f"never more than {worst:.1f} pixels from the line")


main()
