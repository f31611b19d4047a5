print(0xFF_FF, 0O17, 0b1_01, 1_000, 0_0, 0XFFFFFFFFFFFFFFFFFF, -9223372036854775808, 10**2)
print(123456789012345678901234567890, 1_0.5e-1_0, 1e999, -0.0, .5, 2j, -1.5J, ..., -True)
print((1, 1.0, True, (0.0, -0.0, 0, False)), b"a\x00\xff" rb"\n", "a" "b" 'c')
print(ascii("\ud800 \udc00\ud83d\ude00 \ufffd \U0000dfff \\ud800 � \N{replacement character} \udbff"))
print(ascii(r"\ud800 �" "\udfff"), ascii(f"\ud801{1}�{2:\udc02>2}\udc03"), len("\ud83d\ude00"))
print("\N{GREEK SMALL LETTER PI}\101\x41\
 joined", """two
lines""")

value, width, name = 3.14159, 8, "é"
print(f"{value=}, {value = :.2f}, {name=!s}, {name!r:>{width}}, {name!a}, {value:{width}.{1 + 1}f}")
print(f"{{{width}}}" "{plain}" rf"\n{width:#x}", f"", f"{f"{name * 2:^6}"!r}", f"{'\n'.join('ab')}")
print(f"{width,}", f"{(lambda: 1)()}", f"{width if width else 0:}", f"{
    width + 1  # a comment
}")

ﬁ = µ = 1
print(fi, μ)


class Shows:
    def __format__(self, specification):
        print("format", specification, end=" ")
        return "shown"


print(f"{Shows():{print('inner', end=' ')}} {print('second', end=' ')}")
