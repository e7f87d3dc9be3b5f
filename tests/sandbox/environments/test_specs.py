import pytest

from skillhub.sandbox.environments import build_environment
from skillhub.sandbox.environments.specs import RefusedError, node_spec, python_spec
from skillhub.sandbox.model import Environment

NOT_NAMES = [
    *("", "-e", "--index-url=https://own.example", "https://own.example/a.whl", "./a", "../a"),
    *("/a", "a/b", "git+https://own.example/a", "a @ https://own.example", "a b", "a\n", "a;b"),
    *("a[extra]", "a==1", "a@1", "file:a", "~/a", ".", "\u0430xios", "a" * 300, "@a/../b", "@a/.."),
]
NOT_VERSIONS = [
    *("https://own.example/a.tgz", "git+ssh://own.example/a", "github:own/a", "own/a", "file:a"),
    *("../a", ".", "~/a", "npm:other@1", "workspace:*", "1 --registry=x", "--pre", "1\n", "===a"),
    *("1; os_name=='posix'", "@ https://own.example", "1.0.0+a.tgz", "1.0.0+a.tar.gz", "1" * 300),
]


@pytest.mark.parametrize("read", [python_spec, node_spec])
@pytest.mark.parametrize(
    ("name", "version"), [(name, "") for name in NOT_NAMES] + [("a", v) for v in NOT_VERSIONS]
)
def test_only_a_name_and_a_version_get_through(read, name, version):
    with pytest.raises(RefusedError):
        read(name, version)


@pytest.mark.parametrize(
    ("read", "given", "spec"),
    [
        (python_spec, ("Ruamel.YAML", "0.18.6"), ("ruamel-yaml", "==0.18.6")),
        (python_spec, ("a.whl", ">=1, <2"), ("a-whl", "<2,>=1")),
        (node_spec, ("@scope/a.js", "^1.2 || >=3 <4"), ("@scope/a.js", "^1.2 || >=3 <4")),
        (node_spec, ("JSONStream", ""), ("JSONStream", "*")),
        (node_spec, ("a", "next"), ("a", "next")),
    ],
)
def test_what_is_plain_is_kept(read, given, spec):
    assert read(*given) == spec


def test_with_nothing_valid_nothing_is_started(tmp_path):
    built = build_environment([("./a", "")], [("b.tgz", "")], None, tmp_path)
    assert built.environment == Environment() and set(built.failed) == {"./a", "b.tgz"}
    assert list(tmp_path.iterdir()) == []
