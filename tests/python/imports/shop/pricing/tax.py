from .. import label

print("running", __name__, label)
RATE = 0.5


def add(price):
    return price * (1 + RATE)
