"""Reads PocketSphinx's binary trigram model, `en-us.lm.bin`.

The file is little-endian and holds, in order:

- the magic, the order (u8), the number of n-grams of each order (u32), 4 unused bytes;
- three tables of 65,536 f32, which the packed n-grams index;
- the unigrams: log probability (f32), back-off (f32), first bigram (u32);
- the bigrams, each under its second word, as packed bits: the previous word, the index
  of its back-off, the index of its log probability, and its first trigram;
- the trigrams, as packed bits;
- the vocabulary's size in bytes (u32), and its words, each ended by NUL.

Each n-gram array has one spare record at its end. The bit widths follow from this
model's size, so they hold for no other model.
"""

import struct
from collections.abc import Iterator

MAGIC = b"Trie Language Model\x03"
HEADER = struct.Struct(f"<{len(MAGIC)}s3I4x")
TABLES_BYTES = 3 * 65_536 * 4
UNIGRAM = struct.Struct("<ffI")
BIGRAM_BITS = 70
PREVIOUS_WORD_BITS = 17
INDEX_BITS = 16
TRIGRAM_BITS = 33
PACKED_PADDING_BYTES = 8
VOCABULARY_SIZE_BYTES = 4
LOG_BASE = 1.0001


class LanguageModel:
    """A model's bytes, split into sections. A word's id is its index in `words`."""

    def __init__(self, data: bytes) -> None:
        magic, unigrams, bigrams, trigrams = HEADER.unpack_from(data)
        if magic != MAGIC:
            raise ValueError(f"not a PocketSphinx trigram model: starts with {magic!r}")
        unigrams_at = HEADER.size + TABLES_BYTES
        bigrams_at = unigrams_at + (unigrams + 1) * UNIGRAM.size
        trigrams_at = bigrams_at + _packed_bytes(bigrams + 1, BIGRAM_BITS)
        vocabulary_at = trigrams_at + _packed_bytes(trigrams + 1, TRIGRAM_BITS)

        self._unigrams = data[unigrams_at : bigrams_at - UNIGRAM.size]
        self._bigram_logs = struct.unpack_from("<65536f", data, HEADER.size)
        self._bigrams = data[bigrams_at:trigrams_at]
        _, _, self._bigrams_end = UNIGRAM.unpack_from(data, bigrams_at - UNIGRAM.size)
        vocabulary = data[vocabulary_at + VOCABULARY_SIZE_BYTES :].decode()
        self.words = vocabulary.removesuffix("\0").split("\0")

    def unigram_probabilities(self) -> dict[str, float]:
        """Gives each word's share of running text. The words are in lower case."""
        records = UNIGRAM.iter_unpack(self._unigrams)
        return {
            word: LOG_BASE**log_probability
            for word, (log_probability, _, _) in zip(self.words, records, strict=True)
        }

    def bigram_probabilities(self) -> Iterator[tuple[str, str, float]]:
        """Gives pairs of words, each with the probability of the second after the first."""
        starts = [start for _, _, start in UNIGRAM.iter_unpack(self._unigrams)]
        ends = [*starts[1:], self._bigrams_end]
        for second, start, end in zip(self.words, starts, ends, strict=True):
            for record in range(start, end):
                byte, bit = divmod(record * BIGRAM_BITS, 8)
                bits = int.from_bytes(self._bigrams[byte : byte + 8], "little") >> bit
                first = bits % (1 << PREVIOUS_WORD_BITS)
                index = (bits >> PREVIOUS_WORD_BITS + INDEX_BITS) % (1 << INDEX_BITS)
                yield self.words[first], second, LOG_BASE ** self._bigram_logs[index]


def _packed_bytes(records: int, bits: int) -> int:
    return (records * bits + 7) // 8 + PACKED_PADDING_BYTES
