"""Every public function and method documents its parameters, and its example runs.

An example starts in an empty folder with `ic` imported. One that mentions `db` is also given an
empty database under that name.
"""

import doctest
import inspect
import re
import subprocess
import sys

import pytest

import isoclique as ic


def _public_functions():
    named = {name: getattr(ic, name) for name in ic.__all__}
    named |= {f"theory.{name}": getattr(ic.theory, name) for name in ic.theory.__all__}
    for name, value in named.items():
        if inspect.isfunction(value):
            yield name, value
        elif inspect.isclass(value) and not issubclass(value, Exception):
            for method, member in vars(value).items():
                function = getattr(member, "__func__", member)
                if inspect.isfunction(function) and not method.startswith("_"):
                    yield f"{name}.{method}", function


FUNCTIONS = dict(_public_functions())


def _needs_database(function):
    return bool(re.search(r"(>>>|\.\.\.) .*\b(db|connect|LocalServer)\b", function.__doc__ or ""))


def _marks(function):
    needs_spark = "on_spark(" in (function.__doc__ or "")
    return [pytest.mark.neo4j] * _needs_database(function) + [pytest.mark.spark] * needs_spark


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_parameter_is_documented(name):
    text = inspect.getdoc(FUNCTIONS[name]) or ""
    listed = re.findall(r"^ {4}([\w*, ]+):", text.partition("Args:\n")[2], re.MULTILINE)
    documented = set(re.findall(r"\w+", " ".join(listed)))
    assert text
    assert documented == set(inspect.signature(FUNCTIONS[name]).parameters) - {"self", "cls"}


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=_marks(function)) for name, function in FUNCTIONS.items()],
)
def test_the_example_runs(name, request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"ic": ic}
    if _needs_database(FUNCTIONS[name]):
        names["db"] = request.getfixturevalue("db")
    if request.node.get_closest_marker("spark"):
        request.getfixturevalue("spark")
    text = inspect.getdoc(FUNCTIONS[name]) or ""
    example = doctest.DocTestParser().get_doctest(text, names, name, None, None)
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS)
    failed, attempted = runner.run(example)
    assert attempted, "there is no example"
    assert not failed


@pytest.mark.slow
def test_signatures_need_no_optional_library():
    script = (
        "import inspect, sys\n"
        "sys.modules.update(dict.fromkeys(['pyspark', 'py4j', 'py2neo', 'igraph', 'networkx']))\n"
        "import isoclique as ic\n"
        "names = [getattr(ic, name) for name in ic.__all__]\n"
        "print(len([inspect.signature(one) for one in names if inspect.isfunction(one)]))"
    )
    assert int(subprocess.check_output([sys.executable, "-c", script])) > 30
