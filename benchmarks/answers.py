"""Time to an answer: `auto` beside each single method, and beside the best peer."""

import peers
from measure import best, duration, once, ratio, row, table

import hedgerow as hr
from hedgerow.equilibria.highs import solve_by_highs

RULES = ("cfr+", "dcfr", "dcfr+", "pcfr+", "pdcfr+", "apdcfr+", "anchored")
# noregret has these.
PEER_RULES = ("cfr+", "dcfr", "pcfr+")
TUNED = peers.MAIN_GAMES | {
    "Liar's Dice, 5 faces": "liars_dice(dice_sides=5)",
    "Goofspiel 4, random order": "goofspiel(num_cards=4,imp_info=true)",
    "Limit poker, 12 cards": (
        "universal_poker(betting=limit,numPlayers=2,numRounds=2,blind=1 1,raiseSize=2 4,"
        "firstPlayer=1 1,maxRaises=3 3,numSuits=2,numRanks=6,numHoleCards=1,numBoardCards=0 1)"
    ),
}
UNSEEN = {
    "Liar's Dice, 2 dice of 2 faces": "liars_dice(numdice=2,dice_sides=2)",
    "Oshi-Zumo, 7 coins": "oshi_zumo(coins=7,size=2,min_bid=1)",
    "Dark Hex 2x2": "dark_hex(num_rows=2,num_cols=2)",
    "Goofspiel 5, by points": (
        "goofspiel(num_cards=5,imp_info=true,points_order=ascending,returns_type=point_difference)"
    ),
    "Tic-tac-toe": "tic_tac_toe",
    "Liar's Dice, 2 dice of 3 faces": "liars_dice(numdice=2,dice_sides=3)",
}
HIGHS_LIMIT = 20.0


def timed(game, gap, method, limit):
    """The seconds and iterations to the gap. Past the limit, inf and the iterations so far."""
    seconds, solution = once(lambda: hr.solve(game, gap, method, seconds=limit))
    if not solution.converged:
        return float("inf"), solution.iterations
    return min(
        seconds, best(lambda: hr.solve(game, gap, method), 0.1)
    ) if seconds < 0.3 else seconds, solution.iterations


def main(options):
    header = ("Gap", "`auto`", "Best single method", "`auto` over it", "HiGHS", "noregret", "Ratio")
    table("Time to an answer", "Game", *header)
    for label, name in (TUNED | UNSEEN).items():
        game = hr.load(f"openspiel:{name}")
        hr.solve(game, iterations=1)
        highs, solved = once(lambda game=game: solve_by_highs(game, HIGHS_LIMIT))
        program = timed(game, None, "lp", HIGHS_LIMIT)[0] if solved else float("inf")
        step = peers.noregret(name)
        for share in (1e-3, 1e-6):
            ours = timed(game, share * game.spread, "auto", 60)[0]
            runs = {
                rule: timed(game, share * game.spread, rule, 1.2 * ours + 0.01) for rule in RULES
            }
            quickest, method = min(
                (program, "lp"), *((seconds, rule) for rule, (seconds, _) in runs.items())
            )
            # noregret is granted our count of iterations with its best rule, and free checks.
            theirs = step * min(runs[rule][1] for rule in PEER_RULES)
            unfinished = min(runs[rule] for rule in PEER_RULES)[0] == float("inf")
            rival = min(theirs, highs if highs > 0.1 else theirs)
            single = (
                (f"`{method}`", ratio(ours, quickest))
                if quickest < float("inf")
                else ("none in 1.2x", "under 1x")
            )
            floor = "over " * (unfinished if rival == theirs else not solved)
            shown = (
                highs if solved else f"over {HIGHS_LIMIT:g} s",
                "over " * unfinished + duration(theirs),
            )
            row(
                label + " *" * (label in UNSEEN),
                f"{share:.0e}",
                ours,
                *single,
                *shown,
                floor + ratio(rival, ours),
            )
