"""Outline the bright grains that lie wholly inside an unevenly lit picture.

Usage: grains.py PICTURE RESULT.png
"""

import sys

from davit import image

GAUSSIAN = [1, 2, 1, 2, 4, 2, 1, 2, 1]


def grow(seeds: image.Image, region: image.Image) -> image.Image:
    """The parts of the region that hold a seed. davit makes this loop a reconstruction."""
    previous, current = -1, image.volume(seeds)
    while current != previous:
        previous = current
        seeds = image.inf(image.dilate(seeds), region)
        current = image.volume(seeds)
    return seeds


def find_grains(picture: image.Image) -> image.Image:
    # The top hat takes the lighting away, and the opening takes the dust.
    even = image.open_tophat(image.convolve(picture, GAUSSIAN, divisor=16), 14)
    grains = image.opening(image.threshold(even, image.maximum(even) // 2, 255), 2, connexity=4)
    # A grain that touches the frame may be cut off.
    inner_row = b"\xff" + bytes(picture.width - 2) + b"\xff"
    outer_row = b"\xff" * picture.width
    rows = outer_row + inner_row * (picture.height - 2) + outer_row
    frame = image.from_bytes(rows, picture.width, picture.height)
    return image.sub(grains, grow(image.inf(frame, grains), grains))


def main(source: str, target: str) -> None:
    picture = image.read(source)
    grains = find_grains(picture)
    dimmed = image.select(grains, picture, image.div(picture, 2))
    image.write(image.sup(dimmed, image.outer_gradient(grains)), target)
    print(image.volume(grains) // 255, "pixels are in whole grains")


main(sys.argv[1], sys.argv[2])
