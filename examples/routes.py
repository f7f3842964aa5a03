"""A robot has two routes. The words are in the .md file beside this one."""

from kiai_engine.exercise import Exercise, hundredths


def draw(rng):
    """The parameters of one variant. The template sees them as `p`."""
    short, long = sorted(hundredths(rng, 55, 95, count=2))
    return {"short": short, "long": long, "prize": rng.randint(12, 40), "cost": rng.randint(2, 9)}


def solve(p, work):
    """The key, the worked solution, the tolerances and follow-through all come from these steps."""
    prize, cost = work.given("G", p["prize"]), work.given("c", p["cost"])
    short, long = work.given("p_A", p["short"]), work.given("p_B", p["long"])
    first = work.step("short", "U(A)", short * prize, ask=True, slips={"certain": prize})
    slips = {"certain": prize - cost, "cost-if-arrived": long * (prize - cost), "no-cost": long * prize}
    second = work.step("long", "U(B)", long * prize - cost, ask=True, slips=slips)
    work.step("difference", "U(B) - U(A)", second - first, ask="final", slips={"reversed": first - second})


EXERCISE = Exercise("routes", minutes=5, draw=draw, solve=solve)
