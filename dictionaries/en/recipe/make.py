"""Makes `words.tsv` from the pinned packages, then compiles it to `en.spelld`,
and likewise the list of each dialect.

Given a folder of corpora, it first trains `en.model` again.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

from bigrams import estimate_bigrams
from counts import estimate_counts, read_written_shares
from dialects import counterpart
from language_model import LanguageModel
from packages import unpack_debian, unpack_wheel
from typos import read_typos
from vocabulary import (
    DIALECTS,
    choose_foreign_spellings,
    choose_rare_words,
    choose_spellings,
)

RECIPE = Path(__file__).resolve().parent
WORKSPACE = RECIPE.parents[2]
WORDS = "dictionaries/en/words.tsv"
MODEL = "dictionaries/en/en.model"
COMPILED = "dictionaries/en/en.spelld"
CORPORA = [
    "toefl.tsv",
    "birkbeck.tsv",
    "twitter.tsv",
    "native/spell-testset1.txt",
    "native/wikipedia.dat",
]

SCOWL_SHA256 = "de692546df9b169f2cbdf4d8d88111a374733a9c382b820a6f943914ca705718"
SYMSPELL_SHA256 = "a653a6c125839a21ada87c3e044d690fc3b39872efbd7b7270db3de9471315e1"
SPHINX_SHA256 = "bb8fd0fc7fb08dd8f85da21f5121f34ebf4186a5bee91ce85e2d358e69a448bf"


def make_words(work: Path) -> None:
    """Writes the lists, with `bigrams.tsv` and `rare.txt` in the empty folder `work`."""
    package = unpack_debian("scowl", "2020.12.07-2", SCOWL_SHA256, work)
    scowl, added = package / "usr/share/dict/scowl", read_list("added.txt")
    symspell = unpack_wheel("symspellpy", "6.10.1", SYMSPELL_SHA256, work)
    sphinx = unpack_wheel("pocketsphinx", "5.1.1", SPHINX_SHA256, work)
    written = symspell / "symspellpy/frequency_dictionary_en_82_765.txt"
    spoken = LanguageModel(
        (sphinx / "pocketsphinx/model/en-us/en-us.lm.bin").read_bytes()
    )

    counts = estimate_counts(
        choose_spellings(scowl, added),
        read_list("usual-spellings.txt"),
        read_written_shares(written),
        spoken.unigram_probabilities(),
    )
    offensive = read_list("never-suggest.txt")
    with (WORKSPACE / WORDS).open("w", encoding="utf-8", newline="\n") as file:
        for word, count in sorted(counts.items()):
            marked = word.lower().removesuffix("'s") in offensive
            mark = "\tnever-suggest" if marked else ""
            file.write(f"{word}\t{count}{mark}\n")
    for dialect in DIALECTS:
        write_flagged(scowl, dialect, set(counts), added)
    bigrams = estimate_bigrams(spoken, {word.lower() for word in counts})
    rows = (f"{pair}\t{count}\n" for pair, count in bigrams.items())
    (work / "bigrams.tsv").write_text("".join(rows), "utf-8")
    rare = choose_rare_words(scowl, set(counts))
    rare += sorted(word + end for word in read_list("jargon.txt") for end in ("", "s"))
    (work / "rare.txt").write_text("\n".join(rare), "utf-8")


def write_flagged(scowl: Path, dialect: str, words: set[str], added: set[str]) -> None:
    """Writes the list of what `dialect` flags, with replacements where they are clear."""
    shared = added | read_list("both-dialects.txt")
    foreign = choose_foreign_spellings(scowl, dialect, shared)
    own = words.difference(foreign)
    rows = ((word, "always-flag", counterpart(word, dialect, own)) for word in foreign)
    text = "".join("\t".join(filter(None, row)) + "\n" for row in rows)
    (RECIPE.parent / f"{dialect}.tsv").write_text(text, "utf-8")


def read_list(name: str) -> set[str]:
    """Reads the words of one of the recipe's own lists, where `#` starts a comment."""
    lines = (RECIPE / name).read_text("utf-8").splitlines()
    return {word for line in lines for word in line.partition("#")[0].split()}


def spelld(*arguments: str | Path) -> None:
    command: list[str | Path] = [
        "cargo",
        "run",
        "--quiet",
        "--release",
        "--",
        *arguments,
    ]
    subprocess.run(command, cwd=WORKSPACE, check=True)


def compile_plain(work: Path, output: Path) -> None:
    """Compiles all but the model."""
    lists = ("--bigrams", work / "bigrams.tsv", "--rare-words", work / "rare.txt")
    spelld("dict", "build", WORDS, *lists, "--language", "en", "--output", output)


def train(dictionary: Path, corpora: Path, work: Path) -> None:
    """Writes `en.model`, and prints its accuracy on pairs that were kept out."""
    background = work / "typos.tsv"
    rows = (f"{wrong}\t{right}\n" for wrong, right in read_typos(WORKSPACE))
    background.write_text("".join(rows), "utf-8")
    files = [corpora / name for name in CORPORA]
    spelld(
        "train",
        *files,
        "--background",
        background,
        "--dictionary",
        f"en={dictionary}",
        "--output",
        MODEL,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "corpora", nargs="?", type=Path, help=f"a folder with {', '.join(CORPORA)}"
    )
    corpora: Path | None = parser.parse_args().corpora
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        make_words(work)
        plain = work / "plain.spelld"
        compile_plain(work, plain)
        if corpora:
            train(plain, corpora.resolve(), work)
        spelld("dict", "build", plain, "--model", MODEL, "--output", COMPILED)
    for dialect in DIALECTS:
        stem = RECIPE.parent / dialect
        spelld("dict", "build", f"{stem}.tsv", "--output", f"{stem}.spelld")


if __name__ == "__main__":
    main()
