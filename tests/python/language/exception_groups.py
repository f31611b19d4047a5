def handle(error):
    try:
        try:
            if error:
                raise error
        except* (KeyError, IndexError) as group:
            print("lookup", repr(group))
        except* ValueError:
            raise
        except* OSError as group:
            raise RuntimeError(len(group.exceptions))
        else:
            print("else")
        finally:
            print("finally")
    except Exception as escaped:
        print("escaped", repr(escaped), repr(escaped.__context__))


inner = ExceptionGroup("inner", [ValueError(2), KeyError(3)])
for error in None, KeyError(1), TypeError(1), ValueError(1), OSError(1), inner:
    handle(error)
handle(ExceptionGroup("outer", [inner, OSError(4), TypeError(5), IndexError(6)]))
