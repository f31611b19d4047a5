"""The cases of with_davit.py in OpenCV and DIPlib, on one thread, with every output preallocated
and one large kernel in place of repeated steps."""
import sys
import time

import cv2
import diplib
import numpy as np

cv2.setNumThreads(1)
diplib.SetNumberOfThreads(1)
group, seconds = sys.argv[1], float(sys.argv[4])


def aligned(like, dtype=None):
    size = np.dtype(dtype or like.dtype).itemsize * like.size
    room = np.zeros(size + 64, np.uint8)
    array = room[-room.ctypes.data % 64 :][:size].view(dtype or like.dtype).reshape(like.shape)
    array[:] = like
    return array


a, b = (aligned(cv2.imread(path, cv2.IMREAD_UNCHANGED)) for path in sys.argv[2:4])
out, p, q, data = (aligned(a) for _ in range(4))
white, is_deep = int(np.iinfo(a.dtype).max), a.dtype == np.uint16
other, mask = aligned(a, np.uint8 if is_deep else np.uint16), aligned(a != 0, np.uint8)

SQUARE = {size: np.ones((2 * size + 1,) * 2, np.uint8) for size in (1, 2, 3, 4, 5, 6, 7, 30)}
ACROSS = {size: np.ones((1, 2 * size + 1), np.uint8) for size in (4, 12)}
DOWN = ACROSS[4].T.copy()
CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
CORNER = np.array([[1, 1, 0], [0, 1, 0], [0, 0, 1]], np.uint8)
WIDE = np.ones((5, 29), np.uint8)
SHARPEN = np.array([[0, -1, 0], [-1, 5, -1], [0, -1, 0]], np.float32)
RAGGED7 = np.array([i * i % 7 / 98 for i in range(49)], np.float32).reshape(7, 7)
EDGE = {"borderType": cv2.BORDER_REPLICATE}


def at_least(source, low, target):
    return cv2.threshold(source, low - 1, white, cv2.THRESH_BINARY, target)[1]


def plate():
    cv2.subtract(a, cv2.dilate(cv2.erode(a, SQUARE[7], q), SQUARE[7], p), p)
    cv2.subtract(cv2.erode(cv2.dilate(a, SQUARE[7], q), SQUARE[7], out), a, out)
    at_least(cv2.max(p, out, p), 75, p)
    cv2.erode(cv2.dilate(p, ACROSS[4], q), SQUARE[4], p)
    cv2.erode(cv2.dilate(p, DOWN, q), ACROSS[12], p)
    return cv2.min(cv2.dilate(p, WIDE, out), a, out)


def motion():
    cv2.absdiff(a, b, p)
    at_least(p, int(cv2.minMaxLoc(p)[1]) // 3 + 1, p)
    cv2.dilate(cv2.erode(p, SQUARE[1], q), SQUARE[1], p)
    cv2.subtract(cv2.dilate(p, SQUARE[1], out), cv2.erode(p, SQUARE[1], q), out)
    return cv2.max(a, out, out)


def edges():
    cv2.GaussianBlur(a, (5, 5), 0, p, **EDGE)
    cv2.subtract(cv2.dilate(p, CROSS, out), cv2.erode(p, CROSS, q), out)
    return cv2.erode(cv2.dilate(at_least(out, 20, out), SQUARE[1], p), SQUARE[1], out)


def defects():
    cv2.subtract(a, cv2.dilate(b, SQUARE[1], p), p)
    cv2.subtract(cv2.erode(b, SQUARE[1], q), a, q)
    at_least(cv2.max(p, q, p), 30, p)
    cv2.dilate(cv2.erode(p, CROSS, q), CROSS, p)
    return cv2.max(cv2.dilate(p, SQUARE[2], out), a, out)


def smoothing():
    cv2.dilate(cv2.erode(a, SQUARE[1], p), SQUARE[2], q)
    cv2.dilate(cv2.erode(q, SQUARE[3], p), SQUARE[4], q)
    cv2.dilate(cv2.erode(q, SQUARE[5], p), SQUARE[6], q)
    return cv2.erode(q, SQUARE[3], out)


def unsharp():
    cv2.GaussianBlur(a, (3, 3), 0, p, **EDGE)
    cv2.add(a, cv2.subtract(a, p, out), out)
    return cv2.subtract(out, cv2.subtract(p, a, p), out)


def chain():
    x = a
    for _ in range(6):
        cv2.add(cv2.erode(x, SQUARE[1], p), 3, p)
        x = cv2.max(cv2.absdiff(cv2.dilate(p, CROSS, out), b, out), a, out)
    return x


MARKER, MASK, RESULT = diplib.Image(a), diplib.Image(b), diplib.Image(out)


def reconstruction():
    diplib.MorphologicalReconstruction(MARKER, MASK, out=RESULT, connectivity=2)
    return np.asarray(RESULT)


def cast():
    if is_deep:
        return cv2.convertScaleAbs(a, other)
    np.copyto(other, a)  # OpenCV's own conversion has no binding.
    return other


GROUPS = {
    "pipelines": [(it.__name__, it) for it in (plate, motion, edges, defects, smoothing, unsharp, chain)],
    "loop": [("loop", reconstruction)],
    "counted": [("counted", reconstruction)],
    "pointwise": [
        ("add_sat", lambda: cv2.add(a, b, out)),
        ("sub_sat constant", lambda: cv2.subtract(a, 40, out)),
        ("mul_sat", lambda: cv2.multiply(a, b, out)),
        ("div", lambda: cv2.divide(a, b, out)),
        ("absdiff", lambda: cv2.absdiff(a, b, out)),
        ("inf", lambda: cv2.min(a, b, out)),
        ("bit_xor", lambda: cv2.bitwise_xor(a, b, out)),
        ("invert", lambda: cv2.bitwise_not(a, out)),
        ("threshold", lambda: at_least(a, 100, out)),
        ("select", lambda: cv2.copyTo(b, mask, out)),
        ("cast", cast),
    ],
    "neighbourhoods": [
        ("erode", lambda: cv2.erode(a, SQUARE[1], out)),
        ("erode cross", lambda: cv2.erode(a, CROSS, out)),
        ("erode cross 5", lambda: cv2.erode(a, CROSS, out, iterations=5)),
        ("dilate 2", lambda: cv2.dilate(a, SQUARE[2], out)),
        ("dilate 7", lambda: cv2.dilate(a, SQUARE[7], out)),
        ("dilate 30", lambda: cv2.dilate(a, SQUARE[30], out)),
        ("erode across 4", lambda: cv2.erode(a, ACROSS[4], out)),
        ("erode down 4", lambda: cv2.erode(a, DOWN, out)),
        ("erode corner", lambda: cv2.erode(a, CORNER, out)),
        ("gradient", lambda: cv2.morphologyEx(a, cv2.MORPH_GRADIENT, SQUARE[1], out)),
        ("open_tophat 3", lambda: cv2.morphologyEx(a, cv2.MORPH_TOPHAT, SQUARE[3], out)),
        ("gauss 3", lambda: cv2.GaussianBlur(a, (3, 3), 0, out, **EDGE)),
        ("gauss 5", lambda: cv2.GaussianBlur(a, (5, 5), 0, out, **EDGE)),
        ("box 3", lambda: cv2.blur(a, (3, 3), out, **EDGE)),
        ("box 5", lambda: cv2.blur(a, (5, 5), out, **EDGE)),
        ("box 15", lambda: cv2.blur(a, (15, 15), out, **EDGE)),
        ("sobel", lambda: cv2.Sobel(a, -1, 1, 0, out, delta=128, **EDGE)),
        ("sharpen", lambda: cv2.filter2D(a, -1, SHARPEN, out, **EDGE)),
        ("ragged 7", lambda: cv2.filter2D(a, -1, RAGGED7, out, **EDGE)),
    ],
    "measures": [
        ("volume", lambda: int(cv2.sumElems(p)[0])),
        ("maximum", lambda: int(cv2.minMaxLoc(p)[1])),
        ("min_coord", lambda: int(cv2.minMaxLoc(p)[0])),
        ("equal", lambda: int(cv2.norm(p, a, cv2.NORM_INF) == 0)),
    ],
}

for name, case in GROUPS[group]:
    times, end = [], time.perf_counter() + seconds
    while len(times) < 3 or time.perf_counter() < end:
        if group == "measures":
            # As in with_davit.py, a copy is made while the last one is still held.
            p, q = q, p
            np.copyto(p, data)
            cv2.norm(p, a, cv2.NORM_INF)
        start = time.perf_counter()
        result = case()
        times.append(time.perf_counter() - start)
    print(name, sorted(times)[len(times) // 2], int(np.sum(result, dtype=np.int64)), sep=",")
