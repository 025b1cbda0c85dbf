"""Drawn screenshots, pages and plain drawings, to teach the document head what is which."""

import random
from collections.abc import Callable

from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps

Box = tuple[int, int, int, int]
Colour = tuple[int, int, int]
SCREENS = ((540, 1170), (540, 1200), (540, 960), (585, 1266), (768, 1024), (960, 540), (1024, 640))
LETTERS = "eeeeetttaaaooiinnsshhrrdlcumwfgypbvk"


class _Sheet:
    """A picture with one theme and one size of type."""

    def __init__(self, size: tuple[int, int], chance: random.Random, *, paper: bool = False):
        self.chance, self.dark = chance, not paper and chance.random() < 0.35
        self.image = Image.new("RGB", size, self.shade())
        self.pen = ImageDraw.Draw(self.image)
        self.type = chance.randint(15, 27) * min(size) // (540 if size[1] > size[0] else 800)
        self.font = ImageFont.load_default(self.type)

    def shade(self) -> Colour:
        level = self.chance.randint(0, 55) if self.dark else self.chance.randint(220, 255)
        spread = self.chance.choice((0, 6, 25))
        red, green, blue = (level + self.chance.randint(-spread, spread) for _ in range(3))
        return max(red, 0), max(green, 0), max(blue, 0)

    def words(self, left: int, top: int, width: int, lines: int) -> int:
        """Returns where the next line would start."""
        for _ in range(lines):
            text, wanted = "", width * self.chance.uniform(0.55, 0.95) / (0.55 * self.type)
            while len(text) < wanted:
                letters = "0123456789" if self.chance.random() < 0.1 else LETTERS
                text += "".join(self.chance.choices(letters, k=self.chance.randint(1, 8))) + " "
            ink = "#eeeeee" if self.dark else "#181818"
            self.pen.text((left, top), text[: int(wanted)].capitalize(), ink, self.font)
            top += round(self.type * 1.4)
        return top

    def photo(self, photo: Image.Image, box: Box) -> None:
        size = box[2] - box[0], box[3] - box[1]
        mask = Image.new("L", size)
        ImageDraw.Draw(mask).rounded_rectangle((0, 0, *size), self.chance.choice((0, 8, 20)), 255)
        self.image.paste(ImageOps.fit(photo, size), box[:2], mask)

    def bars(self) -> None:
        (width, height), chance = self.image.size, self.chance
        tall = chance.randint(2, 5) * self.type
        self.pen.rectangle((0, 0, width, tall), chance.choice((self.shade(), _colour(chance))))
        self.words(width // 7, tall - 2 * self.type, width // 3, 1)
        if chance.random() < 0.7:
            self.words(10, 2, 4 * self.type, 1)
            for left in range(width - 90, width - 20, 26):
                self.pen.rounded_rectangle((left, 8, left + 18, 20), 3, "grey")
        if chance.random() < 0.6:
            top = height - 3 * self.type
            self.pen.rectangle((0, top - 10, width, height), self.shade())
            if chance.random() < 0.5:
                self.pen.rounded_rectangle((20, top, width - 70, height - 12), 20, None, "grey", 2)
            else:
                for left in range(30, width - 40, width // 5):
                    self.pen.ellipse((left, top, left + 30, top + 30), None, "grey", 3)


def _colour(chance: random.Random) -> Colour:
    return chance.randrange(256), chance.randrange(256), chance.randrange(256)


def _chat(sheet: _Sheet, photo: Image.Image | None) -> None:
    (width, height), chance = sheet.image.size, sheet.chance
    fills = sheet.shade(), chance.choice((sheet.shade(), sheet.shade(), _colour(chance)))
    top, before, end = 5 * sheet.type, chance.randint(0, 3), height * chance.uniform(0.7, 1)
    while top < end:
        side, wide = chance.randrange(2), int(width * chance.uniform(0.4, 0.88))
        if photo and before == 0:
            wide = int(width * chance.uniform(0.5, 0.92))
            tall = int(min(wide * chance.uniform(0.7, 1.4), height * 0.6))
            left = (16, width - wide - 16)[side]
            sheet.photo(photo, (left, top, left + wide, top + tall))
        else:
            lines, left = chance.choice((1, 1, 2, 3)), (16, width - wide - 16)[side]
            tall = round(sheet.type * (1.4 * lines + 1.2))
            box = left, top, left + wide, top + tall
            sheet.pen.rounded_rectangle(box, chance.randint(6, 22), fills[side])
            sheet.words(left + 14, top + sheet.type // 2, wide - 28, lines)
        top, before = top + tall + chance.randint(8, 40), before - 1


def _feed(sheet: _Sheet, photo: Image.Image | None) -> None:
    (width, height), chance = sheet.image.size, sheet.chance
    top, left, before = 5 * sheet.type, 16, chance.randint(0, 1)
    if width > height:
        left = int(width * chance.uniform(0.15, 0.35))
        sheet.pen.rectangle((0, 0, left - 16, height), sheet.shade())
        sheet.words(12, top, left - 40, chance.randint(4, 20))
    while top < height:
        if chance.random() < 0.6:
            sheet.pen.ellipse((left, top, left + 36, top + 36), _colour(chance))
        top = sheet.words(left + 50, top, width - left - 70, chance.randint(1, 4)) + 16
        if photo and before == 0:
            wide = int((width - left - 16) * chance.uniform(0.6, 1))
            tall = int(min(wide * chance.uniform(0.6, 1.25), height * 0.62))
            sheet.photo(photo, (left, top, left + wide, top + tall))
            top += tall + 16
        sheet.pen.line((left, top, width, top), sheet.shade(), 2)
        top, before = top + chance.randint(10, 30), before - 1


def screenshot(chance: random.Random, photo: Image.Image | None) -> Image.Image:
    sheet = _Sheet(chance.choice(SCREENS), chance)
    layouts: tuple[Callable[[_Sheet, Image.Image | None], None], ...] = _chat, _feed
    chance.choice(layouts)(sheet, photo)
    sheet.bars()
    if chance.random() < 0.2:  # people often trim a screenshot
        return sheet.image.crop((0, 0, sheet.image.width, int(sheet.image.height * 0.8)))
    return sheet.image


def page(chance: random.Random, table: Image.Image | None) -> Image.Image:
    """A letter or a form: scanned, or photographed where it lies on `table`."""
    sheet = _Sheet((600, 840), chance, paper=True)
    top = 60
    while top < 740:
        top = sheet.words(50, top, chance.choice((220, 500, 500)), chance.randint(1, 6)) + 20
        if chance.random() < 0.3:
            sheet.pen.rectangle((45, top - 10, 555, top + 40), None, "black")
    if table is None:
        return sheet.image
    light = chance.uniform(0.7, 1)
    paper = sheet.image.point(lambda level: int(level * light))
    turned = paper.convert("RGBA").rotate(chance.uniform(-12, 12), Image.Resampling.BICUBIC, True)
    scene = ImageOps.fit(table, (760, 1000)).filter(ImageFilter.GaussianBlur(12))
    scene.paste(turned, ((760 - turned.width) // 2, (1000 - turned.height) // 2), turned)
    return scene


def drawing(chance: random.Random) -> Image.Image:
    """Flat shapes without words, so that not all that is drawn passes for a screen."""
    width, height = chance.choice(((400, 300), (300, 400), (300, 640), (640, 360)))
    image = Image.new("RGB", (width, height), _colour(chance))
    image.paste(_colour(chance), mask=Image.linear_gradient("L").resize(image.size))
    pen = ImageDraw.Draw(image)
    for _ in range(chance.choice((0, 2, 5, 12, 25))):
        points = [(chance.randrange(width), chance.randrange(height)) for _ in range(3)]
        box = *points[0], points[0][0] + points[1][0] // 2, points[0][1] + points[1][1] // 2
        match chance.randrange(4):
            case 0:
                pen.polygon(points, _colour(chance))
            case 1:
                pen.rectangle(box, _colour(chance))
            case _:
                pen.ellipse(box, _colour(chance))
    return image
