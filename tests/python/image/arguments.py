"""Keywords, bad arguments, and images that go through dynamic code."""
import copy
import functools

from davit import image
from davit.image import Image, dilate

a = image.from_bytes(data=bytearray([1, 2, 3, 40, 50, 60]), width=3, height=2)
deep = image.constant(3, 2, value=300, depth=16)
print(a, deep, isinstance(a, Image), a[True, 1], image.equal(a, deep), copy.deepcopy([a])[0][2, 1])
print(image.volume(image.threshold(a, -(10**30), 10**30, binarize=False)))
print(image.min_coord(dilate(size=10**30, img=a)), image.max_coord(image.erode(a, 10**9, 6)))
print(list(image.to_bytes(image.convolve(a, (1, 0, -1), offset=9))), image.volume(image.select(a, 2, 0)))

stages = {name: getattr(image, name) for name in "opening invert log2".split()}
print(image.volume(functools.reduce(lambda img, stage: stage(img), stages.values(), a)))

# A pipeline that is far longer than a pass.
total = deep
for index in range(700):
    total = image.add(total, image.cast(image.from_bytes(bytes([index % 7] * 6), 3, 2), 16))
print(image.volume(total), image.volume(image.dilate_with(a, [0, 0, 0, 1, 0, 1, 0, 0, 0], 301)))


def refused(*attempts):
    for attempt in attempts:
        try:
            attempt()
        except (ValueError, TypeError, IndexError) as error:
            print(type(error).__name__, error)


def unused(size):
    image.erode(a, size)
    print("accepted", size)


refused(
    lambda: unused(0),
    lambda: unused(-1),
    lambda: image.from_bytes(b"abc", 2, 2),
    lambda: image.constant(65536, 1, 0),
    lambda: image.constant(1, 1, 256),
    lambda: image.cast(a, 12),
    lambda: image.add(a, deep),
    lambda: image.sub(-1, a),
    lambda: image.select(a, 0, 2**70),
    lambda: image.gradient(a, 0, 5),
    lambda: image.erode_with(a, [1] * 8, 0),
    lambda: image.reconstruct_erode(a, deep),
    lambda: image.convolve(a, [1, 1], 2),
    lambda: image.convolve(a, [1] * 6),
    lambda: image.convolve(a, []),
    lambda: image.convolve(a, [32767, 0, -1]),
    lambda: image.convolve(a, [1], 1, 0),
    lambda: image.convolve(a, [1], 1, 1, -65536),
    lambda: a[-1, 0],
    lambda: a[0, 2],
    lambda: a[0],
    lambda: a + a,
    lambda: image.add(1, 2),
    lambda: image.add(a, 1.0),
    lambda: image.erode(None),
    lambda: image.erode(a, img=a),
    lambda: image.erode(a, radius=2),
    lambda: image.convolve(a, [0.5], 1),
    lambda: image.volume(b"abc"),
    lambda: image.from_bytes("a", 1, 1),
)
