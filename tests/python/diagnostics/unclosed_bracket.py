totals = [1, 2,
print(totals)
