import re
import shutil
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname
from zipfile import ZipFile

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from photosorter.share.formats import gallery
from tests.share.studio import CAMERA, Studio, album, members, opened, stamps, tree

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
TITLE = "Cats & <b>co</b>"
PHONE = {"viewport": {"width": 390, "height": 700}, "has_touch": True, "is_mobile": True}


def aspects(studio):
    return re.findall(r"--aspect:([\d.]+)", (studio.out / "Cats/index.html").read_text("utf-8"))


def test_a_tile_shows_its_whole_copy_and_is_made_once(studio):
    item = studio.photo("a.jpg", Image.new("RGB", (1500, 1000)))
    studio.export(album([item]), gallery=True)
    (tile,) = tree(studio.out / "Cats/gallery").values()
    assert opened(tile).width / opened(tile).height == pytest.approx(1.5, abs=0.01)
    before = stamps(studio.out)
    studio.export(album([item]), gallery=True)
    assert stamps(studio.out) == before
    studio.export(album([replace(item, crop=(1 / 3, 0, 1, 1))]), gallery=True)
    assert aspects(studio) == ["1.0"]


def test_a_light_copy_is_its_own_tile(studio, monkeypatch):
    cats = album(studio.photos("a"))
    studio.export(cats, gallery=True)
    monkeypatch.setattr(gallery, "LIGHT", 80_000)
    studio.export(cats, gallery=True, zip=True)
    assert set(members(studio.out / "Cats.zip")) == {"Cats/a.jpg", "Cats/index.html"}
    assert sorted(tree(studio.out / "Cats")) == ["a.jpg", "index.html"]
    assert aspects(studio) == ["1.333"]


def test_an_original_is_shown_through_a_clean_jpeg(studio):
    studio.export(album([studio.photo("a.tif")]), originals=True, gallery=True)
    pictures = tree(studio.out / "Cats originals/gallery").values()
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


def touch(page, *points):
    """One finger down, along the points, and up."""
    session = page.context.new_cdp_session(page)
    steps = [("Start", points[:1]), *(("Move", [each]) for each in points[1:]), ("End", [])]
    for kind, places in steps:
        touched = [{"x": x, "y": y} for x, y in places]
        session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touched})


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def open_photo(page, index):
    page.locator("main a").nth(index).tap()
    expect_photo(page, index + 1)
    page.wait_for_timeout(450)  # any sooner, and a tap would be the second of a double tap


def test_the_page_works_on_a_phone(visit):
    page = visit(**PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    expect(page.locator("main img").first).to_have_js_property("naturalWidth", 96)
    expect(page.get_by_text("unpack the ZIP first")).to_be_hidden()
    open_photo(page, 1)
    expect(page.get_by_text("Press and hold the photo to save it")).to_be_visible()
    expect(page.get_by_text("Right-click")).to_be_hidden()
    touch(page, (300, 350), (200, 350), (100, 350))
    expect_photo(page, 3)
    page.evaluate("history.back()")
    expect(page.locator("dialog")).to_be_hidden()
    expect(page.locator("h1")).to_be_visible()


def test_a_tap_right_after_a_swipe_counts(visit):
    page = visit(**PHONE)
    open_photo(page, 1)
    button = middle(page.locator("#next"))
    touch(page, *((x, 350) for x in range(380, 0, -60)))
    touch(page, button)
    expect_photo(page, 4)


def test_a_double_tap_only_opens(visit):
    page = visit(**PHONE | {"viewport": {"width": 390, "height": 330}})
    for _ in range(2):
        touch(page, (354, 300))  # where the button for the next photo appears
    expect(page.locator("dialog")).to_be_visible()
    page.wait_for_timeout(200)
    expect_photo(page, 6)


def test_reloading_keeps_the_place(visit):
    page = visit(**PHONE | {"viewport": {"width": 390, "height": 300}})
    open_photo(page, 10)
    page.locator("#next").tap()
    page.reload()
    expect_photo(page, 12)
    page.locator("#close").tap()
    expect(page.locator("main a").last).to_be_in_viewport()
    page.wait_for_function("history.state === null && history.scrollRestoration === 'auto'")
    page.evaluate("scrollTo(0, 150)")
    page.reload()
    page.wait_for_function("scrollY === 150")
    expect(page.locator("dialog")).to_be_hidden()


def test_text_over_a_photo_has_a_backing(visit):
    page = visit(**PHONE | {"viewport": {"width": 700, "height": 360}})
    open_photo(page, 0)
    for part in ("#caption", "#saving", "#close", "#next"):
        expect(page.locator(part)).to_have_css("background-color", "rgba(38, 38, 37, 0.8)")


@pytest.mark.parametrize("scripts", [True, False])
def test_a_page_opened_inside_its_zip_says_to_unpack_it(browser, address, tmp_path, scripts):
    alone = Path(shutil.copy(url2pathname(urlsplit(address).path), tmp_path))
    with browser.new_page(java_script_enabled=scripts, **PHONE) as page:
        page.goto(alone.as_uri())
        expect(page.locator(".notice:visible")).to_contain_text("unpack the ZIP first")


def test_without_scripts_a_tile_opens_its_photo(visit):
    page = visit(java_script_enabled=False)
    page.locator("main a").first.click()
    page.wait_for_url("**/*-large.jpg")


def test_a_video_plays_with_sound_and_stops_when_it_is_left(browser, studio):
    studio.export(album([studio.video("a.mov", 9), studio.photo("b.jpg")]), gallery=True)
    page = browser.new_page()
    page.goto((studio.out / "Cats/index.html").as_uri())
    expect(page.locator("header p").first).to_have_text("1 photo and 1 video · July 2019")
    film, tile = page.locator("video"), page.locator("main a").first
    expect(tile).to_have_attribute("data-length", "0:09")
    for leave in ("ArrowRight", "Escape"):
        tile.click()
        page.wait_for_function("film.currentTime > 0.2 && film.webkitAudioDecodedByteCount > 0")
        expect(film).to_have_js_property("videoWidth", 128)
        expect(page.locator("dialog img")).to_be_hidden()
        page.keyboard.press(leave)
        expect(film).to_be_hidden()
        expect(film).to_have_js_property("paused", True)
        page.keyboard.press("Escape")
        page.wait_for_function("!history.state")
    page.close()
