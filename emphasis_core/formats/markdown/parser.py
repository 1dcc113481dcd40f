"""One parser for the dialects of GitHub, Obsidian, MkDocs, Hugo, Jekyll and MDX."""

import re
from functools import cache

from markdown_it import MarkdownIt
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

MAX_NESTING = 100
"""A list takes two of these levels. The parser drops what lies deeper, in silence."""

_KEY = r"[\w-]+(?:\ [\w-]+){0,2}:\s"
# The plug-in knows only YAML on the first line, and takes a page that starts with a rule for it.
_FRONT_MATTER = re.compile(
    rf"""\A (?: \s*\n | <!--(?s:.*?)--> )*+
      (?: (?P<fence>---|\+\+\+|;;;) \w*\ *\n (?= \ *\S | \s*(?:\#.*\n)*[\w-]+\ ?[:=] )
          (?s:.*?) ^(?:(?P=fence)|\.\.\.)\ *$
        # With no fence: MultiMarkdown's and Pelican's keys, Pandoc's title block, and Org's.
        | (?= (?:(?i:title|authors?|date|description|summary|tags)|[a-z][\w-]*):\s
            | {_KEY}.*\n(?:{_KEY}|\ {{4}}) | %\ | \#\+\w+: )
          (?: \ *\S.*\n? )+ )
    # Pandoc and slide decks have more YAML further down.
    | (?<=\n)\ *\n ---\ *\n (?=[a-z])
      (?: (?:[a-z][\w-]*:|[ \#]|-\ |$) .*\n )++ (?:---|\.\.\.)\ *$""",
    re.MULTILINE | re.VERBOSE,
)
_CONTENT_TAB = re.compile(r'^([ \t>]*)===[+!]{0,2} +"', re.MULTILINE)


@cache
def parser(is_mdx: bool = False) -> MarkdownIt:
    """In MDX, neither an indent nor a tag ends the Markdown."""
    markdown = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING})
    markdown.enable(["table", "strikethrough"]).use(admon_plugin).use(deflist_plugin)
    markdown.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
    markdown.use(footnote_plugin, inline=False, move_to_end=False)
    # An escape stays a token of its own, and a footnote's mark stays text, so both can be placed.
    markdown.disable(["text_join", "footnote_ref"])
    return markdown.disable(["code", "html_block"]) if is_mdx else markdown


def for_parsing(source: str) -> str:
    """Of the same length, with no front matter, and with MkDocs' tabs spelt as admonitions."""
    characters = list(source)
    plain = source.replace("\r\n", " \n").replace("\r", "\n").replace("\t", " ")
    for found in _FRONT_MATTER.finditer(plain):
        characters[found.start() : found.end()] = blanked(source[found.start() : found.end()])
    return _CONTENT_TAB.sub(lambda t: f"{t[1]}!!! ".ljust(len(t[0]), "x"), "".join(characters))


def blanked(text: str) -> str:
    return re.sub(r"[^\r\n]", " ", text)
