from __future__ import annotations

import shop.pricing.tax
import shop.pricing.tax as tax
import loose.part
from shop import basket, label, pricing
from shop.pricing import discount

print(tax is shop.pricing.tax is pricing.tax, tax.__name__, tax.__package__, pricing.__package__)
print(basket.total([10, 20]), discount(10), label, shop.__doc__, loose.part.NAME, __package__)

import shop.label

print(shop.label.__name__)


def lazily():
    from shop import late

    return late.VALUE


print("before", lazily(), lazily())

tax.RATE = 1
print(basket.total([10]))
basket.sum = lambda prices: 1000
print(basket.total([10]))
del basket.sum
print(basket.total([10]))

import cycle_first

print(cycle_first.describe())
