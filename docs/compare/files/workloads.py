"""The eight workloads. Like every question, each returns the means that it was asked for."""
from functools import cache

from icepool import Die, d, d20, d100

ABILITY = [0, 0, 0, -3, -2, -2, -1, -1, -1, 0, 0, 0, 0, 1, 1, 1, 2, 2, 3]


def degree(modifier):
    """A risky-magic casting roll: 0 is critical, 1 partial, 2 normal and 3 exceptional."""
    return d20.map(lambda face: min(3, max(0, (face + modifier + 10) // 10)))


def scaled(damage, modifier):
    return degree(modifier).map(lambda band: damage * (0, 1, 2, 4)[band] // 2)


def one():
    return [scaled(5 @ d(6), 5 + 2 - 6).mean()]


def sweep():
    return [(degree(level + ABILITY[score] + ritual - 2 * spell) == 2).mean()
            for spell in range(1, 7) for level in range(21) for score in range(3, 19) for ritual in (0, 10)]


def until_spent(chance, damage):
    """The total damage of level 3 spell-points castings, as a function of the points."""
    works = (d100 <= chance).simplify()

    @cache
    def rest(points):
        return Die([0]) if points < 9 else works.if_else(damage + rest(points - 9), rest(points - 3)).simplify()
    return rest


def chain():
    return [until_spent(75, 3 @ d(4) + 3)(600).mean()]


def month(pool=200):
    def cast(at):
        cost = (d100 <= 115 - 10 * at).if_else(3 * at, at).simplify()

        @cache
        def step(points, held):
            if points < 3 * at:
                return points, held
            return cost.map(lambda c: (points - c, held + (c - 6,) if c > 6 else held))
        return step

    def sleep(points, held):
        withheld = max(max(held), sum(held) - 6) if held else 0
        return max(points, pool - withheld), tuple(h - 6 for h in held if h > 6)

    day = [step for step in map(cast, (3, 4, 5)) for _ in range(2)] + [sleep]
    state = Die([(pool, ())])
    for step in day * 28:
        state = state.map(step, star=True)
    return [state.marginals[0].mean()]


def big_sum():
    return [(1000 @ d(6) >= 3600).mean()]


def keep():
    return [d20.highest(100, 10).mean()]


def sets():
    return [d(10).pool(30).largest_count().mean()]


def explode():
    return [(20 @ d(6).explode(depth=17) >= 100).mean()]
