"""Chooses the dictionary's spellings, each with its SCOWL size.

A size runs from 10, for the thousand or so commonest words, upwards.
"""

import unicodedata
from collections.abc import Iterator
from pathlib import Path

# Larger sizes hold rare words that are more often misspellings of common ones.
LARGEST_SIZE = 60
ADDED_WORD_SIZE = 40
STANDARD_LISTS = {"english", "american", "british", "british_z"}
# Spellings that SCOWL rates "almost equal" to the standard one. Its second level of
# variants is left out: it has `heros` and `cigaret`.
VARIANT_LISTS = {"variant_1", "british_variant_1"}
# Words up to this size are flagged but never rewritten, unless they are so short that
# they are far likelier to be slips (`wich`, `belive`).
LARGEST_RARE_SIZE = 80
SHORTEST_RARE_WORD = 7
ROMAN_NUMERALS = "special-roman-numerals"
# The lists that each dialect accepts. British English allows both -ise and -ize.
DIALECTS = {
    "en-US": {"english", "american", "variant_1"},
    "en-GB": {"english", "british", "british_z", "british_variant_1"},
}


def choose_spellings(scowl: Path, added: set[str]) -> dict[str, int]:
    """Maps each spelling to the smallest size that has it."""
    sizes = dict.fromkeys(added, ADDED_WORD_SIZE)
    for path, size in _chosen_lists(scowl):
        for spelling in _spellings(path):
            sizes[spelling] = min(size, sizes.get(spelling, size))
    return sizes


def choose_foreign_spellings(scowl: Path, dialect: str, shared: set[str]) -> list[str]:
    """Gives the spellings that only the other dialect has. Names belong to both."""
    own, other = set(shared), set[str]()
    for path, _ in _chosen_lists(scowl):
        is_own = path.stem.partition("-")[0] in DIALECTS[dialect] | {"special"}
        (own if is_own else other).update(_spellings(path))
    return sorted(word for word in other - own if word.islower())


def choose_rare_words(scowl: Path, accepted: set[str]) -> list[str]:
    """Gives the real words, in any variant spelling, that are not `accepted`."""
    lists = scowl.glob("*-words.*")
    chosen = (path for path in lists if int(path.suffix[1:]) <= LARGEST_RARE_SIZE)
    words = {word for path in chosen for word in path.read_text("utf-8").split()}
    rare = words - accepted
    return sorted(w for w in rare if len(w) >= SHORTEST_RARE_WORD and "'" not in w)


def strip_accents(word: str) -> str:
    """Turns `café` into `cafe`."""
    decomposed = unicodedata.normalize("NFD", word)
    return "".join(char for char in decomposed if not unicodedata.combining(char))


def _spellings(path: Path) -> Iterator[str]:
    for word in unicodedata.normalize("NFC", path.read_text("utf-8")).split():
        # English is also right without accents: `cafe`, `Zurich`.
        yield from (word, strip_accents(word))


def _chosen_lists(scowl: Path) -> Iterator[tuple[Path, int]]:
    for path in scowl.iterdir():
        category = path.stem.partition("-")[0]
        size = int(path.suffix.removeprefix("."))
        if size > LARGEST_SIZE:
            continue
        if category in STANDARD_LISTS:
            yield path, size
        elif category in VARIANT_LISTS or path.stem == ROMAN_NUMERALS:
            # A variant is filed under the size of the standard spelling, but is rarer.
            yield path, LARGEST_SIZE
