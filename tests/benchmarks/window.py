"""One timed run of the real window, as a process of its own. `scale.py` starts it."""

import json
import os
import sys
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from photosorter.learn.subject.strokes import Stroke
from photosorter.library.model.views import Kind, View
from photosorter.library.runtime.progress import Phase
from photosorter.ui.pages.periods import whole_year
from photosorter.ui.shell.app import prepare
from tests.benchmarks.bench import peak_memory
from tests.ui.driver import LEFT, PLAIN, Driver

PATIENCE = 120
figures = {}


def since_start():
    return (time.time() - float(os.environ["STARTED"])) * 1000


def until(condition, each_frame=None):
    """Run the real event loop until then, and say how many milliseconds that took."""
    start, loop = time.perf_counter(), QEventLoop()
    check, frame = (QTimer(timerType=Qt.TimerType.PreciseTimer, interval=n) for n in (2, 16))
    check.timeout.connect(
        lambda: (condition() or time.perf_counter() > start + PATIENCE) and loop.quit()
    )
    check.start()
    if each_frame:
        frame.timeout.connect(each_frame)
        frame.start()
    loop.exec()
    assert time.perf_counter() < start + PATIENCE, f"gave up waiting, after {figures}"
    return (time.perf_counter() - start) * 1000


def spend(seconds, each_frame=None):
    end = time.perf_counter() + seconds
    until(lambda: time.perf_counter() > end, each_frame)


def timed(action, condition, widget=None):
    """From an action until its result has been painted."""
    start = time.perf_counter()
    action()
    if not condition():
        until(condition)
    if widget:
        widget.repaint()
    return (time.perf_counter() - start) * 1000


@contextmanager
def stall(name):
    beats = [time.perf_counter()]
    timer = QTimer(timerType=Qt.TimerType.PreciseTimer, interval=2)
    timer.timeout.connect(lambda: beats.append(time.perf_counter()))
    timer.start()
    yield
    beats.append(time.perf_counter())
    timer.stop()
    figures[f"longest stall {name}, ms"] = max(map(float.__sub__, beats[1:], beats)) * 1000


def screen_is_full(grid):
    seen = grid.in_sight()
    return seen and all(grid.picture(int(grid.rows[p]), grid.tile(p)) for p in seen)


def start(owner):
    owner.open(settle=False)
    owner.window.repaint()
    figures["start to a usable window, ms"] = since_start()


def warm_up(owner, folder):
    owner.open(folder)


def new_folder(owner, folder):
    owner.open(settle=False)
    spend(0.5)
    with stall("at the start of a first scan"):
        figures["a new folder to its first screen, ms"] = timed(
            lambda: owner.window.open_folders([folder]), lambda: screen_is_full(owner.grid)
        )
        until(lambda: owner.session.scanning.done > 40)


def answer_by_chips(owner):
    """Five examples an album, from the two largest groups, then timed clicks among them."""
    grid, session = owner.grid, owner.session
    groups = session.library.likeness.groups()[:2]
    badges, guesses, learned, painted = [], [], [], []
    session.learned.connect(lambda: learned.append(time.perf_counter()))

    def paint_and_note(painter, row, rect):
        type(grid).paint_tile(grid, painter, row, rect)
        if row == pointed and session.sorting.settled[row].any():
            painted.append(time.perf_counter())

    grid.paint_tile = paint_and_note
    for turn in range(16):
        pointed = int(groups[turn % 2][turn * 7 % len(groups[turn % 2])])
        path = Path(session.table.paths[pointed])
        owner.point(path)
        spend(0.4)
        chip = grid.chips(owner.place(path))[turn % 2][1].center().toPoint()
        learned.clear()
        painted.clear()
        clicked = time.perf_counter()
        QTest.mouseClick(grid.viewport(), LEFT, PLAIN, chip)
        until(lambda: learned and painted)
        badges.append((painted[0] - clicked) * 1000)
        guesses.append((learned[0] - clicked) * 1000)
    del grid.paint_tile
    figures["click to badge, median, ms"] = median(badges[4:])
    figures["click to new guesses, median, ms"] = median(guesses[4:])
    figures["click to new guesses, worst, ms"] = max(guesses[4:])


def step_through(page, name, key):
    times = []
    for _ in range(8):
        spend(0.7)
        before = page.canvas.row
        times.append(
            timed(
                lambda: QTest.keyClick(page.canvas, key),
                lambda before=before: (
                    page.canvas.row not in (before, None) and page.canvas.picture()
                ),
                page.canvas,
            )
        )
    figures[f"next photo in {name}, worst, ms"] = max(times)


def filter_and_jump(owner):
    """From the click until the new tiles are painted, and for a jump until their pictures are."""
    grid, filters, scrubber = owner.grid, owner.browser.filters, owner.browser.scrubber
    contents = owner.window.workspace.contents
    root = contents.folders[0]
    changes = [partial(filters.set_period, whole_year(year)) for year in contents.years[:3]]
    changes += [filters.clear, partial(filters.set_folder, (*root.children, root)[0].path)]
    changes += [filters.toggle_favourites, filters.clear]
    times = []
    for change in changes:
        spend(0.3)
        times.append(timed(change, lambda: grid.belongs is not None, grid.viewport()))
    figures["a filter, worst, ms"] = max(times)
    times = []
    for share in (0.9, 0.2, 0.6, 0.4, 0.8):
        spend(0.3)
        point = QPoint(scrubber.width() - 6, round(share * scrubber.height()))
        jump = partial(QTest.mouseClick, scrubber, LEFT, PLAIN, point)
        times.append(timed(jump, lambda: screen_is_full(grid), grid.viewport()))
    figures["a jump in the timeline, worst, ms"] = max(times)
    grid.scrollToTop()


def library(owner, folder, more, out):
    owner.application.settings.setValue("stack", True)
    owner.open(folder, settle=False)
    session, grid, workspace = owner.session, owner.grid, owner.window.workspace
    scrollbar = grid.verticalScrollBar()

    def scroll():
        scrollbar.setValue((scrollbar.value() + 60) % max(scrollbar.maximum(), 1))

    with stall("reopening"):
        until(lambda: screen_is_full(grid))
        figures["reopen: start to first screen, ms"] = since_start()
        until(lambda: session.scanning.phase is None)
        figures["reopen: start to rescan done, ms"] = since_start()
        until(lambda: session.bridge.idle)
    answer_by_chips(owner)
    with stall("scrolling"):
        spend(3, scroll)
    with stall("resizing"):
        spend(2, lambda: owner.window.resize(1000 + int(time.time() * 200) % 240, 660))
    with stall("selecting all"):
        timed(grid.selectAll, lambda: True)
        spend(1, scroll)
        grid.clearSelection()
    with stall("changing view"):
        for view in (View(Kind.ALBUM, 1), View(Kind.NO_ALBUM), View(Kind.ALL)):
            timed(partial(workspace.go, view), lambda: grid.belongs is not None)
    with stall("filtering and jumping"):
        filter_and_jump(owner)
    figures["peak memory so far, MiB"] = peak_memory() / 2**20
    workspace.toggle_large()
    step_through(owner.viewer, "the large view", Qt.Key.Key_Right)
    owner.viewer.mark_button.click()
    until(lambda: session.bridge.idle)
    canvas, stroke = owner.viewer.canvas, Stroke(True, 0.02, ((0.45, 0.5), (0.55, 0.5)))
    veil = canvas.veil
    figures["a stroke to its mask, ms"] = timed(
        lambda: canvas.save(stroke), lambda: canvas.veil is not veil, canvas
    )
    workspace.review_photos()
    until(lambda: owner.review.canvas.row is not None)
    step_through(owner.review, "Review", Qt.Key.Key_0)
    workspace.go(View(Kind.ALL))
    until(lambda: len(grid.rows) and not session.learning)
    for row in grid.rows[:2].tolist():  # the first search learns the code
        grid_search = timed(lambda row=row: owner.browser.show_similar(row), lambda: len(grid.rows))
    figures["more like this, ms"] = grid_search
    workspace.go(View(Kind.ALL))  # an export takes what is shown
    until(lambda: len(grid.rows))
    with stall("exporting"):
        workspace.export()
        dialog = workspace.export_dialog
        dialog.form.set_destination(Path(out))
        figures["export dialog ready, ms"] = until(dialog.go.isEnabled)
        planned = until(lambda: "about" in dialog.summary.text())
        figures["its list of files ready, ms"] = figures["export dialog ready, ms"] + planned
        dialog.go.click()
        spend(4)
        dialog.reject()
        spend(0.5)
    with stall("scanning and scrolling"):
        owner.window.open_folders([folder, more])
        until(lambda: session.scanning.phase is Phase.ANALYSING, scroll)
        spend(6, scroll)
    figures["peak memory, MiB"] = peak_memory() / 2**20
    figures["closing"] = time.time()


def main():
    app = QApplication(["photosorter"])
    prepare(app)
    owner = Driver(app)
    parts = {part.__name__: part for part in (warm_up, start, new_folder, library)}
    parts[sys.argv[1]](owner, *sys.argv[2:])
    owner.application.close(wait=False)
    print(json.dumps(figures), flush=True)
    os._exit(0)


main()
