# test-flags: -fsyntax-only -fdump-tree
def run(manager, subject):
    with manager as entered:
        assert entered, f"{entered!r:>8} failed"
    try:
        match subject:
            case [1, rest] if rest:
                return [0, *rest]
    except ValueError as error:
        raise TypeError from error
    finally:
        del subject
