"""The manual's examples and the example programs run, and the manual's links lead somewhere."""

import json
import re
import runpy
import shlex

import pytest

from tools.toolchain import ROOT

PAGES = {page.name: page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize(
    "name",  # the tutorial runs in a folder of its own, and has its own test
    [n for n, page in PAGES.items() if blocks(page, "(?:python|console)") and n != "tutorial.md"],
)
def test_a_pages_examples(name, run, monkeypatch):
    monkeypatch.chdir(ROOT)
    for command in "".join(blocks(PAGES[name], "console")).splitlines():
        code, out, err = run(*shlex.split(command.removeprefix("$ expmech ")))
        assert (code, err) == (0, ""), command
        assert out.strip()
    exec("\n".join(blocks(PAGES[name], "python")), {})


def test_the_oracles_example(oracle):
    sample, draw = map(json.loads, blocks(PAGES["oracle.md"], "json"))
    assert oracle.ask(**sample) == {"index": 1}
    assert oracle.ask(**draw) == {"answer": [0]}  # but for a chance of 1 in 10 million


def test_links():
    for page in PAGES.values():
        for target, anchor in re.findall(
            r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
        ):
            file = page.parent / target if target else page
            assert file.exists(), (page.name, target)
            if anchor:
                headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.MULTILINE)
                assert anchor in [
                    re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings
                ]


@pytest.mark.parametrize(
    ("program", "pattern"),
    [
        ("survey.py", r"percentile of age: [67]\d\nSeen as more conservative: dole_leaning"),
        ("one_budget.py", r"diagnosis: flu\nMedian age: \d+\n.*A rerun spends it again"),
        ("auction.py", r"Price: 9\.99"),
        ("synthetic_table.py", r"within it: True"),
        ("opendp_budget.py", r"epsilon = 1\.0\nWinners: 1 1\nOpenDP refused"),
        (
            "mwem/mwem.py",
            r"before: 55% of the rows\nLargest error after: 1?\d% of the rows\nLikeliest age: 40s",
        ),
    ],
)
def test_an_example_program(program, pattern, capsys):
    runpy.run_path(str(ROOT / "examples" / program), run_name="__main__")
    assert re.search(pattern, capsys.readouterr().out)
