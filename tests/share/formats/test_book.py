from contextlib import closing
from dataclasses import replace

import numpy as np
import pypdfium2
from PIL import Image

from photosorter.share.formats import book
from tests.share.studio import CAMERA, album, stamps

COLOURS = ["red", "lime", "blue"]


def pages(path):
    """Each page's text, size, and the colour in its middle, as a PDF reader draws them."""
    with closing(pypdfium2.PdfDocument(path)) as pdf:
        found = []
        for page in pdf:
            pixels = np.asarray(page.render(0.2).to_pil().convert("RGB"))
            colour = COLOURS[pixels[len(pixels) * 2 // 3, pixels.shape[1] // 2].argmax()]
            found.append((page.get_textpage().get_text_range(), page.get_size(), colour))
        return pdf.get_metadata_dict()["Title"], found


def coloured(studio):
    return [studio.photo(f"{n}.jpg", Image.new("RGB", (96, 72), c)) for n, c in enumerate(COLOURS)]


def test_a_book_has_a_cover_and_a_page_for_each_photo(studio):
    cats = album(coloured(studio), name="Café (&) \\ co")
    studio.export(cats, book=True)
    title, (cover, *rest) = pages(next(studio.out.glob("*.pdf")))
    assert [title, "3 photos · July 2019"] == cover[0].splitlines() and title == cats.name
    assert [(text, colour) for text, _, colour in rest] == [("14 July 2019", c) for c in COLOURS]
    before = stamps(studio.out)
    studio.export(cats, book=True)
    assert stamps(studio.out) == before
    studio.export(cats)
    assert not list(studio.out.glob("*.pdf"))


def test_a_book_of_originals_is_turned_and_tells_no_location(studio):
    studio.export(album([replace(coloured(studio)[0], turn=1)]), book=True, originals=True)
    path = studio.out / "Cats originals.pdf"
    width, height = pages(path)[1][1][1]
    assert height > width and CAMERA not in path.read_bytes()


def test_a_title_that_its_font_cannot_draw_is_not_garbled_and_dates_can_be_left_out(studio):
    studio.export(album(coloured(studio), name="猫"), book=True, keep_date=False)
    title, found = pages(studio.out / "猫.pdf")
    assert (title, [text for text, _, _ in found]) == ("猫", ["3 photos", "", "", ""])


def test_a_long_book_comes_in_parts(studio, monkeypatch):
    monkeypatch.setattr(book, "MOST_PAGES", 2)
    studio.export(album(coloured(studio)), book=True)
    first, second = (pages(studio.out / f"Cats {n} of 2.pdf")[1] for n in (1, 2))
    assert second[0][0].startswith("Cats\r\nPart 2 of 2 · 2 photos")
    assert [colour for _, _, colour in first[1:] + second[1:]] == COLOURS
