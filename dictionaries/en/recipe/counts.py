"""Estimates how often each spelling occurs in ten billion words.

Both sources, one of writing and one nearer to speech, ignore case and accents. So a
folded word gets a weighted mean of its two shares, and its spellings divide that among them.
"""

from collections import defaultdict
from pathlib import Path

from vocabulary import strip_accents

SCALE = 10_000_000_000
# What people misspell is nearer to speech than to books.
SPOKEN_WEIGHT = 0.8
# The least count for each SCOWL size. From size 35 it is below any that the written
# source gives, so that a word never seen ranks after those that were.
FLOORS = {10: 2000, 20: 500, 35: 100, 40: 80, 50: 50, 55: 30, 60: 20}
# SCOWL gives nearly every noun a possessive, at the size of the noun.
POSSESSIVE_FLOOR_DIVISOR = 10
# Breaks ties of size, as between `brown` and `Brown`.
LOWER_CASE_WEIGHT = 4
# A spelling listed as the usual one is at least this many times as common as the rest.
USUAL_SPELLING_ODDS = 4


def read_written_shares(path: Path) -> dict[str, float]:
    """Reads SymSpell's counts, less its contractions, which share one made-up count."""
    rows = (line.split() for line in path.read_text("utf-8-sig").splitlines())
    counts = {word: int(count) for word, count in rows if "'" not in word}
    total = sum(counts.values())
    return {word: count / total for word, count in counts.items()}


def estimate_counts(
    sizes: dict[str, int],
    usual: set[str],
    written: dict[str, float],
    spoken: dict[str, float],
) -> dict[str, int]:
    """Gives a count to each spelling in `sizes`."""
    rivals: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for spelling, size in sizes.items():
        rivals[strip_accents(spelling).lower()][spelling] = size

    counts = {}
    for folded, spellings in rivals.items():
        # Only the spoken source has apostrophes. The mean lowers those words, which is
        # wanted: writing has fewer contractions than speech.
        measured = SCALE * (
            (1 - SPOKEN_WEIGHT) * written.get(folded, 0)
            + SPOKEN_WEIGHT * spoken.get(folded, 0)
        )
        total = max(measured, _floor(folded, min(spellings.values())))
        for spelling, share in _divide(spellings, usual).items():
            counts[spelling] = max(1, round(total * share))
    return counts


def _floor(folded: str, size: int) -> int:
    return FLOORS[size] // (POSSESSIVE_FLOOR_DIVISOR if folded.endswith("'s") else 1)


def _divide(sizes: dict[str, int], usual: set[str]) -> dict[str, float]:
    # Squaring keeps `IN` (Indiana) from inheriting a common word's count from `in`.
    weights = {
        spelling: FLOORS[size] ** 2 * (LOWER_CASE_WEIGHT if spelling.islower() else 1)
        for spelling, size in sizes.items()
    }
    combined = sum(weights.values())
    for spelling in weights:
        if spelling.removesuffix("'s") in usual:
            weights[spelling] = USUAL_SPELLING_ODDS * combined
    total = sum(weights.values())
    return {spelling: weight / total for spelling, weight in weights.items()}
