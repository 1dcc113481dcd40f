import subprocess

import pytest

from emphasis_core.errors import EmphasisError
from training.data.documents import DocumentSource, paragraphs, read_documents, read_page

TAIL = "before the whole team leaves for the day"


def bold_of(markdown):
    return [[text[slice(*span)] for span in spans] for text, spans in read_page(markdown)]


@pytest.mark.parametrize(
    ("markdown", "bold"),
    [
        (f"Please  **write it\ndown** {TAIL}.", ["write it down"]),
        (f"- **Never** leave [the door](door.md) __open__ {TAIL}.", ["Never", "open"]),
        (f'A **cell**{{: data-type="term"}} divides {TAIL}.', ["cell"]),
        ("我们每天都应该先做**最重要**的事情然后再休息。", ["最重要"]),
    ],
)
def test_bold_inside_a_sentence_is_kept(markdown, bold):
    assert bold_of(markdown) == [bold]


@pytest.mark.parametrize(
    "markdown",
    [
        f"**Note:** write it down {TAIL}.",
        f"**Notes** - write them down {TAIL}.",
        f"Do it {TAIL}. **Write it down.** Then go.",
        f"**Step 5** Write it down {TAIL}.",
        f"Click on **Save** {TAIL}.",
        f"Run **`make`** {TAIL}.",
        f"Read [**the guide**](guide.md) {TAIL}.",
        f"Ask **everyone** at {{{{ site.name }}}} {TAIL}.",
        f"Do it **now and {TAIL}** please.",
        f"Bring **a**, **b**, **c** and **d** {TAIL}.",
        f"Do **un**pack {TAIL}.",
        f"# Write it **down** {TAIL}",
        "Far **too** short.",
    ],
)
def test_other_bold_gives_no_paragraph_at_all(markdown):
    assert bold_of(markdown) == []


@pytest.fixture
def source(tmp_path, monkeypatch):
    """A repository on disk, which git takes for one on GitHub."""
    origin = tmp_path / "owner" / "name.git"
    origin.mkdir(parents=True)
    page = [f"Do task {n} {stars}now{stars} {TAIL}." for n, stars in enumerate(["**", ""] * 12)]
    page += [f"Use **Name** {n} times {TAIL}." for n in range(50)]
    (origin / "page.md").write_text("\n\n".join(page * 2))
    (origin / "plain.md").write_text("\n\n".join(f"Rest {n} times {TAIL}." for n in range(99)))
    (origin / "other.txt").write_text("Not asked for.")
    (tmp_path / "config").write_text(
        f'[url "{tmp_path.as_uri()}/"]\ninsteadOf = https://github.com/\n'
        "[uploadpack]\nallowFilter = true\nallowAnySHA1InWant = true\n"
        "[user]\nname = A\nemail = a@example.org\n"
    )
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    monkeypatch.setenv("EMPHASIS_HOME", str(tmp_path / "home"))
    for command in ("init", "add .", "commit -m Pages", "rev-parse HEAD"):
        commit = subprocess.check_output(["git", *command.split()], cwd=origin, text=True).strip()
    return DocumentSource(
        repository="owner/name", commit=commit, licence="MIT", files=["*.md"], author="A", most=8
    )


def test_only_the_named_files_are_fetched_and_only_once(source, tmp_path):
    other = source.model_copy(update={"files": ("*.txt",)})
    assert sorted(path.name for path in source.checkout().glob("[!.]*")) == ["page.md", "plain.md"]
    assert [path.name for path in other.checkout().glob("[!.]*")] == ["other.txt"]
    (tmp_path / "owner").rename(tmp_path / "gone")
    assert (source.checkout() / "page.md").is_file()


def test_a_failed_fetch_is_explained_and_leaves_nothing(source):
    with pytest.raises(EmphasisError, match=r"Cannot fetch owner/name at 1111111: .* try again"):
        source.model_copy(update={"commit": "1" * 40}).checkout()
    assert not any(source.folder.parent.iterdir())


def test_the_sample_is_capped_and_fixed_with_plain_paragraphs_from_pages_with_bold(source):
    sample = paragraphs(source)
    assert [len(spans) for _, spans in sample] == [1] * 8 + [0] * 2
    assert len({text for text, _ in sample if text.startswith("Do task")}) == 10
    assert sample == paragraphs(source)


def test_every_listed_source_has_a_folder_of_its_own():
    sources = read_documents()
    assert len({source.folder for source in sources}) == len(sources) > 0
