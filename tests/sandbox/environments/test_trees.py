"""The choice of versions, from packages that are only described."""

from types import SimpleNamespace

import pytest
from packaging.specifiers import SpecifierSet

from skillhub.sandbox.environments import Bounds, node_tree, python_tree
from skillhub.sandbox.environments.specs import RefusedError, Spec, node_allows
from skillhub.sandbox.environments.tarballs import Tarball
from skillhub.sandbox.environments.target import Target
from skillhub.sandbox.environments.wheels import Wheel

MARKERS = {"python_version": "3.99", "sys_platform": "linux", "platform_machine": "aarch64"}
TARGET = Target("/python", "cp399", 17, True, MARKERS)


def source(best, **bounds):
    store = SimpleNamespace(bounds=Bounds(**bounds), assemble=lambda _, found, links=(): found)
    return SimpleNamespace(store=store, target=TARGET, best=best)


def python(index, *wanted, **bounds):
    """`index` has each "name version" with what it requires, the newest first."""

    def best(spec):
        for key, requires in index.items():
            name, version = key.split()
            if name == spec.name and version in SpecifierSet(spec.range):
                return Wheel(key, name, version, 10, tuple(requires))
        raise RefusedError("no wheel")

    failed, specs = {}, {name: Spec(name, allowed) for name, allowed in wanted}
    found = python_tree.install(specs, source(best, **bounds), failed)
    return sorted(key for _, key in found or ()), failed


def node(registry, *wanted, **bounds):
    def one(spec):
        for key, fields in registry.items():
            name, version = key.split()
            if name == spec.name and node_allows(spec.range, version):
                empty = {field: {} for field in Tarball.__struct_fields__[4:]}
                return Tarball(key, name, version, 10, **empty | fields)
        return RefusedError("not there")

    failed, specs = {}, {name: Spec(name, "*") for name in wanted}
    tarballs = source(lambda level: {spec: one(spec) for spec in level}, **bounds)
    return dict(node_tree.install(specs, tarballs, failed) or ()), failed


def test_wheels_fit_the_sandbox_and_no_newer_system():
    assert TARGET.platforms[:2] == ["manylinux_2_17_aarch64", "manylinux2014_aarch64"]
    assert Target("", "", 0, True, MARKERS).platforms[0] == "musllinux_1_2_aarch64"


def test_markers_are_read_for_the_sandbox_and_extras_are_followed():
    index = {
        "a 1": ["b[Fast_Mode]; python_version == '3.99'", "gone; python_version < '3.99'"],
        "b 1": ["c; extra == 'fast-mode'", "gone @ https://own.example ; extra == 'docs'"],
        "c 1": ["a"],
    }
    assert python(index, ("a", "")) == (["a 1", "b 1", "c 1"], {})


def test_an_older_version_is_taken_if_the_newest_does_not_fit():
    index = {"app 3": ["lib>=2"], "app 2": ["gone"], "app 1": ["lib"], "lib 2": [], "lib 1": []}
    assert python(index, ("app", ""), ("lib", "==1")) == (["app 1", "lib 1"], {})


def test_each_python_failure_has_its_reason_and_loses_no_other():
    index = {"a 1": ["gone"], "b 1": ["lib>=2"], "c 1": ["?"], "lib 2": [], "lib 1": [], "z 1": []}
    wanted = [("lib", "==1"), *((name, "") for name in ("a", "b", "c", "gone", "z"))]
    assert python(index, *wanted) == (
        ["lib 1", "z 1"],
        {
            "a": "it needs gone: no wheel",
            "b": "it needs lib: no version of it fits the other packages",
            "c": "its list of dependencies cannot be read",
            "gone": "no wheel",
        },
    )


@pytest.mark.parametrize("bounds", [{"size": 25}, {"packages": 2}])
def test_an_environment_is_bounded(bounds):
    found, failed = python({"a 1": [], "b 1": ["c"], "c 1": []}, ("a", ""), ("b", ""), **bounds)
    assert found == ["a 1"] and "the environment would" in failed["b"]
    registry = {"a 1.0.0": {}, "b 1.0.0": {"needs": {"c": "1"}}, "c 1.0.0": {}}
    found, failed = node(registry, "a", "b", **bounds)
    assert list(found) == ["a"] and "the environment would" in failed["b"]


def test_versions_that_disagree_are_nested():
    registry = {
        "a 1.0.0": {"needs": {"lib": "^1", "b": "*", "old": "npm:lib@^1"}},
        "b 1.0.0": {"needs": {"lib": ">=1", "a": "1"}, "peers": {"old": "*", "lib": "1"}},
        "lib 2.0.0": {},
        "lib 1.0.0": {},
    }
    assert node(registry, "lib", "a")[0] == {
        "a": "a 1.0.0",
        "b": "b 1.0.0",
        "lib": "lib 2.0.0",
        "a/node_modules/lib": "lib 1.0.0",
        "old": "lib 1.0.0",
    }


def test_only_the_binary_of_the_sandbox_is_taken():
    names = "x-linux-arm64 x-linux-x64 x-linux-arm64-musl x-darwin-arm64 watcher gone".split()
    registry = {f"{name} 1.0.0": {} for name in names[:-2]}
    registry["watcher 1.0.0"] = {"platform": {"os": ["darwin"]}}
    registry["x 1.0.0"] = {"optional": dict.fromkeys(names, "1") | {"far": "own/far"}}
    assert node(registry, "x") == ({"x": "x 1.0.0", "x-linux-arm64": "x-linux-arm64 1.0.0"}, {})


@pytest.mark.parametrize(
    "needs", [{"c": "github:own/c"}, {"c": "file:../c"}, {"c": "npm:own/c"}, {"../c": "npm:z@1"}]
)
def test_a_dependency_from_elsewhere_fails_all_that_need_it(needs):
    registry = {"a 1.0.0": {"needs": {"b": "1"}}, "b 1.0.0": {"needs": needs}, "z 1.0.0": {}}
    found, failed = node(registry, "a", "z")
    assert list(found) == ["z"] and failed["a"].startswith("it needs b: it needs ")
