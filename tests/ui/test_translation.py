"""Qt's own tools make a language that puts «» around every text, and the window speaks it."""

import ast
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import PySide6
import pytest
from PySide6.QtCore import QLocale

import photosorter
from photosorter.ui.translation import install_language
from tests.library.owner import run

PACKAGE = Path(photosorter.__file__).parent


def tool(name, *arguments):
    program = shutil.which(name, path=Path(PySide6.__file__).parent)
    subprocess.run([program, *arguments], check=True, capture_output=True)


@pytest.fixture(scope="module")
def texts(tmp_path_factory):
    path = tmp_path_factory.mktemp("translations") / "photosorter_de.ts"
    tool("lupdate", "-extensions", "py", PACKAGE, "-ts", path)
    tree = ElementTree.parse(path)
    for message in tree.iter("message"):
        message.find("translation").clear()
        message.find("translation").text = f"«{message.findtext('source')}»"
    tree.write(path, "utf-8")
    tool("lrelease", path)
    return path


@pytest.fixture
def language(qapp, texts):
    QLocale.setDefault(QLocale("de_DE"))
    translator = install_language(qapp, str(texts.parent))
    yield
    qapp.removeTranslator(translator)
    QLocale.setDefault(QLocale.system())


def test_the_tool_finds_every_text(texts):
    contexts = {
        context.findtext("name"): {source.text for source in context.iter("source")}
        for context in ElementTree.parse(texts).iter("context")
    }
    written = {
        ast.literal_eval(node.args[0])
        for file in PACKAGE.rglob("*.py")
        if file.name != "message.py"
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Call) and getattr(node.func, "attr", None) == "tr"
    }
    assert "" not in contexts
    assert len(written) > 250
    assert written <= set().union(*contexts.values())


@pytest.mark.parametrize("remembered", [False, True])
def test_the_reason_for_skipping_a_file_is_translated(language, driver, folder, remembered):
    (folder / "broken.png").write_bytes(b"\x89PNG\r\n and no more")
    if remembered:
        run("scan", folder)
    driver.open(folder)
    driver.go("«Skipped»")
    reason = "damaged, or a kind of PNG that cannot be read"
    assert driver.skipped.files.topLevelItem(0).text(1) == f"«{reason}»"
    assert run("scan", folder)["skipped"] == [{"path": "broken.png", "reason": reason}]


def test_an_error_of_the_catalogue_is_translated_and_the_name_in_it_is_not(language, owner):
    owner.session.edit(lambda editor: editor.add_album("{cause}"))
    owner.go("Cats")
    owner.key("F2")
    owner.type_name("{cause}")
    assert owner.dialog().text() == "«There is already an album called “{cause}”.»"


def test_a_message_inside_an_export_s_warning_is_translated(language, taught, tmp_path):
    taught.key("Ctrl+E")
    dialog = taught.export_dialog
    dialog.form.set_destination(tmp_path / "out")
    taught.press("«Export»", dialog)
    for name in ("a.txt", "b.txt"):
        (tmp_path / "out/Cats" / name).touch()
    dialog.form.set_destination(tmp_path / "out")
    taught.settle()
    warning = "«Cats also holds «a.txt and 1 more», which the export leaves alone»"
    assert warning in dialog.notes.text()
