"""Large arrays and texts stay young for a collection, while old objects point to them."""

holders = [[None] for _ in range(8)]
texts = {}
for turn in range(40):
    holders[turn % 8][0] = [str(turn)] * 1100
    texts[turn % 5] = str(turn) * 9000
    holders[(turn + 3) % 8].append(None)
    litter = [bytes(9000) for _ in range(turn % 4 * 50)]
print([holder[0][-1] for holder in holders], [set(text) == set(text[:2]) for text in texts.values()])
print([text[-2:] for text in texts.values()])
