nonlocal top


def outer(parameter):
    global parameter
    nonlocal missing
    print(len)
    global len
    global both
    nonlocal both
    global annotated
    annotated: int = 1
    [(i := 0) for i in ()]
