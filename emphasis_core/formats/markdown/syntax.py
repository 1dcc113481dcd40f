"""Find what looks like syntax, in whichever dialect, so that it can be left alone.

A site's generator reads its templates before any Markdown, and across paragraphs. So those are
found in the source. The rest is found in what the parser takes for plain text.
"""

import re
from collections.abc import Iterator

import regex

from emphasis_core.formats.paragraph import merged
from emphasis_core.text.words import Span


def _between(opening: str, closing: str) -> str:
    """It gives up at the next opening, so that many unclosed ones still take linear time."""
    return rf"{opening}(?:(?!{opening}|{closing}).)*+{closing}"


# A stray brace or angle bracket must not pair with another that is paragraphs away.
_NO_EMPTY_LINE = r"(?!\n[ \t\r]*\n)"
_NESTED_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_BRACES = rf"\{{(?:{_NO_EMPTY_LINE}[^{{}}]|{_NESTED_BRACES})*+\}}"
# In a tag, an empty line may stand before what looks like a prop, a comment or the tag's end.
_BEFORE_A_PROP = r"\s++(?=[\w:-]++(?:\s?=|[ \r]*$|\s*/?>)|\{|/[>/*]|>[ \r]*$)"
_ATTRIBUTES = (
    rf'\s(?:{_NO_EMPTY_LINE}[^<>{{}}"]|{_BEFORE_A_PROP}|"[^"]{{0,2000}}+"|{_NESTED_BRACES})*+'
)
_LINE_START = r"(?<=^[ \t>]{0,80})"
_IN_SOURCE = {
    "code": rf"(?<![`\\])(?P<ticks>`++)(?:{_NO_EMPTY_LINE}[^`])++(?P=ticks)",
    "tag": "|".join(
        (
            _between(r"\{\{", r"\}\}"),  # Hugo, Liquid and Jinja
            _between(r"\{%", r"%\}"),
            rf"</?[A-Za-z][\w.:-]*+(?:{_ATTRIBUTES})?/?>",  # JSX and HTML
        )
    ),
    "other": "|".join(
        (
            rf"(?:(?<!\w)\w++)?(?<!\\){_BRACES}",  # Attributes with their word, and expressions
            r"!?\[\[[^\[\]\n]*+\]\]",  # Wiki links
            _between("%%", "%%"),  # Obsidian's comments
            _between(r"\{/\*", r"\*/\}"),  # MDX's
            _between(r"\\begin\{", r"\\end\{[^{}]*\}"),
            _between(r"\\\(", r"\\\)"),
            _between(r"\\\[(?=\s)", r"\\\]"),
            _between(r":::+ ?\{(?:code|math|mermaid|raw)", ":::"),  # MyST's code
            # A line that opens or closes a container or a callout, with any options under it
            rf"{_LINE_START}(?::::|///|\[!\w)[^\r\n]*"
            r"(?:\r?\n[ \t]++:?[\w-]++:(?:[ \t][^\r\n]*)?)*+",
            rf"{_LINE_START}(?:!!!|\?\?\?|\+\+\+|-+8<-+|\*\[[^\]\n]*\]:|[\w-]++::\s)[^\r\n]*",
            # MDX's imports and exports, which run to an empty line
            r"^(?:import\s+(?:[{*'\"]|\w+\s*(?:,\s*[{*]|from\s+['\"]))"
            r"|export\s+(?:[{*]|(?:const|let|var|default|function|async|class)\b))"
            r"(?:(?!\n[ \t\r]*\n(?![ \t})\]])).)*+",
        )
    ),
}
_SOURCE = regex.compile(
    "|".join(f"(?P<{name}>{pattern})" for name, pattern in _IN_SOURCE.items()),
    regex.DOTALL | regex.MULTILINE,
)
_TAG_NAME = re.compile(r"(?P<kind>\{\{[<%]|\{%|<)-?\s*(?P<closes>/\s*|end)?(?P<name>[\w./-]+)")
# What these enclose is not Markdown. Nor is what any Hugo shortcode in angle brackets encloses.
_VERBATIM = re.compile(
    r"raw|verbatim|comment|capture|katex|math|mermaid|pre|script|style|.*(?:code|highlight).*", re.I
)
# In JavaScript and JSON, a brace in a string or a comment does not count.
_IN_EXPRESSION = re.compile(
    r"""(?P<opens>\{) | (?P<closes>\}) | \\. | `(?:\\.|[^`\\])*+` | /\*(?:(?!/\*|\*/).)*+\*/
      | (?<!\w)(?P<quote>["'])(?:\\.|(?!(?P=quote))[^\\\n])*+(?P=quote)""",
    re.DOTALL | re.VERBOSE,
)

_CHUNK = r"[^\s\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\u3000-\u303f\uff00-\uffef\0]"
_SIGN = r"[_=\\^|<>{}`*]|[#@]\w|~\D|::|:[\w+-]+:|://|\+\+\w|www\.|(?<!\S)(?:--|[:/.])[A-Za-z]"
_SIGNED_WORD = regex.compile(rf"(?<!{_CHUNK})(?={_CHUNK}*?(?:{_SIGN})){_CHUNK}++")
# A footnote's mark, a task's box, or a link that did not resolve.
_BRACKETED = re.compile(r"!?\[[^\[\]]*+\](?:\[[^\[\]]*+\]|\([^()]*+\))?")


def syntax_in_source(source: str, is_mdx: bool) -> tuple[list[Span], list[Span]]:
    """The syntax itself, and what pairs of tags enclose. Blocks of code must be blanked out."""
    syntax, enclosed, opened = list(_expressions(source, is_mdx)), [], dict[tuple[str, str], int]()
    for found in _SOURCE.finditer(source):
        if not found["code"]:
            syntax.append(Span(*found.span()))
        if found["tag"] and (tag := _TAG_NAME.match(found[0])):
            key = (tag["kind"], tag["name"])
            if not tag["closes"]:
                opened[key] = found.end()
            elif key in opened and (tag["kind"] == "{{<" or _VERBATIM.fullmatch(tag["name"])):
                enclosed.append(Span(opened.pop(key), found.start()))
    return merged(syntax), merged(enclosed)


def _expressions(source: str, is_mdx: bool) -> Iterator[Span]:
    """Braces that may hold empty lines: any in MDX, and else those that start with a string."""
    brace = r"\{" if is_mdx else r'\{(?=\s*["`])'
    in_prose = re.compile(rf"{_IN_SOURCE['code']}|\\.|(?P<opens>{brace})")
    opened, at = list[int](), 0
    while found := (_IN_EXPRESSION if opened else in_prose).search(source, at):
        at = found.end()
        if found.lastgroup == "opens":
            opened.append(found.start())
        elif found.lastgroup == "closes":
            yield Span(opened.pop(), at)


def syntax_in_text(text: str) -> Iterator[Span]:
    """Whatever is in square brackets, and any word with a sign that prose does not use.

    NUL stands for a character that is known not to be syntax.
    """
    yield from (Span(*found.span()) for found in _BRACKETED.finditer(text))
    rest = _BRACKETED.sub(lambda found: "\0" * len(found[0]), text)
    yield from (Span(*found.span()) for found in _SIGNED_WORD.finditer(rest))
