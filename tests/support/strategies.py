"""Texts for property tests."""

from hypothesis import strategies as st

from tests.support.making import document

_AWKWARD = (
    *"*_`\\[]()<>&#!~|-+=.:;'\"’“%$ \t\n\r\xa0\u200b\u0301\u2028…—",
    *(
        "\n\n",
        "\r\n",
        "    ",
        "**",
        "1.",
        "2)",
        "&amp;",
        "&#10;",
        "<b>",
        "]]>",
        "${7*7}",
        "```",
        "---",
    ),
    *("go", "Don't", "50%", "é", "千", "👩‍🚀", "http://a.b/_c_"),
)


def texts(characters):
    pieces = st.one_of(st.sampled_from(_AWKWARD), st.sampled_from(_AWKWARD), characters)
    return st.lists(pieces, max_size=30).map("".join)


any_text = texts(st.characters(exclude_categories=())) | st.text()
text_without_controls = texts(st.characters(exclude_categories=("Cc", "Cs", "Cn")))


def documents(text):
    """With any selection at all, punctuation included."""
    return st.builds(document, text, st.sets(st.integers(0, 20)) | st.just(range(1000)))
