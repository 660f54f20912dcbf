"""The tutorial works when it is followed in order, and prints what the page quotes."""

import csv
import re
import shlex
import shutil
from pathlib import Path

from tools.toolchain import ROOT


def test_the_tutorial(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shown = Path(shutil.copy(ROOT / "examples/data/visits.csv", ".")).read_text("utf-8-sig")
    page = (ROOT / "docs/tutorial.md").read_text("utf-8")
    for language, block in re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL):
        if language == "toml":
            Path("plan.toml").write_text(block)
        elif language == "sh":
            code, shown, err = run(*shlex.split(block.removeprefix("expmech")))
            assert (code, err) == (0, ""), block
        elif language == "python":
            exec(block, {})
            exec(block, {})  # the page says that it can be run again
        else:
            assert set(block.splitlines()) <= set(shown.splitlines())
    with open("table.csv", encoding="utf-8-sig") as file:
        written = list(csv.reader(file))
    quoted = [line.strip("|").split("|") for line in page.partition("## 8.")[2].splitlines()]
    header, _, *rows = [[cell.strip() for cell in row] for row in quoted if len(row) == 3]
    assert written[0] == header
    assert [row[0] for row in written[1:]] == [row[0] for row in rows]
    assert "ε = 3" in Path("plan.statement.md").read_text("utf-8")
    assert "left: epsilon 0\n" in run("ledger", "visits.ledger")[1]
