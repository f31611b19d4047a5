# test-flags: -fsyntax-only -fdump-tree
x = y = z = 2 + 2 + 2
first = table[first] = point.x, point.y = pair = table = point = x, y
table[x] += 1 < x <= y
