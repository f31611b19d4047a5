"""Times each case of a group, and prints its name, its median time and its result's volume.

Usage: with_davit.py GROUP FIRST.pgm SECOND.pgm SECONDS
"""
import sys
import time

from davit import image

ACROSS = [0, 0, 0, 1, 1, 1, 0, 0, 0]
DOWN = [0, 1, 0, 0, 1, 0, 0, 1, 0]
CORNER = [1, 1, 0, 0, 1, 0, 0, 0, 1]
SHARPEN = [0, -1, 0, -1, 5, -1, 0, -1, 0]
SOBEL = [-1, 0, 1, -2, 0, 2, -1, 0, 1]
GAUSS3 = [x * y for y in (1, 2, 1) for x in (1, 2, 1)]
GAUSS5 = [x * y for y in (1, 4, 6, 4, 1) for x in (1, 4, 6, 4, 1)]
BOX3, BOX5, BOX15 = [1] * 9, [1] * 25, [1] * 225
RAGGED7 = [i * i % 7 for i in range(49)]
STEP_COUNTS = []


def plate(frame, _):
    hats = image.sup(image.open_tophat(frame, 7), image.close_tophat(frame, 7))
    strokes = image.threshold(hats, 75, 255)
    joined = image.erode_with(image.dilate_with(strokes, ACROSS, 4), ACROSS, 4)
    tall = image.dilate_with(image.erode_with(joined, DOWN, 4), DOWN, 4)
    wide = image.dilate_with(image.erode_with(tall, ACROSS, 12), ACROSS, 12)
    return image.inf(image.dilate(wide, 2), frame)


def motion(frame, earlier):
    change = image.absdiff(frame, earlier)
    moving = image.opening(image.threshold(change, image.maximum(change) // 3 + 1, 255))
    return image.sup(frame, image.gradient(moving))


def edges(frame, _):
    smooth = image.convolve(frame, GAUSS5, 5, 256)
    return image.closing(image.threshold(image.gradient(smooth, 1, 4), 20, 255))


def defects(part, golden):
    above = image.sub_sat(part, image.dilate(golden))
    below = image.sub_sat(image.erode(golden), part)
    faults = image.opening(image.threshold(image.sup(above, below), 30, 255), 1, 4)
    return image.sup(image.dilate(faults, 2), part)


def smoothing(frame, _):
    for size in range(1, 4):
        frame = image.closing(image.opening(frame, size), size)
    return frame


def unsharp(frame, _):
    blurred = image.convolve(frame, GAUSS3, 3, 16)
    raised = image.add_sat(frame, image.sub_sat(frame, blurred))
    return image.sub_sat(raised, image.sub_sat(blurred, frame))


def chain(a, b):
    x = a
    for _ in range(6):
        x = image.absdiff(image.dilate(image.add_sat(image.erode(x), 3), 1, 4), b)
        x = image.sup(x, a)
    return x


def reconstruction(marker, mask):
    previous, current = -1, image.volume(marker)
    while current != previous:
        previous = current
        marker = image.inf(image.dilate(marker), mask)
        current = image.volume(marker)
    return marker


def counted(marker, mask):
    steps, current = 0, image.volume(marker)
    while True:
        previous = current
        marker = image.inf(image.dilate(marker), mask)
        current = image.volume(marker)
        steps += 1
        if current == previous:
            STEP_COUNTS.append(steps)
            return marker


def made(result):
    """Reading a pixel makes the whole image."""
    return result[0, 0] if is_timing else image.volume(result)


GROUPS = {
    "pipelines": [
        ("plate", lambda a, b: made(plate(a, b))),
        ("motion", lambda a, b: made(motion(a, b))),
        ("edges", lambda a, b: made(edges(a, b))),
        ("defects", lambda a, b: made(defects(a, b))),
        ("smoothing", lambda a, b: made(smoothing(a, b))),
        ("unsharp", lambda a, b: made(unsharp(a, b))),
        ("chain", lambda a, b: made(chain(a, b))),
    ],
    "loop": [("loop", lambda a, b: made(reconstruction(a, b)))],
    "counted": [("counted", lambda a, b: made(counted(a, b)))],
    "pointwise": [
        ("add_sat", lambda a, b: made(image.add_sat(a, b))),
        ("sub_sat constant", lambda a, b: made(image.sub_sat(a, 40))),
        ("mul_sat", lambda a, b: made(image.mul_sat(a, b))),
        ("div", lambda a, b: made(image.div(a, b))),
        ("absdiff", lambda a, b: made(image.absdiff(a, b))),
        ("inf", lambda a, b: made(image.inf(a, b))),
        ("bit_xor", lambda a, b: made(image.bit_xor(a, b))),
        ("invert", lambda a, b: made(image.invert(a))),
        ("threshold", lambda a, b: made(image.threshold(a, 100, 65535))),
        ("select", lambda a, b: made(image.select(a, b, 0))),
        ("cast", lambda a, b: made(image.cast(a, 24 - a.depth))),
    ],
    "neighbourhoods": [
        ("erode", lambda a, b: made(image.erode(a))),
        ("erode cross", lambda a, b: made(image.erode(a, 1, 4))),
        ("erode cross 5", lambda a, b: made(image.erode(a, 5, 4))),
        ("dilate 2", lambda a, b: made(image.dilate(a, 2))),
        ("dilate 7", lambda a, b: made(image.dilate(a, 7))),
        ("dilate 30", lambda a, b: made(image.dilate(a, 30))),
        ("erode across 4", lambda a, b: made(image.erode_with(a, ACROSS, 4))),
        ("erode down 4", lambda a, b: made(image.erode_with(a, DOWN, 4))),
        ("erode corner", lambda a, b: made(image.erode_with(a, CORNER))),
        ("gradient", lambda a, b: made(image.gradient(a))),
        ("open_tophat 3", lambda a, b: made(image.open_tophat(a, 3))),
        ("gauss 3", lambda a, b: made(image.convolve(a, GAUSS3, 3, 16))),
        ("gauss 5", lambda a, b: made(image.convolve(a, GAUSS5, 5, 256))),
        ("box 3", lambda a, b: made(image.convolve(a, BOX3, 3, 9))),
        ("box 5", lambda a, b: made(image.convolve(a, BOX5, 5, 25))),
        ("box 15", lambda a, b: made(image.convolve(a, BOX15, 15, 225))),
        ("sobel", lambda a, b: made(image.convolve(a, SOBEL, offset=128))),
        ("sharpen", lambda a, b: made(image.convolve(a, SHARPEN))),
        ("ragged 7", lambda a, b: made(image.convolve(a, RAGGED7, 7, 98))),
    ],
}
MEASURES = [
    ("volume", lambda a, b: image.volume(a)),
    ("maximum", lambda a, b: image.maximum(a)),
    ("min_coord", lambda a, b: image.min_coord(a)[0]),
    ("equal", lambda a, b: int(image.equal(a, b))),
]


def report(name, times, check):
    print(name, sorted(times)[len(times) // 2], check, sep=",")


def main(group, a, b, seconds):
    global is_timing
    for name, case in GROUPS.get(group, []):
        times, end, is_timing = [], time.perf_counter() + seconds, True
        while len(times) < 5 or time.perf_counter() < end:
            start = time.perf_counter()
            case(a, b)
            times.append(time.perf_counter() - start)
        is_timing = False
        report(name, times, case(a, b))
    for name, measure in MEASURES if group == "measures" else []:
        times, end, data = [], time.perf_counter() + seconds, image.to_bytes(a)
        while len(times) < 5 or time.perf_counter() < end:
            # An image remembers its measures, so each is taken of a fresh copy.
            fresh = image.from_bytes(data, a.width, a.height, a.depth)
            image.equal(a, fresh)  # Brings it into the cache.
            start = time.perf_counter()
            answer = measure(fresh, a)
            times.append(time.perf_counter() - start)
        report(name, times, answer)


main(sys.argv[1], image.read(sys.argv[2]), image.read(sys.argv[3]), float(sys.argv[4]))
