import random


def attempt(action, *arguments, **keywords):
    try:
        return action(*arguments, **keywords)
    except Exception as error:
        return f"{type(error).__name__}: {error}"


for seed in (0, -1, 2**32, 3**99, 1.5, "text", b"bytes"):
    random.seed(seed)
    print(random.random(), [random.getrandbits(count) for count in (0, 1, 32, 33, 64, 130)], random.randbytes(3))
random.seed("old", version=1)
print([random.randrange(*bounds) for bounds in [(10,), (-5, 5), (0, 100, 7), (10, 0, -3), (10**30,)]])
cards, letters = list(range(12)), bytearray(b"abcdef")
random.shuffle(cards)
random.shuffle(letters)
print(cards, letters, random.randint(1, 6), random.choice("abc"), random.choice(range(10**9)))
print(random.sample(cards, 4), random.sample(range(1000), 7), random.sample("ab", 3, counts=[2, 5]))
print(random.choices("abc", k=4), random.choices("abc", [1, 0, 5.5], k=4), random.choices("ab", cum_weights=[1, 2]))
for draw, *arguments in [
    (random.uniform, 2, 5), (random.triangular,), (random.triangular, 0, 9, 2), (random.gauss,), (random.normalvariate, 3, 2),
    (random.lognormvariate, 0, 1), (random.expovariate, 2), (random.vonmisesvariate, 1, 4), (random.gammavariate, 0.5, 2),
    (random.gammavariate, 1, 2), (random.gammavariate, 7, 2), (random.betavariate, 2, 3), (random.paretovariate, 3),
    (random.weibullvariate, 1, 2), (random.binomialvariate,), (random.binomialvariate, 20, 0.9), (random.binomialvariate, 500, 0.3),
]:
    print(f"{sum(draw(*arguments) for _ in range(101)):.9f}")
state, first = random.getstate(), random.gauss()
random.setstate(state)
print(random.gauss() == first, len(state[1]), random.random())
for action, *arguments in [
    (random.randrange, 0), (random.randrange, 5, 1), (random.randrange, 1, 5, -1), (random.randrange, 1, 5, 0), (random.randrange, 1.0),
    (random.randint, 2, 1), (random.choice, []), (random.sample, [1], 2), (random.sample, {1}, 1), (random.choices, "a", [0]),
    (random.choices, "a", [1, 2]), (random.getrandbits, -1), (random.seed, []), (random.gammavariate, 0, 1),
]:
    print(attempt(action, *arguments))


class Counting(random.Random):
    def seed(self, start):
        self.count = start

    def random(self):
        self.count += 0.37
        return self.count % 1


print([Counting(0.1).randrange(10), Counting(0.2).choice("abcdef"), Counting(0.3).sample(cards, 2)])
print(0 <= random.SystemRandom().randint(0, 3) <= 3, random.Random().random() != random.Random().random())
