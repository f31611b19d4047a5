if True:
	print(repr("""a
b"""), \
		"é")

print("no final newline")