import docx
import numpy as np
import openpyxl
import pytest

from emphasis_core import EmphasisError, Emphasizer
from tests.support.making import recipe
from tests.support.styles import number_lines, random_lines
from training.data.example import Example
from training.data.sources import read_data
from training.evaluation.corpora import average_precisions
from training.evaluation.report import read_report
from training.pipeline import train
from training.runs.run import Run

LINES = ["You **and** I", "Go **far**, now", "Nothing here"]


def trained_on(lines, tiny, folder):
    (folder / "lines.txt").write_text("\n".join(lines))
    settings = {"epochs": 6, "min_steps": 120, "head": {"output": "sigmoid"}}
    plan = recipe(tiny("bert"), folds=3, defaults=settings)
    return train(Run.open(folder / "run", plan, read_data(folder / "lines.txt"), lambda _: None))


def test_random_marks_score_well_by_match_and_are_seen_through(tiny, tmp_path):
    model = trained_on(random_lines(), tiny, tmp_path)
    report = read_report(model)
    ours, shipped, chance = report.verdict.contestants
    assert (shipped.name, min(ours.match, chance.match) > 70) == ("fast", True)
    assert str(report.verdict).startswith("Nothing was learnt")
    assert str(report.verdict) in (model / "README.md").read_text("utf-8")
    assert report.trials[0].score == pytest.approx(ours.average_precision.value, abs=10)


def test_a_house_style_gets_its_numbers_and_nothing_else(tiny, tmp_path):
    folder = trained_on(number_lines(), tiny, tmp_path)
    assert "learnt something" in str(read_report(folder).verdict)
    assert read_report(folder).verdict.in_short == "Better than fast"
    model = Emphasizer.load(folder)
    assert [w.text for w in model("We do not ship 30 days late").selection] == ["30"]
    assert model("Thank you for shopping with us").selection == []


def test_average_precision_tells_orders_apart_where_match_cannot():
    example = Example(("",) * 5, ("a", "b", "c", "d", "!"), ("B", "O", "O", "O", "O"))
    orders = ([4, 3, 2, 1, 9], [3, 4, 2, 1, 0], [1, 2, 3, 4, 0])
    assert [average_precisions([example], [np.array(o)]).mean for o in orders] == [100, 50, 25]


def test_any_format_with_bold_gives_the_same_examples(tmp_path):
    (tmp_path / "a.txt").write_text("\n".join(LINES))
    (tmp_path / "a.md").write_text("# Title\n\n" + "\n\n".join(LINES))
    (tmp_path / "a.csv").write_text("id,text\n" + "".join(f'1,"{line}"\n' for line in LINES))
    (tmp_path / "a.jsonl").write_text("".join(f'{{"text": "{line}"}}\n' for line in LINES))
    book, file = openpyxl.Workbook(), docx.Document()
    for line in ["caption", *LINES]:
        book.active.append([line])
    for line in LINES:
        paragraph = file.add_paragraph()
        for number, part in enumerate(line.split("**")):
            paragraph.add_run(part).bold = number == 1
    book.save(tmp_path / "a.xlsx")
    file.save(tmp_path / "a.docx")
    for path in tmp_path.iterdir():
        assert [(e.tokens, "".join(e.labels)) for e in read_data(path).train] == [
            (("You", "and", "I"), "OBO"),
            (("Go", "far", ",", "now"), "OBOO"),
            (("Nothing", "here"), "OO"),
        ], path.name


@pytest.mark.parametrize(
    ("name", "message"),
    [("a.json", "a.json is not JSON"), ("a.rtf", "a.rtf is not"), ("a.txt", "is RTF")],
)
def test_other_formats_are_refused_by_name(tmp_path, name, message):
    (tmp_path / name).write_text(r"{\rtf1 Go **far**}")
    with pytest.raises(EmphasisError, match=message):
        read_data(tmp_path / name)
