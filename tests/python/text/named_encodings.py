"""An encoding that only a computed name asks for is linked all the same."""

print(b"\xe9".decode("koi" + str(8) + "-r").encode("utf-8"))
