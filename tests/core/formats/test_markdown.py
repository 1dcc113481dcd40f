import re

import html5lib
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from emphasis_core import EmphasisError, emphasize_file
from emphasis_core.formats.markdown.parser import parser
from tests.support.files import letters, write_selection
from tests.support.making import CASES

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
SOURCE = """---
title: Revenue grew fast
---

# Record results

Revenue grew *very fast*, says [the report](report.html "report") and
`the code` with ![a chart](chart.png) <kbd>Press enter</kbd> <https://example.com/a>.

> 1. Costs fell &amp; sales rose

| Region | Result |
|---|---|
| North | North grew |

```python
print("Revenue grew")
```

<div>Revenue grew</div>

See [the notes] for **this bold**.

[the notes]: https://example.com/notes
"""
MARKED = """---
title: Revenue grew fast
---

# Record results

**Revenue grew** ***very fast***, **says** [**the report**](report.html "report") **and**
`the code` **with** ![a chart](chart.png) <kbd>Press enter</kbd> <https://example.com/a>.

> 1. **Costs fell &amp; sales rose**

| Region | Result |
|---|---|
| **North** | **North grew** |

```python
print("Revenue grew")
```

<div>Revenue grew</div>

See [the notes] for **this bold**.

[the notes]: https://example.com/notes
"""
INLINES = [
    "go",
    "far",
    "go far",
    "*go*",
    "`go`",
    "[go](go)",
    "![go](go)",
    "<i>go</i>",
    r"\*",
    "&amp;",
    "é",
]
BLOCKS = st.builds(
    lambda start, parts: start + " ".join(parts),
    st.sampled_from(["", "", "- ", "> ", "1. ", "# ", "    ", "go\n"]),
    st.lists(st.sampled_from(INLINES), min_size=1, max_size=6),
)


def test_only_prose_gets_stars_and_line_ends_are_kept(tmp_path):
    source, once, twice = (tmp_path / f"{name}.md" for name in "abc")
    source.write_bytes(SOURCE.replace("\n", "\r\n").encode())
    emphasize_file(source, once, model="fast", density=1)
    assert once.read_bytes() == MARKED.replace("\n", "\r\n").encode()
    emphasize_file(once, twice, model="fast", density=1)
    assert twice.read_bytes() == once.read_bytes()


def test_a_links_label_is_left_if_bold_would_break_it(tmp_path):
    (tmp_path / "in.md").write_text("See [notes]\n\n[notes]: https://example.com\n")
    notices = emphasize_file(tmp_path / "in.md", tmp_path / "out.md", model="fast", density=1)
    assert (tmp_path / "out.md").read_text().startswith("**See** [notes]\n")
    assert "Markdown cannot change the bold" in notices[-1]


@given(st.lists(BLOCKS, max_size=5), st.sets(st.integers(0, 25)))
def test_exactly_the_selection_turns_bold(fast, tmp_path_factory, blocks, picks):
    source, folder = "\n\n".join(["Start", *blocks]), tmp_path_factory.mktemp("md")
    (folder / "in.md").write_text(source, "utf-8")
    documents = write_selection(fast, folder / "in.md", folder / "out.md", picks)
    marked = (folder / "out.md").read_text("utf-8")
    page = PARSER.render(marked)
    assert marked.replace("**", "") == source
    assert re.sub("</?strong>", "", page) == PARSER.render(source)
    tree = html5lib.parseFragment(page, namespaceHTMLElements=False)
    bold = "".join(text for strong in tree.iter("strong") for text in strong.itertext())
    assert "".join(bold.split()) == letters(documents)


def rewritten(tmp_path, source, name="in.md", **options):
    """The output and the notices. Only stars may be added, and a second run must add none."""
    files = [tmp_path / f"{stem}{name}" for stem in ("", "once-", "twice-")]
    files[0].write_text(source, "utf-8")
    notices = emphasize_file(files[0], files[1], **options)
    emphasize_file(files[1], files[2], **options)
    marked = files[1].read_text("utf-8")
    assert marked.replace("**", "") == source.replace("**", "")
    assert files[2].read_text("utf-8") == marked
    return marked, notices


@pytest.mark.parametrize("density", [None, 0.8, 1])
@pytest.mark.parametrize(
    ("case", "syntax"),
    [
        ("wikilink", r"!?\[\[.*?\]\]"),
        ("math", r"\$\$.*\$\$"),
        ("liquid", r"\{%.*%\}"),
        ("shortcode-lines", r"\{\{.*\}\}"),
        ("container", r":::[^\n]*"),
        ("callout", r"> \[![^\n]*"),
        ("attributes", r"\{.*?\}"),
        ("emoji-code", r" :\w+:\n"),
        ("mdx-import", r"import[^\n]*"),
    ],
)
def test_a_sites_syntax_is_unchanged(tmp_path, case, syntax, density):
    source = (CASES / f"documents/md-{case}.md").read_text() + "\n# End\n\nGo far.\n"
    marked, _ = rewritten(tmp_path, source, density=density)
    assert re.findall(syntax, marked, re.DOTALL) == re.findall(syntax, source, re.DOTALL) != []


@pytest.mark.parametrize(
    ("case", "word", "sentence"),
    [
        ("admonition-body", "damaged", "and damaged books must be replaced."),
        ("after-tag", "green", "Type <name> and then press the green button"),
        ("table-bar", "cable", "on | off only when the cable is completely dry"),
        ("deep-list", "tap", "Level 10 needs urgent attention"),
    ],
)
def test_prose_is_reached_and_a_conversion_keeps_it(tmp_path, case, word, sentence):
    source = CASES / f"documents/md-{case}.md"
    assert f" **{word}** " in rewritten(tmp_path, source.read_text(), top=0, always=word)[0]
    emphasize_file(source, tmp_path / "out.csv")
    assert sentence in (tmp_path / "out.csv").read_text("utf-8")


@pytest.mark.parametrize(
    "marked",
    [
        "**Go** #plans/2026 @ann ^block-1 snake_case www.a.org/b --dry-run ++ctrl+c++ **far**",
        "**Go** %%a private\n\nnote%% **far**",
        "**Go** $a + b$ **for $5 or $10**",
        "**Go**[^note] [see][elsewhere] [docs]({{ site.url }}/a b)\n\n[^note]: **Far**",
        '=== "First tab"\n\n    **Go far**\n\n??? tip "A title"\n\n    **Stay**',
        "**Go** { **or** <x **stay**\n\n**Far**\n\n> **Near** }\n\n{/* a\n\nnote */}",
        "- [x] **Go**\n\nTerm\n:   **Far**",
        "{% highlight text %}\nsome code\n\nmore code\n{% endhighlight %}\n\n**Go**",
        "{{< code >}}\nsome code\n{{< /code >}}\n\n{{% note %}}\n**Go far**\n{{% /note %}}",
        "::: my.module\n    options:\n      show: some source\n\n**Go**",
        '**Go** <Tabs\n  items={[{a: "one two"}]}\n  wide /> **far**',
        "export const a = {\n  b: some words,\n\n  c: more words\n}\n\n**import duties rose**",
        "**Go** [a `code` link](a) *[far]*\n\n*[HTML]: Hyper Text",
        "---\n\ntitle: Go far\n\nkind: some page\n---\n**Go**",
        '<!-- Licence -->\n\n+++\ntitle = "Go far"\n\nkind = "some page"\n+++\n**Go**',
        ';;;\n"title": "Go far",\n\n"kind": "some page"\n;;;\n\n**Go**',
        "---js\n// some code\n\nmore code\n---\n**Go**",
        '{\n"title": "a } b",\n\n"kind": {"a": "some page"}}\n\n**Go**',
        "Base Header Level: two\nKeywords: some\n    more words\n\n**Go**",
        "Title: Go far\n\n**Go**",
        "% Go far\n% Some author\n\n**Go**",
        "**Warning**: **go far**\n\n**Note**: **stay**",
        "**Go**\n\n---\nlayout: some page\ntags:\n- one two\n\nnote: go far\n---\n\n**Far**",
        "---\n\n**Go far**\n\n---\n\n**Stay**",
        "{% codeblock lang:sh %}\nsome code\n\nmore code\n{% endcodeblock %}\n\n**Go**",
        "{{% code file=a %}}\nsome code\n\nmore code\n{{% /code %}}\n\n**Go**",
        ":::{code-block} sh\nsome code\n\nmore code\n:::\n\n**Go**",
        "<Demo>{`\nsome code\n\nmore } code\n`}</Demo>\n\n**Go**",
    ],
)
def test_what_looks_like_syntax_is_left_alone(tmp_path, marked):
    assert rewritten(tmp_path, marked.replace("**", ""), density=1)[0] == marked


def test_mdx_has_prose_inside_its_tags(tmp_path):
    marked = '<Tab label="One two">\n    **Go far**\n</Tab>\n'
    assert rewritten(tmp_path, marked.replace("**", ""), "in.mdx", density=1)[0] == marked


@pytest.mark.parametrize("name", ["in.md", "in.mdx"])
def test_a_tag_may_have_empty_lines_between_its_props(tmp_path, name):
    marked = '<Card\n  title="Many happy days"\n\n  wide\n\n  icon="a big star"\n\n/>\n\n**Go**\n'
    assert rewritten(tmp_path, marked.replace("**", ""), name, density=1)[0] == marked


def test_skipped_prose_is_counted(tmp_path):
    prose = "We walk to the coast every Sunday."
    source = f"Go\n\n<p>{prose}</p>\n\n{{{{< a >}}}}\n{prose}\n{{{{< /a >}}}}\n\n<!-- {prose} -->\n"
    (notice,) = rewritten(tmp_path, source)[1]
    assert notice.startswith("Line 3 and 1 more: 2 passages of prose are left alone")


def test_nesting_beyond_the_parsers_reach_is_refused(tmp_path):
    with pytest.raises(EmphasisError, match="line 3: lists or quotes are nested too deeply"):
        rewritten(tmp_path, "Go\n\n" + "> " * 120 + "far")


def test_bold_that_is_clicked_off_goes(fast, tmp_path):
    (tmp_path / "in.md").write_text("__Go very far__ and **stay `here`** or **not**")
    write_selection(fast, tmp_path / "in.md", tmp_path / "out.md", {0, 2, 4, 6})
    assert (tmp_path / "out.md").read_text() == "**Go** very **far** and **stay `here`** **or** not"


def test_prose_between_blank_lines_in_html_is_emphasised(tmp_path):
    source = "<details>\n<summary>Not far</summary>\n\nGo far today.\n\n</details>\n"
    (tmp_path / "in.md").write_text(source)
    emphasize_file(tmp_path / "in.md", tmp_path / "out.md", top=0, always="far")
    assert (tmp_path / "out.md").read_text() == source.replace("Go far", "Go **far**")


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "name", ["meta.md", "json-front-matter.md", "late-front-matter.md", "expression.mdx"]
)
def test_only_the_prose_after_metadata_or_code_changes(tmp_path, name, line_end):
    source = (CASES / f"documents/md-{name}").read_text().replace("\n", line_end)
    marked = re.sub("Fresh bread every morning", r"**\g<0>**", source).replace("\r", "")
    (tmp_path / name).write_bytes(source.encode())
    emphasize_file(tmp_path / name, tmp_path / f"out-{name}", density=1)
    assert (tmp_path / f"out-{name}").read_text() == marked


def test_an_mdx_expression_may_hold_empty_lines_and_braces_in_strings(tmp_path):
    marked = "**Go** `{` **far**\n\n{items.map(a => {\n  let b = '}'\n\n  return some thing\n})}"
    marked += "\n\n**Don't stay**\n"
    assert rewritten(tmp_path, marked.replace("**", ""), "in.mdx", density=1)[0] == marked


@pytest.mark.parametrize(
    "content",
    [(CASES / "documents/md-highlight.md").read_bytes(), b"", "# Café\r\n".encode("utf-16")],
    ids=["highlighted code", "empty", "a heading"],
)
def test_a_page_with_no_prose_comes_back_unchanged(tmp_path, content):
    (tmp_path / "in.md").write_bytes(content)
    for options in ({"density": 0.8}, {"keep_bold": True}):
        notices = emphasize_file(tmp_path / "in.md", tmp_path / "out.md", **options)
        assert (tmp_path / "out.md").read_bytes() == content
        assert notices[-1] == "in.md holds no prose, so nothing is emphasised."


def test_many_reference_links_are_rendered_only_a_few_times(tmp_path, monkeypatch):
    source, render, lengths = CASES / "documents/md-links.md", parser(False).renderInline, []

    def counting(text, references):
        lengths.append(len(text))
        return render(text, references)

    monkeypatch.setattr(parser(False), "renderInline", counting)
    emphasize_file(source, tmp_path / "out.md", model="fast", density=1)
    marked = (tmp_path / "out.md").read_text()
    assert marked.replace("**", "") == source.read_text()
    assert marked.count("[never drink] **the** [**tap water**](u)") == 300
    assert 0 < sum(lengths) < 20 * len(marked)
