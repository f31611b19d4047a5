try:
    print(t"{1}")
except* ValueError:
    pass

eval("1 + 1")
exec("x = 1")
snapshot = locals
breakpoint()
