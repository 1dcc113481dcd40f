"""What `emphasis batch` says that it did."""

import pytest

from emphasis_app.cli.main import main
from tests.support.office import SENTENCES, make_deck, make_word_file, plain

CUE = "1\n00:00:01,000 --> 00:00:02,000\n"


@pytest.fixture
def summary(capsys, tmp_path):
    def last_line(name, *options):
        output = ["--output", str(tmp_path / f"out-{name}")]
        assert main(["batch", str(tmp_path / name), *output, *options]) == 0
        return capsys.readouterr().err.splitlines()[-1]

    return last_line


@pytest.mark.parametrize(
    ("name", "make", "where"),
    [("a.pptx", make_deck, "on 1 of 1 slide"), ("a.docx", make_word_file, "in 2 of 3 paragraphs")],
)
def test_phrases_are_counted_by_slide_or_paragraph(summary, tmp_path, name, make, where):
    make(tmp_path / name, plain(SENTENCES))
    options = [
        "--keep-bold",
        "--always",
        "Revenue grew",
        "--always",
        "office",
        "--always",
        "Friday",
    ]
    assert summary(name, *options) == f"Made 3 phrases bold, {where}."
    again = summary(f"out-{name}", *options)
    assert again.startswith("Made 0 phrases bold")
    assert again.endswith(" 3 phrases were bold already.")


@pytest.mark.parametrize(
    ("name", "content", "where"),
    [
        ("a.md", "# Go far\n\nGo far\n\nRest\n", "1 of 2 paragraphs"),
        ("a.txt", "Go far\nRest\n", "1 of 2 lines"),
        ("a.csv", "text\nGo far\n", "1 of 1 cell"),
        ("a.srt", f"{CUE}Go far.\n", "1 of 1 sentence"),
    ],
)
def test_other_files_are_counted_in_their_own_units(summary, tmp_path, name, content, where):
    (tmp_path / name).write_text(content)
    assert summary(name, "--keep-bold", "--always", "far") == f"Made 1 phrase bold, in {where}."
