TWO = eval("1 + 1")
