"""Link the glossary to each definition, and the chapters back to the glossary.

A bold word is compared by its stem, so that "nest" defines "Nesting".
"""

import posixpath
import re
from collections.abc import Iterator
from functools import cache

import snowballstemmer
from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.typing import ExtensionMetadata

GLOSSARY = "book/glossary"
WORD = re.compile(r"[^\W_]+")
PLACES = nodes.strong, nodes.title, nodes.paragraph  # where a term may be defined
Stems = tuple[str, ...]


def setup(app: Sphinx) -> ExtensionMetadata:
    app.connect("doctree-read", anchor_bold_words)
    app.connect("env-updated", rewrite_every_page)
    app.connect("doctree-resolved", link)
    return {"parallel_read_safe": True}


@cache
def stem(word: str, language: str) -> str:
    stemmer = snowballstemmer.stemmer({"en": "english", "fr": "french"}[language])
    return stemmer.stemWord(word)


def stems(text: str, language: str) -> Stems:
    return tuple(stem(word, language) for word in WORD.findall(text.lower()))


@cache
def places(app: Sphinx, page: str) -> list[tuple[nodes.Element, Stems]]:
    """Where a page may define a term, but for its own title."""
    _, *found = app.env.get_doctree(page).findall(lambda x: isinstance(x, PLACES))
    return [(node, stems(node.astext(), app.config.language)) for node in found]


@cache
def anchors(app: Sphinx) -> dict[str, str]:
    """Each term's anchor in the glossary."""
    terms = entries(app.env.get_doctree(GLOSSARY))
    return {term.astext(): term["ids"][0] for term, _ in terms}


def holds(whole: Stems, part: Stems) -> bool:
    return f" {' '.join(part)} " in f" {' '.join(whole)} "


def anchor_bold_words(app: Sphinx, tree: nodes.document) -> None:
    """A chapter sets a term in bold where it defines it."""
    for bold in tree.findall(nodes.strong):
        anchor = nodes.make_id(f"defined {bold.astext()}")
        if type(bold) is nodes.strong and anchor not in tree.ids:
            bold["ids"].append(anchor)
            tree.ids[anchor] = bold


def rewrite_every_page(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Any page may link to any term, and the glossary to any page."""
    return sorted(env.found_docs)


def link(app: Sphinx, tree: nodes.document, page: str) -> None:
    if app.builder.format != "html" or GLOSSARY not in app.env.found_docs:
        return
    if page == GLOSSARY:
        for term, entry in entries(tree):
            link_to_definition(app, term, entry)
    elif app.env.toc_secnumbers.get(page):  # a chapter
        link_to_glossary(app, tree, page)


def entries(tree: nodes.document) -> Iterator[tuple[nodes.term, nodes.Element]]:
    for term in tree.findall(nodes.term):
        if isinstance(term.parent.parent.parent, addnodes.glossary):
            yield term, term.parent


def link_to_definition(app: Sphinx, term: nodes.term, entry: nodes.Element) -> None:
    """Lead a link to a chapter on to the term in bold, or to its first section."""
    wanted = stems(term.astext(), app.config.language)

    def likeness(node: nodes.Element, found: Stems) -> float:
        if isinstance(node, nodes.paragraph):
            return 0.1 * holds(found, wanted) + 0.01 * len({*found} & {*wanted})
        near = holds(wanted, found) or holds(found, wanted)
        bold = isinstance(node, nodes.strong)
        return near * (1 + bold + (found == wanted))

    for reference in entry.findall(nodes.reference):
        if not (file := reference.get("refuri", "")).endswith(".html"):
            continue
        page = posixpath.join(posixpath.dirname(GLOSSARY), file.removesuffix(".html"))
        best, words = max(places(app, page), key=lambda place: likeness(*place))
        if likeness(best, words):
            reference["refuri"] += "#" + (best["ids"] or _section(best)["ids"])[0]


def _section(node: nodes.Element) -> nodes.Element:
    while not (isinstance(node, nodes.section) and isinstance(node[0], nodes.title)):
        node = node.parent
    return node


def link_to_glossary(app: Sphinx, tree: nodes.document, page: str) -> None:
    """Link a term in bold, and the first use of a term of several words.

    One word, such as "map" or "weight", is too often meant in another sense.
    """
    address = app.builder.get_relative_uri(page, GLOSSARY)
    waiting = {term: f"{address}#{anchor}" for term, anchor in anchors(app).items()}

    def linked(words: str, term: str) -> nodes.reference:
        uri = waiting.pop(term)
        return nodes.reference("", words, refuri=uri, internal=True, classes=["term"])

    by_stems = {stems(term, app.config.language): term for term in waiting}
    for bold in list(tree.findall(nodes.strong)):
        term = by_stems.get(stems(bold.astext(), app.config.language), "")
        if term in waiting and isinstance(bold.parent, nodes.paragraph):
            bold[:] = [linked(bold.astext(), term)]
    prose = tree.astext().lower()
    for term in sorted(waiting, key=len, reverse=True):
        if len(WORD.findall(term)) < 2 or term.lower() not in prose:
            continue
        use = re.compile(rf"(?<![\w-]){re.escape(term)}s?(?![\w-])", re.IGNORECASE)
        for text in tree.findall(nodes.Text):
            if type(text.parent) is nodes.paragraph and (x := use.search(text)):
                before, after = map(nodes.Text, (text[: x.start()], text[x.end() :]))
                i = [child is text for child in text.parent].index(True)
                text.parent[i : i + 1] = [before, linked(x[0], term), after]
                break
