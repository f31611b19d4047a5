from .pricing import tax


def total(prices):
    return tax.add(sum(prices))
