import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from lxml import etree

from emphasis_core import EmphasisError, emphasize_file
from tests.support.making import CASES

DOCUMENTS = CASES / "documents"
REVISION = 'w:id="1" w:author="Ann"'


def r(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def p(*runs, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{''.join(runs)}</w:p>"


def control(kind, content):
    return f"<w:sdt><w:sdtPr>{kind}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def field(instruction, result):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>{instruction}</w:instrText></w:r>{separate}{r(result)}{end}"


def table(*rows, style="TableGrid", cell=""):
    cells = ("".join(f"<w:tc><w:tcPr>{cell}</w:tcPr>{p(r(t))}</w:tc>" for t in row) for row in rows)
    body = "".join(f"<w:tr>{row}</w:tr>" for row in cells)
    return f'<w:tbl><w:tblPr><w:tblStyle w:val="{style}"/></w:tblPr>{body}</w:tbl>'


def body_of(path):
    return docx.Document(path).element.body


def bold_texts(body):
    return [run.text for run in body.xpath(".//w:r[w:rPr/w:b]")]


@pytest.fixture
def run(tmp_path):
    def emphasise(*blocks, tracking=False, **options):
        file = docx.Document()
        file.element.body[:0] = parse_xml(f"<w:body {nsdecls('w')}>{''.join(blocks)}</w:body>")[:]
        if tracking:
            file.settings.element.append(parse_xml(f"<w:trackRevisions {nsdecls('w')}/>"))
        source, once, again = (tmp_path / f"{name}.docx" for name in ("in", "once", "again"))
        file.save(source)
        emphasise.notices = " ".join(emphasize_file(source, once, **options))
        emphasize_file(once, again, **options)
        assert again.read_bytes() == once.read_bytes()
        return body_of(once)

    return emphasise


@pytest.mark.parametrize("density", [None, 0.8, 1])
@pytest.mark.parametrize(
    ("case", "texts"),
    [
        ("hidden", ["URGENT: confidential deadline for managers only!"]),
        ("code", ["rsync --archive holiday/ backup/"]),
        ("placeholder", ["{{ customer_name }}", "{{ delivery_date }}"]),
    ],
)
def test_hidden_text_code_and_tags_stay_plain_in_one_run(tmp_path, case, texts, density):
    emphasize_file(DOCUMENTS / f"docx-{case}.docx", tmp_path / "out.docx", density=density)
    plain = [run.text for run in body_of(tmp_path / "out.docx").xpath(".//w:r[not(w:rPr/w:b)]")]
    assert all(any(text in run for run in plain) for text in texts)


def test_complex_script_bold_is_the_authors_but_only_on_such_script(run, tmp_path):
    emphasize_file(DOCUMENTS / "docx-cs-bold.docx", tmp_path / "out.docx", density=0.8)
    assert (tmp_path / "out.docx").read_bytes() == (DOCUMENTS / "docx-cs-bold.docx").read_bytes()
    assert bold_texts(run(p(r("Go far", "<w:bCs/>")), density=1)) == ["Go far"]


def test_a_paragraph_of_very_many_runs_is_read(tmp_path):
    with pytest.raises(EmphasisError, match=r"paragraph 1.*20,000"):
        emphasize_file(DOCUMENTS / "docx-many-runs.docx", tmp_path / "out.docx")


@pytest.mark.parametrize(
    "fixed",
    [
        control("<w:text/>", r("Ann Lee")),
        control("<w:showingPlcHdr/>", r("Click here")),
        control('<w:dataBinding w:xpath="/a"/>', r("Acme Ltd")),
        control('<w:lock w:val="contentLocked"/>', r("Fixed words")),
        f"<w:moveFrom {REVISION}>{r('Moved away')}</w:moveFrom>",
        f"<w:del {REVISION}><w:r><w:delText>Struck out</w:delText></w:r></w:del>",
        field("MERGEFIELD name", "«first name»"),
        f'<w:fldSimple w:instr="DATE">{r("3 May")}</w:fldSimple>',
        r("ls photos", '<w:rFonts w:ascii="Courier New"/>'),
    ],
)
def test_controls_fields_and_removed_text_are_left_alone(run, fixed):
    body = run(p(r("Go "), fixed, r(" far")), density=1)
    assert " ".join(bold_texts(body)).split() == ["Go", "far"]


def test_rich_controls_and_insertions_are_emphasised_where_they_are(run):
    body = run(
        control("", p(r("Go far"))),
        p(f"<w:ins {REVISION}>{r('So far now')}</w:ins>"),
        p(r("See "), field('HYPERLINK "a"', "how far it is")),
        top=0,
        always="far",
    )
    assert bold_texts(body) == ["far", "far", "how far it is"]
    assert [len(body.xpath(f".//w:{name}//w:r")) for name in ("sdt", "ins")] == [2, 3]


def test_an_earlier_revision_stays_last_and_its_copies_get_ids_of_their_own(run):
    earlier = f"<w:i/><w:rPrChange {REVISION}><w:rPr/></w:rPrChange>"
    body = run(p(r("Go far now", earlier)), top=0, always="far", track_changes=True)
    assert len(set(body.xpath(".//w:rPrChange[@w:author='Ann']/@w:id"))) == 3
    (properties,) = body.xpath(".//w:rPr[w:b]")
    assert [etree.QName(each).localname for each in properties] == ["b", "bCs", "i", "rPrChange"]
    assert "had a tracked change of formatting already" in run.notices


@pytest.mark.parametrize("way", [{"track_changes": True}, {"tracking": True}])
def test_each_tracked_emphasis_is_a_revision_that_holds_the_old_look(run, way):
    mark = '<w:bookmarkStart w:id="1" w:name="a"/>'
    look = '<w:i/><w:color w:val="111111"/><w:sz w:val="24"/>'
    body = run(p(mark, r("Go far, very far", look)), top=0, always="far", colour="#c2410c", **way)
    revisions = body.xpath(".//w:rPr[w:b][w:color/@w:val='C2410C']/w:rPrChange")
    assert [each.get(qn("w:author")) for each in revisions] == ["Emphasis Studio"] * 2
    assert len(set(body.xpath(".//@w:id"))) == 3
    old = [(each.tag, dict(each.attrib)) for each in body.xpath(".//w:r/w:rPr")[0]]
    assert all([(e.tag, dict(e.attrib)) for e in each[0]] == old for each in revisions)


@pytest.mark.parametrize(("colour", "digits"), [("navy", "000080"), ("#a03", "AA0033")])
def test_a_colour_may_be_named_or_short(run, colour, digits):
    body = run(p(r("Go far")), top=0, always="far", colour=colour)
    assert body.xpath(".//w:color/@w:val") == [digits]


def test_only_a_word_file_tracks_changes(refusal, tmp_path):
    arguments = ["--track-changes", "--output", tmp_path / "out.csv"]
    assert "Only a Word file" in refusal("batch", DOCUMENTS / "docx-code.docx", *arguments)


def test_only_running_text_is_emphasised_and_the_rest_is_counted(run):
    page = p(r("Strictly confidential")) + p('<w:r><w:br w:type="page"/></w:r>')
    body = run(
        *(p(r(word)) + page for word in ("One", "Two", "Three")),
        p(r("Terms apply", '<w:sz w:val="16"/>')),
        p(r("Figure 1"), properties='<w:pStyle w:val="Caption"/>'),
        table(["Region", "Result"], ["North", "Grew"]),
        table(["Name", "Note"], ["Ann", "Late"], style="LightShading"),
        density=1,
    )
    assert bold_texts(body) == ["One", "Two", "Three", "North", "Grew", "Late"]
    counts = ("3 repeated", "1 of small print", "4 in table headers", "2 in a bold style")
    assert all(count in run.notices for count in counts)


def test_a_word_is_coloured_only_where_it_can_be_read(run):
    red = '<w:shd w:val="clear" w:fill="C00000"/>'
    body = run(
        p(r("Not one")),
        p(r("Not two", red)),
        p(r("Not three", '<w:highlight w:val="red"/>')),
        p(r("Not four"), properties=red),
        table(["Not five"], cell=red),
        top=0,
        always="not",
        colour="#c2410c",
    )
    assert [bool(each.xpath("w:color")) for each in body.xpath(".//w:rPr[w:b]")] == [
        True,
        *[False] * 4,
    ]
    assert "Paragraph 2 and 3 more: The colour may not be readable" in run.notices


def test_ordinary_type_under_many_large_lines_is_no_small_print(run):
    cover = (p(r(word, '<w:sz w:val="40"/>')) for word in ("One", "Two", "Three"))
    assert "Go far" in bold_texts(run(*cover, p(r("Go far")), density=1))
