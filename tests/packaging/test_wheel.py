import ast
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
NEEDS = [
    Requirement(line) for line in PROJECT["dependencies"] + PROJECT["optional-dependencies"]["surf"]
]


def test_the_wheel_holds_every_module_and_resource_and_nothing_else(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
    sources = {
        inside + path.relative_to(ROOT).as_posix()
        for folder, inside in (("photosorter", ""), ("resources", "photosorter/"))
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and path.suffix != ".pyc" and not path.name.startswith(".")
    }
    assert "photosorter/resources/gallery.html" in sources
    assert {name for name in names if ".dist-info/" not in name} == sources
    assert any(name.endswith("licenses/LICENSE") for name in names)


def test_the_dependencies_are_exactly_what_the_source_imports():
    modules = set()
    for path in (ROOT / "photosorter").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                modules |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                modules.add(node.module)
    outside = {name.split(".")[0] for name in modules} - sys.stdlib_module_names - {"photosorter"}
    providers = packages_distributions()
    imported = {canonicalize_name(providers.get(name, [name])[0]) for name in outside}
    imported.add("socksio")  # by the hub's HTTP library, which leaves installing it to us
    assert imported == {canonicalize_name(need.name) for need in NEEDS}


def test_every_dependency_has_a_lower_bound_and_a_listed_licence():
    licences = (ROOT / "docs" / "licences.md").read_text("utf-8").lower()
    assert [need.name for need in NEEDS if ">=" not in str(need.specifier)] == []
    assert [need.name for need in NEEDS if need.name.lower() not in licences] == []
