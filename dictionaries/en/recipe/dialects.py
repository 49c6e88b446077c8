"""Pairs a spelling that a dialect flags with that dialect's own, by the usual differences."""

import re

# British, then American. The last few are single words and their families.
DIFFERENCES = [
    ("our", "or"),
    ("is", "iz"),
    ("ys", "yz"),
    ("tre", "ter"),
    ("tred", "tered"),
    ("tring", "tering"),
    ("bre", "ber"),
    ("ence", "ense"),
    ("ogue", "og"),
    ("mme", "m"),
    ("ll", "l"),
    ("l", "ll"),
    ("ae", "e"),
    ("oe", "e"),
    ("oul", "ol"),
    ("dgem", "dgm"),
    ("aeropl", "airpl"),
    ("aluminium", "aluminum"),
    ("cheque", "check"),
    ("cosy", "cozy"),
    ("grey", "gray"),
    ("jewellery", "jewelry"),
    ("kerb", "curb"),
    ("manoeuvre", "maneuver"),
    ("moustache", "mustache"),
    ("plough", "plow"),
    ("practis", "practic"),
    ("pyjama", "pajama"),
    ("sceptic", "skeptic"),
    ("storey", "story"),
    ("sulph", "sulf"),
    ("tyre", "tire"),
]


def counterpart(word: str, dialect: str, own: set[str]) -> str | None:
    """Gives the one word of `own` that a single difference makes of `word`, if just one does."""
    found = set()
    for british, american in DIFFERENCES:
        old, new = (british, american) if dialect == "en-US" else (american, british)
        for match in re.finditer(old, word):
            found.add(word[: match.start()] + new + word[match.end() :])
    found &= own
    return found.pop() if len(found) == 1 else None
