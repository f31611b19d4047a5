from typing import Annotated

import davit


def backward(x: Annotated[float, davit.Range(1.0, -1.0)], y: Annotated[float, davit.Range(1.0)]):
    return x + y
