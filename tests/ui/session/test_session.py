from tests.library.owner import run
from tests.ui.driver import wait


def test_a_commands_mark_is_seen_even_if_the_window_answers_right_after(owner, cats):
    session = owner.session
    session.scanning.stop()  # a scan would read the marks again, and hide the fault
    owner.settle()
    run("label", cats[0], "--never-share")
    session.edit(lambda editor: editor.add_album("Pets", [owner.row(cats[1])]))
    wait(lambda: session.sorting.never_share[owner.row(cats[0])], seconds=20)
    assert session.sorting.never_share.sum() == 1
