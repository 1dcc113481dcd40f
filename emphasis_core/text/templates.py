"""Template tags and addresses. A mail merge or a link fails once a mark is put inside one."""

import regex

from emphasis_core.text.words import EMAIL, URL

_TAG = r"""(?:
    \{\{[^{}]*\}\}+ | \{%[^{}]*%\} | \$\{[^{}]*\} | \{[\w.\#/:-]+\}
  | <%(?:(?!<%|%>).)*+%> | <<[^<>]+>> | \[\[[^\[\]]+\]\] | \*\|[\w:]+\|\*
  | %%[^%\s][^%\n]*%% | (?<!\d)%[A-Za-z_][\w.:-]*+% )"""
_TAG_IN_AN_ADDRESS = rf"""(?:https?://|www\.) [^\s<>"]{{0,200}}? {_TAG} (?:{_TAG}|[!\#-;=?-~])*+"""

TEMPLATE_TAG = regex.compile(f"{_TAG_IN_AN_ADDRESS} | {_TAG}", regex.VERBOSE)
TAG_OR_ADDRESS = regex.compile(
    rf"{TEMPLATE_TAG.pattern} | (?<![\w.+-]) (?: {URL} | {EMAIL} | [@\#]\w+ )", regex.VERBOSE
)
