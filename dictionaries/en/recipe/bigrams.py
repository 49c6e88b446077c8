"""Chooses the pairs of words that the dictionary keeps, and estimates their counts."""

import heapq

from counts import SCALE
from language_model import LanguageModel

# As many as fit in 7 MB.
KEPT = 1_500_000


def estimate_bigrams(model: LanguageModel, words: set[str]) -> dict[str, int]:
    """Gives the commonest pairs of `words`, which are in lower case, a count each.

    Each first word has its own count too, which tells what the pairs leave out.
    """
    shares = model.unigram_probabilities()
    counts = (
        (round(SCALE * shares[first] * probability), f"{first} {second}")
        for first, second, probability in model.bigram_probabilities()
        if first in words and second in words
    )
    pairs = {pair: count for count, pair in heapq.nlargest(KEPT, counts)}
    firsts = sorted({pair.partition(" ")[0] for pair in pairs})
    return pairs | {word: round(SCALE * shares[word]) for word in firsts}
