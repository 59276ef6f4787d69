"""The wide questions. Each keeps only the state that it needs, and splits what is independent."""
from functools import cache

import icepool
from icepool import Deck, Die, Pool, d, d4, d6, d8, d10, d12, d20, d100, multiset_function

from workloads import scaled, until_spent


def mixed_sum():
    return [(sum(30 @ d(sides) for sides in (4, 6, 8, 10, 12, 20)) >= 1000).mean()]


def mixed_forms():
    total = 6 @ d6.highest(4, 3) + 8 @ d6.reroll([1], depth=1) + 5 @ d10.explode(depth=13) - 10 @ d8
    return [(total >= 90).mean()]


def volley():
    return [(40 @ (d20 + 5 >= 15).if_else(2 @ d6 + 3, 0).simplify() >= 200).mean()]


def dice_of_dice():
    return [((4 @ d10) @ d12 >= 150).mean()]


def mixed_keep():
    return [Pool({d6: 6, d8: 5, d10: 4, d12: 3}).highest(5).sum().mean()]


def opposed():
    hits = [n @ (d10 >= 8) for n in range(1, 16)]
    return [(ours > theirs).mean() for ours in hits for theirs in hits]


def roll_and_keep():
    die = d10.explode(depth=3)  # a fourth ten has passed 40 already
    return [(die.highest(n, k) >= 40).mean() for n in range(5, 11) for k in range(2, 6)]


def three_ways():
    @multiset_function
    def read(pool):
        return pool.keep_outcomes([7, 8, 9, 10]).size(), pool.highest(3).sum(), pool.largest_count()
    return [read(d10.pool(12)).map(lambda hits, best, alike: hits >= 5 and best >= 27 and alike >= 3).mean()]


def magic_dice():
    @multiset_function
    def read(pool):
        return pool.keep_outcomes([4, 5, 6]).size(), pool.largest_count()
    roll = read(d6.pool(3))

    # Spending nothing is a cycle, so the day is a chain that ends when the dice run short.
    def cast(dice, dooms):
        if dice < 3 or dooms == 3:
            return dice, dooms
        return roll.map(lambda spent, alike: (dice - spent, dooms + (alike == 3)))

    @cache
    def night(dooms):
        return Die([(4, dooms)]).map(cast, repeat='inf').marginals[1]
    return [Die([0]).map(night, star=False, repeat=30).mean()]


def bombard():
    # Only how often each part is hit matters, and misses are the outcome 0.
    hits = Die([1, 2, 3, 4, 5, 6, 0, 0]).pool(20).drop_outcomes([0])
    return [(hits.keep_counts('>=', 3).unique().size() >= 3).mean()]


def winters():
    return [(sum(20 @ (d(sides) == 1) >= 3 for sides in (4, 6, 6, 8, 10, 12)) >= 3).mean()]


def cards():
    return [(Deck(range(1, 14)).deal(5).sum() >= 40).mean()]


def streak():
    def roll(paid, recent):
        return d8.map(lambda face: (paid + all(r < face for r in recent), recent[-2:] + (face,)))
    return [(Die([(0, ())]).map(roll, repeat=12).marginals[0] >= 4).mean()]


def lost_spells():
    def casts(tier, dice):
        damage, total = dice @ d6, Die([0])
        for _ in range(6):
            total = d20.map({20: 2, **{face: int(face + 3 >= 10 + tier) for face in range(1, 20)}}).map(
                lambda times: times * damage + total if times else 0)
        return total
    return [(casts(1, 1) + casts(2, 2) + casts(3, 4) >= 50).mean()]


def gambler():
    def bet(gold):
        if gold == 0 or gold >= 60:
            return gold
        return icepool.map(lambda stake, won: gold + min(gold, stake) * (1 if won else -1), d(3), d(2) == 1)
    return [(Die([15]).map(bet, repeat='inf') >= 60).mean()]


def wand():
    # The uses of each die are geometric. This depth leaves out less than 1e-13.
    return [sum((d(size) > 2).simplify().explode(depth=170) + 1 for size in (12, 10, 8, 6, 4)).mean()]


def strain_step(strain):
    return (d20 <= strain).if_else((1, 1), (min(20, strain + 1), 0))


def surges():
    step = cache(strain_step)
    state = Die([(1, 0)]).map(lambda strain, blame: step(strain).map(lambda s, surged: (s, blame + surged)), repeat=100)
    return [(state.marginals[1] >= 20).mean()]


def duel():
    big, spark = (d20 + 3 >= 14).if_else(0, 3 @ d6).simplify(), (d20 + 3 >= 12).if_else(d6, 0).simplify()

    # Four slots last two rounds. The two kills take independent times, and Ann wins a tie.
    hp, standing = Die([25]), [1]
    for damage in [big] * 2 + [spark] * 100:
        hp = (hp - damage).clip(0, None)
        standing.append(float((hp > 0).mean()))
    return [sum((before - after) * before for before, after in zip(standing, standing[1:]))]


BONUSES = (1, 2, 3, 4, 5)


def dragon():
    def strike(bonus):
        return d20.map(lambda face: 2 @ d8 + bonus if face == 20 else d8 + bonus if face + bonus >= 14 else 0)
    return [(6 @ sum(map(strike, BONUSES)) >= 120).mean()]


def breath():
    flames = 2 @ d6
    return [(sum(3 @ (d20 + bonus >= 15).if_else(flames // 2, flames) >= 16 for bonus in BONUSES) >= 3).mean()]


def five_mages():
    step = cache(strain_step)

    # The blames turn with the caster, and stop counting at 2.
    def cast(strain, blames):
        if max(blames) == 2:
            return 1, (2,) * 5
        return step(strain).map(lambda s, surged: (s, blames[1:] + (blames[0] + surged,)))
    end = Die([(1, (0,) * 5)]).map(cast, repeat=20)
    return [end.map(lambda _, blames: max(blames) == 2).mean()]


def points_sweep():
    rests = [until_spent(70 + 5 * level, 5 @ d6) for level in range(1, 11)]
    return [(rest(points) >= 80).mean() for rest in rests for points in (20, 40, 60, 80)]


SLOTS_FOR_FIREBALL = [0, 0, 0, 0, 0, 1, 2, 3, 4, 5, 7]


def risky_sweep():
    # Slots go first, then 3 CON a cast until it is gone.
    damage = [scaled(max(1, level) @ d6, level - 6).simplify() for level in range(11)]
    return [(min(4, SLOTS_FOR_FIREBALL[level] + -(-con // 3)) @ damage[level] >= 60).mean()
            for level in range(11) for con in (6, 9, 12)]


def threshold():
    def week(price):
        @cache
        def cast(tally):
            tally += price
            if tally <= 30:
                return Die([(tally, False)])
            return (3 @ d6 + (tally - 30) // 5).map(
                lambda result: (5 * d6).map(lambda refund: (max(0, tally - refund), False))
                if result <= 4 else (tally, result >= 15))

        state = Die([(0, 0)])
        for _ in range(7):
            state = state.map(lambda tally, dire: cast(tally).map(lambda t, more: (t, dire + more)), repeat=3)
            state = state.map(lambda tally, dire: (max(0, tally - 8), dire))
        return state.marginals[1].mean()
    return [week(price) for price in range(4, 9)]


def armoured():
    points = 10 + 6 @ ((10 + d10) // 2)
    return [points.map(until_spent(105 - 10 * armour, 1), star=False).mean() for armour in range(4)]


def blood():
    works, wounds = (d100 <= 85).simplify(), 3 @ d4

    @cache
    def hurt(points):
        return Die([0]) if points < 6 else works.if_else(hurt(points - 6), wounds + hurt(points - 3)).simplify()
    return [(hurt(120) >= 20).mean()]


def hedge():
    # A level 6 spell takes six passed hours in a row, and the book can be read again.
    def tries(level, score_bonus):
        passed = d20 + level + score_bonus > 16
        return (5 @ (6 @ passed == 6) > 0).mean()
    return [tries(level, bonus) for level in range(1, 11) for bonus in (0, 1, 3)]


def ley_lines():
    # One slot is big enough, and the CON damage of two more casts is not fatal.
    return [(3 @ scaled(5 @ d6, 5 + bonus + pull - 6) >= 50).mean() for pull in (-4, 0, 2, 5) for bonus in (0, 1, 3)]


def drain():
    def until_down(force):
        hit = d6 >= 5
        hits, drained = (5 @ hit).clip(None, force), (max(2, force + 1) - 6 @ hit).clip(0, None)
        count = Die([(0, 0)]).map(
            lambda harm, n: (10, n) if harm >= 10 else drained.map(lambda more: (harm + more, n + 1)), repeat=12)
        return (count.marginals[1] @ hits).mean()
    return [until_down(force) for force in range(1, 9)]


def wild_die():
    def raises(trait):
        best = icepool.highest(d(trait).explode(depth=22), d6.explode(depth=17))
        return [best.map(lambda score: max(0, (score + modifier - 4) // 4) if score > 1 else 0).mean()
                for modifier in range(-4, 5)]
    return [mean for trait in (4, 6, 8, 10, 12) for mean in raises(trait)]
