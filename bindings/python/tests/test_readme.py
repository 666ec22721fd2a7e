"""The README's examples run, one after another, and print what their comments say."""

import re

from support import ROOT


def test_examples_print_what_they_say(capsys, monkeypatch):
    text = (ROOT / "bindings/python/README.md").read_text("utf-8")
    program = "".join(re.findall(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL))
    monkeypatch.chdir(ROOT)
    exec(program, {})
    expected = re.findall(r"^print\(.*\)  # (.*)$", program, re.MULTILINE)
    assert capsys.readouterr().out.splitlines() == expected


def test_the_example_of_the_top_readme_runs(capsys):
    text = (ROOT / "README.md").read_text("utf-8")
    program = re.search(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL)[1]
    exec(program, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*\)  # (.*)", program)
