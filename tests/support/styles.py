"""Lines for runs on a user's own marks."""

import random

_STARTS = ["Get", "We ship", "Save on", "Order", "Only", "Try", "Bring", "They sold", "Pick"]
_THINGS = ["boxes", "fresh roses", "days", "warm coats", "seats", "blue mugs", "tickets"]
_ENDS = ["today", "this week", "for your team", "in our shop", "before noon", ""]


def number_lines(count=60, seed=0):
    """Only numbers are bold, and a third of the lines have none."""
    draws, lines = random.Random(seed), []
    for index in range(count):
        number = f"**{draws.choice([3, 5, 12, 20, 48, 75, 100, 250])}**" if index % 3 else ""
        parts = [draws.choice(_STARTS), number, draws.choice(_THINGS), draws.choice(_ENDS)]
        lines.append(" ".join(filter(None, parts)))
    return lines


def random_lines(count=40, seed=0):
    """One word of each line is bold, drawn at random."""
    draws, lines = random.Random(seed), []
    for line in number_lines(count, seed):
        words = line.replace("**", "").split()
        place = draws.randrange(len(words))
        lines.append(" ".join(f"**{w}**" if n == place else w for n, w in enumerate(words)))
    return lines
