"""A filled gradebook differs from the platform's own in one column, and in no other byte."""

import pytest

from cardcore import InputError
from cardcore_tournaments.league.sheets.gradebook import Gradebook
from cardcore_tournaments.league.sheets.scale import parse_scale

MOODLE = (
    '\ufeffIdentifier,"Full name",Status,Grade,"Maximum Grade","Online text","Feedback comments"\n'
    '"Participant 1","Ann Lee",Submitted,{},100.00,"=1+1\r\n ""hi"", ",\n'
    '"Participant 2","Ben Ode",Submitted,{},100.00,-,  kept \r\n'
    '"Participant 3","Cy Po",Submitted,{},100.00,,'
)
CANVAS = (
    "Student,ID,SIS Login ID,Section,Bot (12345),Week 1 (7),Quiz (8),Quiz (9),Final Grade,Rank{}\n"
    ",,,,Manual Posting,,,,,{}\n"
    '    Points Possible,,,,"1,000.00",5.00,,,(read only),(read only){}\n'
    '"Lee, Ann",4711,alee,A,{},EX,,,B,1{}\n'
    '"Student, Test",4712,5f3a,A,,,,,,{}\n'
)
PLAIN_CANVAS = CANVAS.format(*[""] * 6)


@pytest.fixture
def book(write):
    return lambda data: Gradebook(write("g.csv", data.encode() if isinstance(data, str) else data))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
def test_only_the_marks_change(book, encoding):
    sheet = book(MOODLE.format("", "5.00", "7.00").encode(encoding))
    filled = sheet.filled(None, {0: 71.256, 1: None})
    assert filled == MOODLE.format("71.26", "", "7.00").encode(encoding)
    assert (sheet.heading(None), sheet.maximum(None)) == (("Grade", False), 100)
    assert sheet.maximum("feedback comments") is None


@pytest.mark.parametrize(
    ("headings", "word", "heading"),
    [
        ("ID,Vollständiger Name,Status,Bewertung,Bestwertung,Offen", "Teilnehmer/in", "Bewertung"),
        ("Identifiant,Nom complet,Statut,Note,Note maximale,Ouvert", "Participant", "Note"),
        ("Kimlik,Tam adı,Durum,Not,En yüksek not,Değişebilir", "Katılımcı", "Not"),
    ],
)
@pytest.mark.parametrize("before", ["", '"20,00"'])
def test_a_translated_worksheet_keeps_its_decimal_comma(book, headings, word, heading, before):
    text = f'{headings}\n{word}5,Ann Lee,ok,{{}},"20,00",Ja\n'
    sheet = book(text.format(before))
    assert sheet.filled(None, {0: 12.5}) == text.format('"12,5"').encode()
    assert (sheet.heading("Grade"), sheet.maximum(None)) == ((heading, False), 20)


@pytest.mark.parametrize("column", ["Bot (12345)", "BOT (12345)", "Bot", " bot "])
def test_canvas_assignments_are_found_by_title(book, column):
    sheet = book(PLAIN_CANVAS)
    assert sheet.filled(column, {0: 90}) == CANVAS.format("", "", "", "90", "", "").encode()
    assert (sheet.heading(column), sheet.maximum(column)) == (("Bot (12345)", False), 1000)


@pytest.mark.parametrize(
    "text",
    [
        "Grade （12）,ID,Student\n1.5E+02,,Points Possible\n,4711,Ann Lee",
        "Identifier,Grade,Maximum Grade\nParticipant 1,,\nParticipant 2,,１５０",
    ],
)
def test_the_maximum_is_found_after_a_spreadsheet_saved_it(book, text):
    assert book(text).maximum(None) == 150


@pytest.mark.parametrize(("column", "heading"), [(None, "Grade"), ("Week 2", "Week 2")])
def test_canvas_gets_a_new_column(book, column, heading):
    sheet = book(PLAIN_CANVAS)
    expected = CANVAS.format(f",{heading}", ",", ",", "", ",0.5", ",")
    assert sheet.filled(column, {0: 0.5}) == expected.encode()
    assert (sheet.heading(column), sheet.maximum(column)) == ((heading, True), None)


@pytest.mark.parametrize(
    ("text", "column", "expected"),
    [
        ("List\n\nName;ID\nAl;7\n\nBo\n", None, "List\n\nName;ID;Grade\nAl;7;1,5\n\nBo;;0\n"),
        ("Name;Quiz\nAl;2.5\nBo;", None, "Name;Quiz;Grade\nAl;2.5;1.5\nBo;;0"),
        ("Name,Note\nAl,x\nBo,y", 'A, "b"', 'Name,Note,"A, ""b"""\nAl,x,1.5\nBo,y,0'),
        ("Name\nLee, Al\nOde, Bo", None, "Name;Grade\nLee, Al;1.5\nOde, Bo;0"),
        ("Al Lee\rBo Ode\r", None, "Al Lee,1.5\rBo Ode,0\r"),
        ('grade,Name\n"",Al\n9,Bo', None, 'grade,Name\n"1.5",Al\n0,Bo'),
        ("Name,ID,Grade\nAl,7\nAl,7,", None, "Name,ID,Grade\nAl,7,1.5\nAl,7,0"),
        ("Name,Quiz: A (Real)\nAl,-\nBo,-", "A", "Name,Quiz: A (Real)\nAl,1.5\nBo,0"),
    ],
)
def test_a_plain_roster_is_filled(book, text, column, expected):
    assert book(text).filled(column, {0: 1.5, 1: -0.001}) == expected.encode()


def test_a_code_page_is_kept(book):
    with pytest.warns(UnicodeWarning):
        sheet = book("Name;Grade\r\nJosé;\r\n".encode("cp1252"))
    assert sheet.filled(None, {0: 100}) == "Name;Grade\r\nJosé;100\r\n".encode("cp1252")
    with pytest.raises(InputError, match="cannot hold 'Оценка'"):
        sheet.filled("Оценка", {})


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        (PLAIN_CANVAS, "Bto", r"Did you mean 'Bot \(12345\)'"),
        (PLAIN_CANVAS, "Bot (12346)", r"Did you mean 'Bot \(12345\)'"),
        (PLAIN_CANVAS, "Quiz", r"fits the columns 'Quiz \(8\)' and 'Quiz \(9\)'"),
        *((PLAIN_CANVAS, c, "identifies the students") for c in ("Student", "id", "Section")),
        *((PLAIN_CANVAS, c, "is read-only") for c in ("Final Grade", "Rank")),
        *((PLAIN_CANVAS, c, "Choose another") for c in ("Current Score", "Email", "=A1", "")),
        (MOODLE, "Bot", "Moodle ignores new columns. Its grades go in 'Grade'"),
        (MOODLE, "Maximum Grade", "read-only"),
        (MOODLE, "Identifier", "identifies the students"),
        ("Identifier,Full name\nParticipant 1,Al", None, "Download the grading worksheet again"),
        ('Identifier,Grade,Scale\nParticipant 1,,"Fail\nPass"', None, "words of a scale"),
        ("Name,Grades\nAl,", None, "Did you mean 'Grades'"),
        ("Name,Course total (Real)\nAl,5", "Course total (Real)", "read-only"),
        ("Vardas,Kodas\nAnn Lee,21001", "Kodas", "identifies the students"),
    ],
)
def test_a_wrong_column_is_refused(book, text, column, message):
    with pytest.raises(InputError, match=message):
        book(text).filled(column, {0: 1})


def test_a_mark_must_be_finite(book):
    with pytest.raises(ValueError, match="finite"):
        book("Name\nAl").filled(None, {0: float("nan")})


@pytest.mark.parametrize(
    ("text", "marks"),
    [
        ("0=50,100=90", [50, 50, 70, 90, 90]),
        (" 100 = 90 , 0 = 50, ", [50, 50, 70, 90, 90]),
        ("0=0,50=80,100=100", [0, 0, 80, 100, 100]),
        ("0=4,0;100=1,0", [4, 4, 2.5, 1, 1]),
        ("0=4,5, 100=1.5", [4.5, 4.5, 3, 1.5, 1.5]),
        ("−100=0,100=20", [9, 10, 15, 20, 20]),
    ],
)
def test_a_scale_is_linear_and_clamped(text, marks):
    assert [*map(parse_scale(text), (-10, 0, 50, 100, 130))] == pytest.approx(marks)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0=50", "at least two points"),
        ("0=50,0=60", "strength 0 two grades"),
        ("0=50,5,100=90", "'5' is not STRENGTH=GRADE.*a point for decimals"),
        ("0=0;100=1,000", "'100=1,000' is not"),
        ("0=F,100=A", "'0=F' is not"),
        ("0=nan,100=inf", "'0=nan' is not"),
        ("", "is not STRENGTH=GRADE"),
    ],
)
def test_an_unclear_scale_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        parse_scale(text)
