"""Settings of the manual's site, which Sphinx builds from the root of the repository.

The pages are plain Markdown, and their links are relative paths, so a git host shows them too.
"""

import html
import os
import re
from pathlib import Path

from pygments.lexers import find_lexer_class_for_filename

ROOT = Path(__file__).resolve().parent.parent
#: The pages of docs/, in the order of the sidebar. A page that is not listed fails the build.
CONTENTS = {
    "Releasing data": "tutorial jobs quantiles counts sums data releases groups "
    "release-file ledger sampler",
    "Your own scores": "selection audit vectors",
    "The proofs": "trust referees theorems graph net library",
    "Reference": "api performance comparison oracle contributing ../CHANGELOG",
}

project = html_title = "expmech"
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
root_doc = "README"
include_patterns = ["README.md", "CHANGELOG.md", "docs/*.md"]
myst_heading_anchors = 4
myst_enable_extensions = ["attrs_inline"]
highlight_language = "text"
suppress_warnings = ["misc.highlighting_failure"]  # an excerpt need not be a whole program
autodoc_default_options = {"members": True, "inherited-members": "BaseException, tuple"}
autoclass_content = "both"
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True
autodoc_typehints = "none"
napoleon_use_ivar = True
toc_object_entries_show_parents = "hide"
html_theme = "furo"
html_theme_options = {"light_css_variables": {"code-font-size": "74%"}}  # 100 columns fit
html_copy_source = html_show_copyright = False

#: The files and folders, other than pages, that some link leads to.
_linked = set()


def _page_of(path):
    return f"source/{path.relative_to(ROOT).as_posix()}"


def _prepare(app, name, source):
    """Add the sidebar, and lead each link to a source file to a page that shows the file."""

    def relink(link):
        path = (ROOT / name).parent.joinpath(link["path"]).resolve()
        is_page = path.suffix == ".md" and app.env.path2doc(path) in app.env.found_docs
        if not path.exists() or is_page or path.suffix in (".png", ".svg"):
            return link[0]  # Sphinx checks these
        _linked.add(path)
        return f"]({app.builder.get_relative_uri(name, _page_of(path))}){{.external}}"

    source[0] = re.sub(r"\]\((?P<path>[\w./-]+)(#L\d+)?\)", relink, source[0])
    for caption, pages in CONTENTS.items() if name == root_doc else ():
        entries = "\n".join(os.path.normpath(f"docs/{page}") for page in pages.split())
        source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n{entries}\n```\n"


def _source_pages(app):
    """A page for each linked file, and for each linked folder with what it holds."""
    pending, done = sorted(_linked), set()
    for path in pending:
        if path in done:
            continue
        done.add(path)
        if path.is_dir():
            inside = sorted(p for p in path.iterdir() if not p.name.startswith((".", "__pycache")))
            pending += inside
            links = (f'<li><a href="{path.name}/{p.name}.html">{p.name}</a></li>' for p in inside)
            body = f"<ul>{''.join(links)}</ul>"
        else:
            lexer = find_lexer_class_for_filename(path.name)
            language = "lean4" if path.suffix == ".lean" else lexer.aliases[0] if lexer else "text"
            text = path.read_text("utf-8", errors="replace")
            body = app.builder.highlighter.highlight_block(text, language, force=True)
        title = html.escape(path.relative_to(ROOT).as_posix())
        yield _page_of(path), {"title": title, "body": f"<h1>{title}</h1>{body}"}, "page.html"


def _plain_docstring(app, kind, name, thing, options, lines):
    """Docstrings are plain text with `code`, so nothing else in them may be read as markup."""

    def escape(found):
        return f"\\ ``{found[1]}``\\ " if found[1] else "\\" + found[0]

    lines[:] = re.sub(r"`([^`]+)`|[|*]", escape, "\n".join(lines)).split("\n")


def _front_door(app, error):
    page = '<!doctype html><meta http-equiv="refresh" content="0; url=README.html">\n'
    Path(app.outdir, "index.html").write_text(page)


def setup(app):
    app.connect("source-read", _prepare)
    app.connect("html-collect-pages", _source_pages)
    app.connect("autodoc-process-docstring", _plain_docstring, priority=100)
    app.connect("build-finished", _front_door)
