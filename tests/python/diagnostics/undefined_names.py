# test-flags: -fsyntax-only
counter = 0


def report(values):
    for index in xrange(3):
        print(valeus[index], conuter, true)
    return math.pi, entirely_unknown, entirely_unknown


def root(number):
    import math as maths

    return maths.sqrt(number), maths.sqrtt(number)
