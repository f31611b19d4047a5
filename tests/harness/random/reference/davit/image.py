"""`davit.image` one pixel at a time, as its manual page says it. Arguments are taken to be good."""

import operator
import struct

CROSS = [(0, -1), (-1, 0), (0, 0), (1, 0), (0, 1)]
SQUARE = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]
# The neighbours of a pixel in an even row, and in an odd one.
CONNEXITIES = {
    4: (CROSS, CROSS),
    6: (CROSS + [(1, -1), (1, 1)], CROSS + [(-1, -1), (-1, 1)]),
    8: (SQUARE, SQUARE),
}


class Image:
    def __init__(self, width, height, depth, pixels):
        self.width, self.height, self.depth, self.pixels = width, height, depth, list(pixels)
        self.white = 2**depth - 1

    def __getitem__(self, place):
        return self.pixels[place[1] * self.width + place[0]]

    def clamped(self, pixels):
        pixels = (max(0, min(pixel, self.white)) for pixel in pixels)
        return Image(self.width, self.height, self.depth, pixels)

    def places(self):
        return [(x, y) for y in range(self.height) for x in range(self.width)]


def _layout(count, depth):
    return f"<{count}{'B' if depth == 8 else 'H'}"


def from_bytes(data, width, height, depth=8):
    return Image(width, height, depth, struct.unpack(_layout(width * height, depth), data))


def to_bytes(img):
    return struct.pack(_layout(len(img.pixels), img.depth), *img.pixels)


def constant(width, height, value, depth=8):
    return Image(width, height, depth, [value] * (width * height))


def cast(img, depth):
    return constant(img.width, img.height, 0, depth).clamped(img.pixels)


def _each(function, *operands, wraps=False):
    like = next(it for it in operands if isinstance(it, Image))
    columns = [it.pixels if isinstance(it, Image) else [it] * len(like.pixels) for it in operands]
    exact = map(function, *columns)
    return like.clamped((pixel & like.white for pixel in exact) if wraps else exact)


def _binary(function, wraps=False):
    return lambda a, b: _each(function, a, b, wraps=wraps)


add, sub, mul = (_binary(it, wraps=True) for it in (operator.add, operator.sub, operator.mul))
add_sat, sub_sat, mul_sat = map(_binary, (operator.add, operator.sub, operator.mul))
bit_and, bit_or, bit_xor = map(_binary, (operator.and_, operator.or_, operator.xor))
inf, sup = _binary(min), _binary(max)
div = _binary(lambda a, b: a // b if b else 65535)
absdiff = _binary(lambda a, b: abs(a - b))


def invert(img):
    return sub(img.white, img)


def log2(img):
    return _each(lambda pixel: pixel.bit_length() - 1, img)


def threshold(img, low, high, binarize=True):
    return _each(lambda pixel: (low <= pixel <= high) * (img.white if binarize else pixel), img)


def select(mask, a, b):
    return _each(lambda chosen, a, b: a if chosen else b, mask, a, b)


def _morph(pick, img, neighbours, size):
    width, height, neutral = img.width, img.height, img.white if pick is min else 0
    for _ in range(size):
        old = img.pixels
        img = img.clamped(
            pick(
                [
                    old[(y + dy) * width + x + dx]
                    for dx, dy in neighbours[y % 2]
                    if 0 <= x + dx < width and 0 <= y + dy < height
                ],
                default=neutral,
            )
            for x, y in img.places()
        )
    return img


def _selected(kernel):
    return [[offset for offset, entry in zip(SQUARE, kernel, strict=True) if entry]] * 2


def erode(img, size=1, connexity=8):
    return _morph(min, img, CONNEXITIES[connexity], size)


def dilate(img, size=1, connexity=8):
    return _morph(max, img, CONNEXITIES[connexity], size)


def erode_with(img, kernel, size=1):
    return _morph(min, img, _selected(kernel), size)


def dilate_with(img, kernel, size=1):
    return _morph(max, img, _selected(kernel), size)


def opening(img, size=1, connexity=8):
    return dilate(erode(img, size, connexity), size, connexity)


def closing(img, size=1, connexity=8):
    return erode(dilate(img, size, connexity), size, connexity)


def _difference(high, low):
    return lambda img, size=1, connexity=8: sub(
        high(img, size, connexity) if high else img, low(img, size, connexity) if low else img
    )


gradient = _difference(dilate, erode)
inner_gradient, outer_gradient = _difference(None, erode), _difference(dilate, None)
open_tophat, close_tophat = _difference(None, opening), _difference(closing, None)


def _reconstruct(step, bound):
    def reconstruct(marker, mask, connexity=8):
        old, new = None, bound(marker, mask)
        while old is None or not equal(old, new):
            old, new = new, bound(step(new, 1, connexity), mask)
        return new

    return reconstruct


reconstruct_dilate, reconstruct_erode = _reconstruct(dilate, inf), _reconstruct(erode, sup)


def convolve(img, weights, columns=3, divisor=1, offset=0):
    left, top = columns // 2, len(weights) // columns // 2
    taps = [(at % columns - left, at // columns - top, it) for at, it in enumerate(weights) if it]

    def nearest(x, y):
        return img[max(0, min(x, img.width - 1)), max(0, min(y, img.height - 1))]

    sums = (sum(it * nearest(x + dx, y + dy) for dx, dy, it in taps) for x, y in img.places())
    return img.clamped((total + divisor // 2) // divisor + offset for total in sums)


def volume(img):
    return sum(img.pixels)


def minimum(img):
    return min(img.pixels)


def maximum(img):
    return max(img.pixels)


def min_coord(img):
    return minimum(img), *img.places()[img.pixels.index(minimum(img))]


def max_coord(img):
    return maximum(img), *img.places()[img.pixels.index(maximum(img))]


def equal(a, b):
    return vars(a) == vars(b)
