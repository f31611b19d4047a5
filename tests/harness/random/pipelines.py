"""Makes a random program for `davit.image`: pipelines on odd sizes, with loops of many forms."""

import random
from textwrap import indent

PRELUDE = """\
from davit import image


def noise(width, height, depth, seed):
    data = bytearray()
    for _ in range(width * height * depth // 8):
        seed = (seed * 1103515245 + 12345) % 2147483648
        data.append(seed >> 16 & 255)
    return image.from_bytes(bytes(data), width, height, depth)


def show(img):
    check = 0
    for byte in image.to_bytes(img):
        check = (check * 31 + byte) % 1000003
    print(check)


def spread(img, mask, size=1):
    return image.inf(image.dilate(img, size), mask)


class Holder:
    def __init__(self, img):
        self.img = img

"""
NAMES = ["a", "b", "c", "d"]
BINARY = "add sub mul add_sat sub_sat mul_sat div absdiff inf sup bit_and bit_or bit_xor".split()
MORPHOLOGY = """erode dilate erode dilate opening closing gradient inner_gradient outer_gradient
    open_tophat close_tophat""".split()
MEASURES = ["volume", "volume", "minimum", "maximum", "min_coord", "max_coord"]

# Each takes `m` to the next `m`, and settles.
STEPS = [
    "image.inf(image.dilate(m, 1, {connexity}), {mask})",
    "image.inf(image.dilate(m, 1, {connexity}), {mask})",
    "image.sup({mask}, image.erode(m, connexity={connexity}))",
    "image.sup(image.erode(m), image.sub_sat({mask}, 9))",
    "spread(m, {mask})",
    "spread(m, {mask}, size)",
    "image.inf(m, image.add_sat(image.erode(m, 1, {connexity}), 3))",
    "image.inf(image.erode(m, 1, 4), {mask})",
    "image.sup(m, image.inf(image.dilate_with(m, RIGHT), {mask}))",
    "image.inf(image.dilate_with(m, RIGHT), {mask})",
    "image.inf(image.dilate(m), image.reconstruct_dilate(m, {mask}, 4))",
    "image.sub_sat(m, image.maximum(m) // 2)",
]
LOOPS = [
    """\
previous, current = -1, image.volume(m)
while current != previous:
    previous = current
    m = {step}
    current = image.volume(m){extra}
print(previous, current)""",
    """\
current = {start}
while True:
    previous, older = current, m
    m = {step}
    current = image.volume(m){extra}
    if current {stops} previous:
        break
print(previous, current, image.volume(older))""",
    """\
older = m
while True:
    new = {step}{extra}
    if image.equal(new, m):
        break
    older, m = m, new
show({seen})""",
    """\
changed, older = True, m
while changed:
    older, m = m, {step}{extra}
    changed = {changed}
new = m
show({seen})""",
    """\
while image.volume(new := {step}) != image.volume(m):
    m = new{extra}""",
]
EXTRAS = ["", "", "", "", "steps += 1", "d = image.add(d, m)", "print(image.maximum(m))"]


class Writer:
    def __init__(self, rng, white):
        self.rng, self.white = rng, white

    def constant(self):
        return self.rng.choice([0, 1, 2, 7, 16, self.white, self.rng.randint(0, self.white)])

    def weights(self):
        rng = self.rng
        columns, rows = rng.choice([1, 3, 3, 5, 15]), rng.choice([1, 3, 3, 7])
        low, high = rng.choice([(1, 1), (0, 4), (-3, 3), (-17, 17)])
        across, down = ([rng.randint(low, high) for _ in range(n)] for n in (columns, rows))
        weights = [x * y for y in down for x in across]
        if rng.random() < 0.4:
            weights = [rng.randint(low, high) * rng.choice([1, 17]) for _ in weights]
        divisor = rng.choice([max(1, abs(sum(weights))), 1, 16, rng.randint(1, 32767)])
        offset = rng.choice([0, 0, 128, rng.randint(-self.white, self.white)])
        return f"{weights}, {columns}, offset={offset}, divisor={divisor}"

    def expression(self, depth=2):
        rng = self.rng
        if depth == 0:
            return rng.choice(NAMES)
        x, y = self.expression(depth - 1), self.expression(rng.randrange(depth))
        size, connexity = rng.choice([0, 1, 1, 2, 5, "size"]), rng.choice([4, 6, 8, 8])
        kernel = rng.choice([[rng.randint(0, 1) for _ in range(9)], [0, 0, 0, 1, 1, 1, 0, 0, 0]])
        binary, way = rng.choice(BINARY), rng.choice(["erode", "dilate"])
        forms = [
            f"{binary}({x}, {y})",
            f"{binary}({x}, {self.constant()})",
            f"{binary}(b={x}, a={self.constant()})",
            f"bit_xor({x}, key)",
            f"{rng.choice(MORPHOLOGY)}({x}, {size}, {connexity})",
            f"{rng.choice(MORPHOLOGY)}({x}, size={size})",
            f"{way}_with({x}, {kernel}, {rng.choice([size, 13])})",
            f"reconstruct_{way}({x}, {y}, {connexity})",
            f"convolve({x}, {self.weights()})",
            f"threshold({x}, {self.constant() - 1}, {self.constant() + 99}, {rng.random() < 0.5})",
            f"select(image.bit_and({x}, 1), {y}, {self.constant()})",
            f"{rng.choice(['invert', 'log2'])}({x})",
            f"cast(image.cast({x}, {rng.choice([8, 16])}), key.depth)",
        ]
        return "image." + rng.choice(forms)

    def loop(self):
        rng, extra = self.rng, self.rng.choice(EXTRAS)
        mask = rng.choice(NAMES[:3])
        text = rng.choice(LOOPS).format(
            step=rng.choice(STEPS).format(mask=mask, connexity=rng.choice([4, 6, 8])),
            extra=extra and "\n    " + extra,
            start=rng.choice([0, "image.volume(m)"]),
            stops=rng.choice(["==", "==", "<=", ">="]),
            changed=rng.choice(
                ["not image.equal(m, older)", "image.volume(m) > image.volume(older)"]
            ),
            seen=rng.choice(["m", "new", "older"]),
        )
        marker = rng.choice([mask, f"image.sub_sat({mask}, 60)", "key", self.expression(1)])
        if rng.random() < 0.3:
            text = f"{mask} = image.threshold({mask}, {self.white // 5}, 99999)\n{text}"
            marker = f"image.threshold(key, {self.white * rng.choice([1, 49]) // 50}, 99999)"
        return f"m, steps = {marker}, 0\n{text}\nprint(steps)\n{rng.choice(NAMES)} = m\nshow(m)"

    def statement(self):
        rng = self.rng
        name, other = rng.sample(NAMES, 2)
        value, measures = self.expression(), rng.choices(MEASURES, k=2)
        forms = [
            f"{name} = {value}",
            f"{name} = image.bit_xor({value}, key)",
            f"for size in range(size + 1):\n    {name} = {value}",
            f"for _ in range(5):\n    {name} = {self.expression(1)}\n    print(image.volume({name}))",
            f"print(image.{measures[0]}({value}), image.{measures[1]}({other}))",
            f"{name} = {value}\nprint(image.volume({other}), image.{measures[0]}({name}))",
            f"holder = Holder({value})\nprint(image.volume(holder.img))\n{name} = holder.img",
            f"print({value}[key.width - 1, key.height // 2], image.equal({name}, {other}))",
            self.loop(),
            self.loop(),
        ]
        return rng.choice(forms)


def program(seed):
    rng = random.Random(seed)
    parts = [PRELUDE, "RIGHT = [0, 0, 0, 1, 0, 0, 0, 0, 0]"]
    for number in range(5):
        width, height = rng.choice([(1, 1), (1, 9), (9, 1), (17, 6), (33, 5), (65, 3), (131, 2)])
        depth = rng.choice([8, 16])
        writer = Writer(rng, 2**depth - 1)
        lines = [
            f"{name} = noise({width}, {height}, {depth}, {rng.randrange(9999)})"
            for name in [*NAMES, "key"]
        ]
        lines += [writer.statement() for _ in range(7)] + [f"show({name})" for name in NAMES]
        text, size = "\n".join(lines), f"len({'x' * rng.randint(0, 3)!r})"
        # In the first part every variable is a global.
        function = f"def part{number}(size):\n{indent(text, '    ')}\npart{number}({size})"
        parts.append(function if number else f"size = {size}\n{text}")
    return "\n".join(parts) + "\n"
