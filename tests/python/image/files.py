"""Files that are read and written, and those that are refused."""
import base64
import binascii
import pathlib
import struct

from davit import image

# Both are of 11 by 9 pixels whose colours are `colour(x, y)`.
JPEG = base64.b64decode(
    "/9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAA0JCgsKCA0LCgsODg0PEyAVExISEyccHhcgLikxMC4pLSwzOko+MzZGNywt"
    "QFdBRkxOUlNSMj5aYVpQYEpRUk//2wBDAQ4ODhMREyYVFSZPNS01T09PT09PT09PT09PT09PT09PT09PT09PT09PT09P"
    "T09PT09PT09PT09PT09PT09PT0//wAARCAAJAAsDASIAAhEBAxEB/8QAFQABAQAAAAAAAAAAAAAAAAAABQb/xAAgEAAB"
    "AgUFAAAAAAAAAAAAAAAAAwUBBhEioQIjM0Fx/8QAFQEBAQAAAAAAAAAAAAAAAAAAAAX/xAAbEQABBAMAAAAAAAAAAAAA"
    "AAAAAQIDBQQRI//aAAwDAQACEQMRAD8AJbZdrSzBQpyzZDbwJtXRTJ8enwn4/Zu3CqtJ0jP/2Q=="
)
PROGRESSIVE = base64.b64decode(
    "/9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAA0JCgsKCA0LCgsODg0PEyAVExISEyccHhcgLikxMC4pLSwzOko+MzZGNywt"
    "QFdBRkxOUlNSMj5aYVpQYEpRUk//2wBDAQ4ODhMREyYVFSZPNS01T09PT09PT09PT09PT09PT09PT09PT09PT09PT09P"
    "T09PT09PT09PT09PT09PT09PT0//wgARCAAJAAsDASIAAhEBAxEB/8QAFQABAQAAAAAAAAAAAAAAAAAABAX/xAAVAQEB"
    "AAAAAAAAAAAAAAAAAAAABP/aAAwDAQACEAMQAAABJQVTnf/EABgQAAMBAQAAAAAAAAAAAAAAAAABAwQx/9oACAEBAAEF"
    "Ap5xZiQuf//EABcRAAMBAAAAAAAAAAAAAAAAAAACBBL/2gAIAQMBAT8BlqfJ/8QAGBEAAgMAAAAAAAAAAAAAAAAAAAED"
    "ISL/2gAIAQIBAT8Bj2rP/8QAFhAAAwAAAAAAAAAAAAAAAAAAABAx/9oACAEBAAY/AiP/xAAYEAACAwAAAAAAAAAAAAAA"
    "AAAAECExYf/aAAgBAQABPyHMhRQf/9oADAMBAAIAAwAAABBD/8QAFREBAQAAAAAAAAAAAAAAAAAAAAH/2gAIAQMBAT8Q"
    "lP/EABURAQEAAAAAAAAAAAAAAAAAAAAx/9oACAECAQE/EKD/xAAZEAEAAgMAAAAAAAAAAAAAAAAAEcEhQaH/2gAIAQEA"
    "AT8QkirBo1cD/9k="
)


def colour(x, y):
    return x * 25, y * 30, x * y * 3 % 256


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", binascii.crc32(kind + data))


def png(width, height, bits, colours, rows, extra=b"", interlace=0):
    """The rows are not compressed."""
    raw, low, high = b"".join(b"\0" + bytes(row) for row in rows), 1, 0
    for byte in raw:
        low = (low + byte) % 65521
        high = (high + low) % 65521
    stream = b"x\1\1" + struct.pack("<HH", len(raw), len(raw) ^ 65535) + raw + struct.pack(">HH", high, low)
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, bits, colours, 0, 0, interlace))
    return b"\x89PNG\r\n\x1a\n" + header + extra + chunk(b"IDAT", stream) + chunk(b"IEND", b"")


def read(data):
    # The file is left open: what was written must be there all the same.
    open("picture", "wb").write(data)
    return image.read("picture")


def show(label, data):
    try:
        img = read(data)
        print(label, img, [img[x, y] for y in range(img.height) for x in range(img.width)])
    except ValueError as error:
        print(label, "ValueError", str(error).split(": ")[1])


show("pgm", b"P5 # made by hand\r\n2\t2\n#\n100\n\x00\x20\x0a\x64 and more")
show("deep pgm", b"P5\n2 1\n256\n\x01\x00\x00\x07")
show("rgb", png(3, 1, 8, 2, [[255, 0, 0, 0, 255, 0, 0, 0, 255]]))
show("deep rgba", png(1, 2, 16, 6, [[255] * 6 + [0, 0], [128, 0, 0, 0, 0, 0, 9, 9]]))
show("grey and alpha", png(2, 1, 8, 4, [[7, 0, 9, 255]]))
show("palette", png(2, 1, 4, 3, [[0x10]], chunk(b"PLTE", bytes([0, 0, 200, 90, 90, 90]))))
show("one bit", png(3, 1, 1, 0, [[0b10100000]]))
show("interlaced", png(2, 2, 8, 0, [[1], [2], [3, 4]], interlace=1))

exact = read(png(11, 9, 8, 2, [[it for x in range(11) for it in colour(x, y)] for y in range(9)]))
for photo in JPEG, PROGRESSIVE:
    print("jpeg", read(photo), image.maximum(image.absdiff(read(photo), exact)) < 12)
    show("short jpeg", photo[:-30])
    show("huge jpeg", photo.replace(b"\x08\x00\x09\x00\x0b", b"\x08\xf0\x00\xf0\x00"))
    show("tall jpeg", photo.replace(b"\x08\x00\x09\x00\x0b", b"\x08\x00\xf0\x00\x0b"))

print("stray bytes", image.equal(read(JPEG.replace(b"\xff\xc0", bytes(5) + b"\xff\xc0")), read(JPEG)))
for order, mark, turn in ("<", b"II", 3), (">", b"MM", 6):
    exif = b"Exif\0\0" + mark + struct.pack(order + "HIHHHIHHI", 42, 8, 1, 0x112, 3, 1, turn, 0, 0)
    upright = read(JPEG[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + JPEG[2:])
    print("turned", upright, "darkest at", image.min_coord(upright)[1:])

show("empty", b"")
show("text pgm", b"P2 1 1 255 7")
show("no pixels", b"P5 0 1 255\n")
show("no maximum", b"P5 1 1 0\n\0")
show("huge pgm", b"P5 65535 65535 65535\n\0")
show("wider than any", b"P5 99999999999999999999 1 255\n\0")
show("huge png", png(65535, 65535, 16, 6, [[0] * 8]))
show("short png", png(2, 1, 8, 0, [[1, 2]])[:-20])

for depth in 8, 16:
    made = image.mul(image.cast(exact, depth), 201)
    for name in "out.pgm", pathlib.Path("out.PNG"):
        image.write(made, name)
        print(name, image.equal(image.read(name), made))
    print(open("out.pgm", "rb").read(15))

for attempt in (
    lambda: image.write(exact, "out.jpg"),
    lambda: image.write(exact, "missing/out.png"),
    lambda: image.read("missing.png"),
    lambda: image.read("."),
):
    try:
        attempt()
    except (OSError, ValueError) as error:
        print(type(error).__name__, error)
