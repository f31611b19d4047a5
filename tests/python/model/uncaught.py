"""The report of an exception that nothing catches."""
# test-status: 1


class Failure(Exception):
    pass


def descend(depth):
    if depth:
        descend(depth - 1)
    return {}["key"]


def convert():
    try:
        descend(6)
    except KeyError as error:
        raise Failure("converted") from error


print("flushed first")
try:
    convert()
finally:
    problem = ValueError()
    problem.add_note("A note.")
    raise problem
