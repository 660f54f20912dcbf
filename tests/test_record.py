"""`lean/checked.json` is about today's sources, and what the project says agrees with it."""

import hashlib
import re
from pkgutil import resolve_name
from xml.etree import ElementTree

import yaml

import expmech
from tools import graph, pages, proofs, record
from tools.toolchain import ROOT

RECORD = record.read()
LEAN_NAME = r"\b(?:ExpMech|Oracle|PrivateRelease|PrivLearn)(?:\.(?!lean\b)\w+)+"
#: Released theorems that now say more, each with what it gained.
STRENGTHENED = {
    "answer_law": "it asks only for a bound on the number of draws",
    "auction_revenue": "it is about the job that runs, with any thresholds",
    "Guarantees.run_le": "answers of any type",
    "Guarantees.table": "answers of any type",
    "grouped_guarantee": "answers of any type",
    "ledger_isApproxPrivate": "it asks nothing of a job's rho",
    "ledger_isPrivate": "it asks nothing of a job's rho",
    "ledger_isZCDP": "it asks nothing of a job's epsilon",
    "quantile_interval_guarantee": "answers of any type",
}


def declared():
    """The full name of each module, namespace, definition, field and constructor of ours."""
    names = set()
    keywords = "namespace|section|mutual|end|def|abbrev|structure|inductive|class"
    modifiers = r"(?:@\[.*?\] |public |protected |noncomputable |partial )*"
    pattern = rf"^{modifiers}({keywords})\b ?([\w.?']*)((?:.*\n(?= ))*.*)"
    for path in RECORD["sources"]:
        names.add(re.sub(r"^lean/(oracle/)?|\.lean$", "", path).replace("/", "."))
        scopes, text = [], re.sub(r"(?s)/-.*?-/", "", (ROOT / path).read_text("utf-8"))
        for keyword, name, body in re.findall(pattern, text, re.MULTILINE):
            if keyword == "end":
                scopes.pop()
                continue
            names.add(full := ".".join(filter(None, [*scopes, name])))
            if keyword in ("structure", "inductive", "class"):
                names |= {f"{full}.{part}" for part in re.findall(r"\n  (?:\| )?(\w+)", body)}
            elif keyword in ("namespace", "section", "mutual"):
                scopes.append(name if keyword == "namespace" else "")
    return names


def fingerprint(statement):
    """A short hash of a statement, whatever its line breaks and the names of its universes."""
    # Mathlib prints a density in one of two ways, depending on which of its files are imported.
    statement = re.sub(r"\(∂P/∂Q\)|∂P/∂Q", "P.rnDeriv Q", statement)
    order = list(dict.fromkeys(re.findall(r"\bu_\d+", statement)))
    plain = re.sub(r"\bu_\d+", lambda found: f"u_{order.index(found[0])}", statement)
    return hashlib.sha256(" ".join(plain.split()).encode()).hexdigest()[:8]


def test_the_lean_sources_are_those_that_were_checked():
    assert proofs.source_hashes() == RECORD["sources"], "run make proofs"


def test_only_the_standard_axioms():
    axioms = {axiom for theorem in RECORD["theorems"].values() for axiom in theorem["axioms"]}
    assert axioms == {"propext", "Classical.choice", "Quot.sound"}
    assert "PrivateRelease.NetMechanism.theorem_3_2" in RECORD["theorems"]


def test_promised_theorems_keep_their_statements():
    """Each release has a file of those that it was the first to promise."""
    text = "".join(file.read_text("utf-8") for file in ROOT.glob("tests/data/theorems-*.txt"))
    released = {name: digest for digest, name in map(str.split, text.splitlines())}
    assert len(released) == 184 + 92
    today = {name: fingerprint(found["statement"]) for name, found in RECORD["theorems"].items()}
    assert released.keys() - today.keys() == set()
    changed = {name for name in released if released[name] != today[name]}
    assert changed == {f"ExpMech.{name}" for name in STRENGTHENED}


def test_import_expmech_gives_the_library_and_no_witness():
    reached, todo = set(), ["ExpMech"]
    while todo:
        text = (ROOT / record.source(todo.pop())).read_text("utf-8")
        todo += (new := set(re.findall(r"(?m)^public import (ExpMech\S+)", text)) - reached)
        reached |= new
    files = (ROOT / "lean").glob("ExpMech/**/*.lean")
    modules = {".".join(file.relative_to(ROOT / "lean").with_suffix("").parts) for file in files}
    witnesses = ("ExpMech.Statements", "ExpMech.Instances")
    assert reached == {module for module in modules if not module.startswith(witnesses)}


def test_the_record_holds_the_definitions():
    private = RECORD["definitions"]["ExpMech.IsPrivate"]
    assert private["text"].startswith("def IsPrivate")
    assert private["text"] in (ROOT / record.source(private["module"])).read_text("utf-8")
    assert {"ExpMech.RenyiLE", "Oracle.Problem.sample"} < RECORD["definitions"].keys()


def test_the_generated_pages_are_current():
    for path, text in pages.render().items():
        assert (pages.DOCS / path).read_text("utf-8") == text, "run python -m tools.pages"


def test_the_graph_leaves_out_only_what_follows():
    uses = {"a": [], "b": ["a"], "c": ["b"], "d": ["a", "c", "e"], "e": []}
    headlines = {
        name: {"topic": "Q & A" if name == "e" else "Main", "uses": used}
        for name, used in uses.items()
    }
    assert graph.nearest({"headlines": headlines}) == uses | {"d": ["c", "e"]}
    picture = ElementTree.fromstring(graph.render({"headlines": headlines})["img/graph/main.svg"])
    assert [label.text for label in picture.findall("{*}text")] == [*"abc", "e  (Q & A)", "d"]


def test_every_lean_name_in_prose_exists():
    known = RECORD["theorems"].keys() | RECORD["definitions"].keys() | declared()
    index_page = pages.DOCS / "theorems.md"
    patterns = ("*.md", "docs/*.md", "pyref/**/*.py", "pyref/**/*.html", "examples/*.py")
    texts = [f.read_text("utf-8") for p in patterns for f in ROOT.glob(p) if f != index_page]
    for path in RECORD["sources"]:
        texts += (
            re.findall(r"`[^`\n]+`", (ROOT / path).read_text("utf-8"))
            if path.startswith("lean/")
            else []
        )
    named = {name for text in texts for name in re.findall(LEAN_NAME, text)}
    assert len(named) > 50
    assert named - known == set()


def test_the_referees_page_quotes_the_source():
    page = (ROOT / "docs/referees.md").read_text("utf-8")
    (statement,) = re.findall(r"```lean\n(.*?)\n```", page, re.DOTALL)
    assert statement in (ROOT / "lean/ExpMech/Paper/Theorem32.lean").read_text("utf-8")


def test_the_citations_agree():
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text("utf-8"))
    bibtex = dict(
        re.findall(
            r"^  (\w+) = \{+(.*?)\}+,?$", (ROOT / "README.md").read_text("utf-8"), re.MULTILINE
        )
    )
    assert bibtex == {
        "author": citation["authors"][0]["name"],
        "title": citation["title"],
        "version": expmech.__version__,
        "year": str(citation["date-released"].year),
        "license": citation["license"],
    }
    assert citation["version"] == expmech.__version__
    assert f"## {expmech.__version__} " in (ROOT / "CHANGELOG.md").read_text("utf-8")


def test_the_index_names_python_as_users_import_it():
    lines = re.findall(r"^- Python: .*", pages.render()["theorems.md"], re.MULTILINE)
    names = set(re.findall(r"`(.*?)`", "".join(lines)))
    assert {"expmech.mode", "expmech.PrivateTable", "expmech.symbolic.tail"} <= names
    for name in names:
        assert callable(resolve_name(name))
