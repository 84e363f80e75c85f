"""The layout of the C++ sources, as docs/architecture.md describes it."""

import re
from collections import Counter
from pathlib import Path, PurePath

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]
MAX_FILES_IN_A_FOLDER = 30

SOURCES = {
    path.relative_to(CHECKOUT): path.read_text()
    for folder in ("ptx", "harness", "operators", "library", "tests")
    for path in (CHECKOUT / folder).rglob("*")
    if path.suffix in (".cpp", ".hpp", ".cu", ".cuh")
}


def layers():
    """From the bottom up. The harness's are in the order in which it is built."""
    found = ["ptx"]
    build = (CHECKOUT / "harness/CMakeLists.txt").read_text()
    for name in re.findall(r"^(?:opsweep_layer\((\w+)|add_subdirectory)", build, re.MULTILINE):
        found += [f"harness/{name}"] if name else ["operators/common", "operators"]
    return [*found, "library", "tests"]


LAYERS = layers()


def level(path):
    return next(i for i, layer in enumerate(LAYERS) if path.is_relative_to(layer))


def may_include(source, header):
    if LAYERS[level(source)] == LAYERS[level(header)] == "operators":
        return source.parts[1] == header.parts[1]
    return level(header) <= level(source)


@pytest.mark.parametrize(
    ("source", "header", "is_allowed"),
    [
        ("harness/memory/a.cpp", "harness/cuda/b.hpp", True),
        ("harness/cuda/a.cpp", "harness/memory/b.hpp", False),
        ("ptx/a.cuh", "harness/core/b.hpp", False),
        ("harness/measure/a.cpp", "operators/common/b.hpp", False),
        ("harness/sweep/a.cpp", "operators/registry.hpp", True),
        ("operators/join/cpu/a.cpp", "operators/join/b.hpp", True),
        ("operators/join/a.cpp", "operators/common/partitioner/b.hpp", True),
        ("operators/join/a.cpp", "operators/scan/b.hpp", False),
        ("operators/common/a.cpp", "operators/scan/b.hpp", False),
    ],
)
def test_the_rule_for_includes(source, header, is_allowed):
    assert may_include(PurePath(source), PurePath(header)) == is_allowed


def test_includes_run_one_way():
    includes = [
        (source, Path(header))
        for source, text in SOURCES.items()
        if not source.stem.endswith("_test") and not source.is_relative_to("tests")
        for header in re.findall(r'^#include "(.+)"', text, re.MULTILINE)
        if not header.startswith("opsweep/")  # The public headers, by the path that users give.
    ]
    assert len(includes) > len(SOURCES)
    assert [pair for pair in includes if pair[1] not in SOURCES or not may_include(*pair)] == []


def test_no_folder_is_crowded():
    (folder, files), *_ = Counter(path.parent for path in SOURCES).most_common()
    assert files <= MAX_FILES_IN_A_FOLDER, folder


def test_every_namespace_alias_is_used():
    """clang-tidy looks for this only in main files, and a unity build includes ours."""
    unused = [
        (source, alias)
        for source, text in SOURCES.items()
        for alias in re.findall(r"^ *namespace (\w+) =", text, re.MULTILINE)
        if not re.search(rf"\b{alias}::", text)
    ]
    assert unused == []
