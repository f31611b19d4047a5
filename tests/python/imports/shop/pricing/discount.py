def discount(price):
    return price - 1
