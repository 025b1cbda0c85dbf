import shutil
from dataclasses import replace
from zipfile import ZipFile

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from tests.share.studio import CAMERA, Studio, album, opened, tree

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
TITLE = "Cats & <b>co</b>"
PHONE = {"viewport": {"width": 390, "height": 700}, "has_touch": True, "is_mobile": True}


def tile_colour(studio):
    (tile,) = tree(studio.out / "Cats/gallery").values()
    assert opened(tile).width == opened(tile).height <= 400
    return ["red", "green", "blue"][np.asarray(opened(tile)).mean((0, 1)).argmax()]


def test_a_tile_follows_the_focus_also_inside_a_crop(studio):
    stripes = Image.fromarray(np.eye(3, dtype=np.uint8)[None] * 255).resize((1500, 500), 0)
    item = studio.photo("a.jpg", stripes)
    studio.export(album([item]), gallery=True)
    assert tile_colour(studio) == "green"
    assert studio.export(album([replace(item, focus=(0.9, 0.5))]), gallery=True).written == 0
    assert tile_colour(studio) == "blue"
    studio.export(album([]), gallery=True)
    assert tile_colour(studio) == "blue"
    studio.export(album([replace(item, crop=(1 / 3, 0, 1, 1), focus=(0.6, 0.5))]), gallery=True)
    assert tile_colour(studio) == "green"


def test_an_original_is_shown_through_a_clean_jpeg(studio):
    studio.export(album([studio.photo("a.tif")]), originals=True, gallery=True)
    pictures = tree(studio.out / "Cats/gallery").values()
    assert [(opened(data).format, CAMERA in data) for data in pictures] == [("JPEG", False)] * 2


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """Of a gallery of originals with awkward names, unpacked from its ZIP."""
    folder = tmp_path_factory.mktemp("gallery")
    studio = Studio(folder / "photos", folder / "out")
    photos = [studio.photo("0 50% #1 '&.tif"), *studio.photos(range(1, 12))]
    studio.export(album(photos, name=TITLE), originals=True, gallery=True, zip=True)
    with ZipFile(next(studio.out.glob("*.zip"))) as archive:
        archive.extractall(folder / "friend")
    return next(folder.glob("friend/*/index.html")).as_uri()


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser, address):
    """Opens the page, and afterwards checks that it raised no error and asked only for files."""
    trouble, pages = [], []

    def open_page(**device):
        page = browser.new_page(**device)
        pages.append(page)
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("request", lambda sent: sent.url.startswith("file:") or trouble.append(sent.url))
        page.goto(address)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert trouble == []


def expect_photo(page, number):
    expect(page.locator("#caption")).to_have_text(f"{number} of 12 · 14 July 2019")
    expect(page.locator("dialog img")).to_have_js_property("naturalWidth", 96)


def test_the_page_works_by_keyboard(visit):
    page = visit(viewport={"width": 1000, "height": 700}, color_scheme="dark")
    expect(page.locator("h1")).to_have_text(TITLE)
    expect(page.locator("body")).to_have_css("background-color", "rgb(22, 22, 21)")
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect_photo(page, 1)
    expect(page.locator("#save")).to_have_attribute("href", "0%2050%25%20%231%20%27%26.tif")
    for key, number in [("ArrowLeft", 1), ("End", 12), ("ArrowRight", 12), ("ArrowLeft", 11)]:
        page.keyboard.press(key)
        expect_photo(page, number)
    page.keyboard.press("Escape")
    expect(page.locator("main a").nth(10)).to_be_focused()
    page.keyboard.press("ArrowUp")
    expect(page.locator("main a").nth(6)).to_be_focused()


def test_the_page_works_on_a_phone(visit):
    page = visit(**PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    expect(page.locator("main img").first).to_have_js_property("naturalWidth", 72)
    page.locator("main a").nth(1).tap()
    expect_photo(page, 2)
    session = page.context.new_cdp_session(page)
    for kind, xs in [("Start", [300]), ("Move", [200]), ("Move", [100]), ("End", [])]:
        points = [{"x": x, "y": 350} for x in xs]
        session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    expect_photo(page, 3)
    page.evaluate("history.back()")
    expect(page.locator("dialog")).to_be_hidden()
    expect(page.locator("h1")).to_be_visible()


def test_without_scripts_a_tile_opens_its_photo(visit):
    page = visit(java_script_enabled=False)
    page.locator("main a").first.click()
    page.wait_for_url("**/*-large.jpg")
