"""Read a deck's Markdown file. docs/adding-slides.md describes the format."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from sphinx.errors import SphinxError

from book_tools.myst import MYST

_HEADING = re.compile(r"## (?P<title>.+) \((?P<minutes>\d+) min(?:, from (?P<deck>[\w-]+))?\)")


class SlideError(SphinxError):
    category = "The slides could not be made"


@dataclass(frozen=True)
class Slide:
    title: str
    minutes: int
    body: str
    notes: str
    place: str  # the file and line, for messages


@dataclass(frozen=True)
class Part:
    """The slides for one row of the guide's table."""

    title: str
    slides: list[Slide]

    @property
    def minutes(self) -> int:
        return sum(slide.minutes for slide in self.slides)


def read_deck(path: Path, *, borrow: bool = True) -> list[Part]:
    """The parts of a deck. Without ``borrow``, slides from other decks are left out."""
    parts: list[Part] = []
    text = path.read_text("utf-8")
    source, tokens = text.split("\n"), [token for token in MYST.parse(text) if not token.level]
    blocks = [(token, range(*token.map)) for token in tokens if token.map]
    starts = [at.start for token, at in blocks if token.markup in ("#", "##")]
    literal = {n for token, at in blocks if token.type in ("fence", "math_block") for n in at}
    for start, end in pairwise([0, *starts, len(source)]):
        place = f"{path.parent.name}/{path.name}:{start + 1}"
        block = "\n".join(source[start:end])
        heading, *lines = block.rstrip().split("\n")
        if heading.startswith("# ") and not lines:
            parts.append(Part(heading[2:], []))
        elif parts and (found := _HEADING.fullmatch(heading.rstrip())):
            said = [n for n in range(start + 1, end) if source[n][:1] == ">" and n not in literal]
            body = "\n".join(source[n] for n in range(start + 1, end) if n not in said).strip()
            notes = "\n".join(source[n][1:].strip() for n in said)
            slide = Slide(found["title"], int(found["minutes"]), body, notes, place)
            if not found["deck"]:
                parts[-1].slides.append(slide)
            elif borrow:
                parts[-1].slides.append(_borrowed(slide, path.with_stem(found["deck"])))
        elif block.strip():
            raise SlideError(
                f"{place}: expected '# A part' with nothing below it, and then slides that "
                f"begin like '## A title (3 min)'. Found {block.strip()[:60]!r}."
            )
    return parts


def _borrowed(slide: Slide, path: Path) -> Slide:
    """The slide of the same title in another deck, with new minutes and any new notes."""
    if slide.body:
        raise SlideError(f"{slide.place}: a slide from another deck can only be given new notes.")
    for part in read_deck(path, borrow=False) if path.is_file() else []:
        for other in part.slides:
            if other.title == slide.title:
                return replace(other, minutes=slide.minutes, notes=slide.notes or other.notes)
    raise SlideError(f"{slide.place}: {path.name} has no slide of its own called {slide.title!r}.")
