# Calls with `*` and `**` that are expected to be plain, and sometimes are not.
from collections import OrderedDict


def traced(function):
    def wrapper(*arguments, **keywords):
        return function(*arguments, **keywords)

    return wrapper


class Account:
    def __init__(self, balance=0):
        self.balance = balance

    @traced
    def pay(self, amount, fee=1):
        self.balance -= amount + fee
        return self.balance


def area(width, height=2):
    return width * height


def drain(**options):
    options.clear()


def calls(pairs, options):
    account, total = Account(*(100,)), 0
    for pair in pairs:
        total += area(*pair, **options) + account.pay(*pair) + max(*pair) + account.pay(1, fee=0.5)
    return total, divmod(*pairs[0])


def main():
    print(calls([(3, 4), (5, 6)], {}))
    hidden = globals()["calls"]
    kept = {"height": 3}
    for pairs, options in [([[1, 2]], {}), ([(1, 2)], OrderedDict()), ([(1, 2)], kept), ([(1, 2)], 7)]:
        try:
            print(hidden(pairs, options))
        except TypeError as error:
            print(error)
    drain(**kept)
    print(kept, dict(**kept) is kept, area(*(1,), **kept), area(2, **OrderedDict(kept)))
    print(area(*map(kept.pop, ["height"]), **kept), kept)


main()
