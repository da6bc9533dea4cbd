"""A roster gives the same students in any language, and however it was saved or typed."""

import csv

import pytest

from cardcore import InputError
from cardcore_tournaments.league.sheets.roster import Row, read_roster

CLEAN = "Name,ID\nJosé Núñez,007\nAnn Lee,8\n"


@pytest.fixture
def read(write):
    def read_data(data, *known):
        return read_roster(write("r.csv", data.encode() if isinstance(data, str) else data), known)

    return read_data


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "data",
    [
        *(CLEAN.encode(f"utf-{kind}") for kind in ("8-sig", "16", "16-le", "16-be", "32")),
        f"{CLEAN}-----,--\n",
        CLEAN.replace(",", "\t").replace("\n", "\r\n"),
        CLEAN.replace(",", "|").replace("\n", "\r"),
        CLEAN.replace("é", "e\u0301"),
        f"sep=;\nClass list;\n;\n{CLEAN.replace(',', ';')};\nTotal;2\n",
        f"Name:,Card Games\nStudent,\n\n{CLEAN}Name,ID\n2 students,\n",
        'student_id, FULL NAME\n="007", José  Núñez\n8,Ann Lee\n8,Ann Lee',
        "First name,Surname,ID number,Email address\nJosé,Núñez,007,j@x\nAnn,Lee,8,a@x",
        "Student,ID\n    Points Possible,\nJosé Núñez,'007\nAnn Lee,8",
        "ID,Name\n007,José Núñez\n8,Ann Lee",
        "ID,Name\n００７,José Núñez\n8.0,Ann Lee",
        "Identifier,Name,ID\nParticipant 1,José Núñez,007\nParticipant 2,Ann Lee,8\nTotal,,15",
        "Name,ID,Role\nJosé Núñez,007,Student\nAnn Lee,8,Student",
        "Name,First name,ID\nJosé Núñez,José,007\nAnn Lee,Ann,8",
        "Name;Vorname;Matrikelnr.\nNúñez;José;007\nLee;Ann;8\nSumme;;2",
        "Nom;Prénom;N° étudiant\nNúñez;José;007\nLee;Ann;8",
        "Apellidos;Nombre;Matrícula\nNúñez;José;007\nLee;Ann;8",
        "Name,Surname,ID\nJosé,Núñez,007\nAnn,Lee,8",
        "Soyadı,First name,ID\nNúñez,José,007\nLee,Ann,8",
    ],
)
def test_it_is_read_as_it_is_saved(read, data):
    assert [(r.name, r.id) for r in read(data)] == [("José Núñez", "007"), ("Ann Lee", "8")]


@pytest.mark.parametrize(
    "text",
    [
        "Ann Lee,21001\nBen Ode,21507",
        "1;21001;Ann Lee;7,5\n2;21507;Ben Ode;9,0",
        "Ann\tLee\t21001\nBen\tOde\t21507",
        "Ann Lee,Student,21001\nBen Ode,Student,21507",
        "Ann Lee,21001,Red\nBen Ode,21507,Blue",
        "Week 3 list\nAnn Lee,21001\nBen Ode,21507\nTotal,2",
        "Öğrenci No;Adı Soyadı;Bölüm\n21001;Ann Lee;Fizik\n21507;Ben Ode;Fizik",
        "Sınıf listesi,,\nTarih,2026-01-05,\nAdı,Soyadı,Numara\nAnn,Lee,21001\nBen,Ode,21507",
        "Students,\nVardas,Kodas\nAnn Lee,21001\nBen Ode,21507",
        "Α/Α,Ονοματεπώνυμο,ΑΜ,Έτος\n1,Ann Lee,21001,2003\n2,Ben Ode,21507,2004",
        "Lp.;Nazwisko;Imię;Album\n1;Lee;Ann;21001\n2;Ode;Ben;21507",
    ],
)
def test_columns_are_known_by_their_values(read, text):
    found = [(r.name, r.id, r.ids) for r in read(text)]
    assert found == [("Ann Lee", "21001", ("21001",)), ("Ben Ode", "21507", ("21507",))]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Ann Lee\nBen Ode", ["Ann Lee", "Ben Ode"]),
        ("Ann Lee", ["Ann Lee"]),
        ("Class list\n\nAnn Lee\nBen Ode\nTotal: 2", ["Ann Lee", "Ben Ode"]),
        ("Lee, Ann\nOde, Ben", ["Lee, Ann", "Ode, Ben"]),
        ("Name\nLee, Ann\nOde,Ben", ["Lee, Ann", "Ode,Ben"]),
        ("Name\nAnn\nAnn\nBen", ["Ann", "Ann", "Ben"]),
        ("Name,\nAnn,x\nBen,", ["Ann", "Ben"]),
        (",Name\n,Ann\n,Ben", ["Ann", "Ben"]),
        (",Ann Lee,\n,Ben Ode,", ["Ann Lee", "Ben Ode"]),
        ("Students\nName\nAnn Lee", ["Ann Lee"]),
        ("Level,Name\nAverage,wu li", ["wu li"]),
        ("Name;Vorname\nHansen;Hans\nLi;Li", ["Hans Hansen", "Li Li"]),
        ("Email,Role\na@x,Student\nb@x,Student", ["", ""]),
        ("Name\nStudent 1\nStudent 2", ["Student 1", "Student 2"]),
        ("Name,1,2,2026\nAnn,4,5,6", ["Ann"]),
        ("Voornaam;Tussenvoegsel;Achternaam\nJan;van;Dijk\nEva;;Bos", ["Jan van Dijk", "Eva Bos"]),
        ("受講者,連絡先\n山田太郎,y@x.jp\n佐藤花子,s@x.jp", ["山田太郎", "佐藤花子"]),
        ("Vardas,Kodas\nAnn Lee,\nBen Ode,21507\nCy Po,21508", ["Ann Lee", "Ben Ode", "Cy Po"]),
        ("Vardas,Kodas\nAnn Lee,21507", ["Ann Lee"]),
        ("Email\na@x.org\nb@x.org", ["", ""]),
    ],
)
def test_lists_of_names(read, text, names):
    assert [row.name for row in read(text)] == names


@pytest.mark.parametrize(
    ("text", "id_", "ids"),
    [
        ("Name,Email,Username,Student number\nA,a@x,al,7\nB,b@x,bo,9", "7", ("7", "al", "a@x")),
        ("Name,Student ID,Email\nA,,a@x\nB,9,b@x", "", ("a@x",)),
        ("Name,Student ID,Email\nA,n/a,a@x\nB,n/a,b@x", "", ("a@x",)),
        ("Name,Student ID,Email\nA,,a@x\nB,,b@x", "a@x", ("a@x",)),
        ("Name,ID,Email\nA,7,family@x\nB,9,family@x", "7", ("7",)),
        ("Name,ID,Campus ID,Contact\nA,7,x123,a@x\nB,9,x456,b@x", "7", ("7", "x123", "a@x")),
        ("Name,ID,SIS User ID\nA,7,1.23E+11\nB,9,1.24E+11", "7", ("7",)),
        ("ID,Name,Email\n1,A,a@x\n2,B,b@x", "1", ("a@x",)),
        ("Name;ID\nA;4.100.021\nB;4.100.377", "4.100.021", ("4.100.021", "4100021")),
        ("Name,Candidate\nA,4410021\nB,4410377", "4410021", ("4410021",)),
        ("Ann Lee,alee,alee@x\nBen Ode,bode,bode@x", "alee", ("alee", "alee@x")),
        ("No,Name,Grade,Desk,Born\n1,A,71,B12,20040131\n2,B,85,C14,20031201", "", ()),
        ("Name,Phone number,Tutor\nA,5550101,t@x\nB,5550102,u@x", "", ()),
        ("Name,Section,Course ID\nA,100234,100777\nB,100235,100778", "", ()),
        ("Ann Lee,21001,60311\nBen Ode,21507,10115", "", ()),
        ("Ann Lee,71,2026-01-05\nBen Ode,85,2026-01-06", "", ()),
    ],
)
def test_only_lasting_ids_are_ids(read, text, id_, ids):
    first, _ = read(text)
    assert (first.id, first.ids, first.participant) == (id_, ids, "")


def test_the_row_numbers_of_a_large_class_are_no_ids(read):
    rows = read("No,Name\n" + "".join(f"{n},Ann Lee\n" for n in range(1, 401)))
    assert [row.ids for row in rows] == [()] * 400


@pytest.mark.parametrize(
    ("headings", "word", "late", "overdue"),
    [
        (
            "Identifier,Full name,ID number,Email address,Status,Group,Grade,Maximum Grade,Open",
            "Participant ",
            "Submitted for grading - 2 hours 5 mins late - Graded - ",
            "No submission - Assignment is overdue by: 3 days",
        ),
        (
            "ID,Vollständiger Name,ID-Nummer,E-Mail-Adresse,Status,Gruppe,Bewertung,Bestwertung,X",
            "Teilnehmer/in",
            "Zur Bewertung abgegeben - 1 Tag zu spät",
            "Keine Abgabe - Abgabe ist 3 Tage überfällig",
        ),
        (
            "Identifiant,Nom complet,Numéro d’identification,Courriel,Statut,Groupe,Note,Max,X",
            "Participant",
            "Remis pour évaluation - En retard de 2 heures",
            "Brouillon - Le devoir est en retard de 3 jours",
        ),
        (
            "Kimlik,Tam adı,Numara,E-posta,Durum,Grup,Not,En yüksek not,Değişebilir",
            "Katılımcı",
            "Notlandırılması için gönderildi - 2 saat sonrası",
            "Gönderim yok - Ödev gecikti: 3 gün",
        ),
        (
            "識別子,フルネーム,IDナンバー,メールアドレス,ステータス,グループ,評点,最大評点,変更可",
            "参加者",
            "評定のために提出済み - 2 時間 遅く",
            "提出なし - 課題は 3 日 遅れています",
        ),
    ],
)
def test_moodles_worksheet_in_any_language(read, headings, word, late, overdue):
    rows = read(
        f"\ufeff{headings}\n{word}51,Jana Vogt,410021,v1@x,{late},Red,,100.00,Yes\n"
        f"{word}52,Jana Vogt,410377,v2@x,{overdue},,,100.00,Yes\n"
    )
    assert [(r.name, r.id, r.ids, r.participant, r.group, r.is_late) for r in rows] == [
        ("Jana Vogt", "410021", ("410021", "v1@x"), "51", "Red", True),
        ("Jana Vogt", "410377", ("410377", "v2@x"), "52", "", False),
    ]


@pytest.mark.parametrize(
    ("headings", "row"),
    [
        ("Identifier,Status,Grade,Maximum Grade", "Participant {n},Submitted,,100.00"),
        ("Identifier,Full name,Email address", "Participant {n},Hidden,"),
        ("Identifier,Full name", "Participant {n},Participant {n}"),
        ("Tunniste,Tila,Arvosana,Maksimi", "Osallistuja{n},Ei palautusta,,100"),
        ("Kimlik,Tam adı,Durum,Not,En yüksek", "Katılımcı{n},Gizli,Gönderim yok,,100"),
        ("識別子,ステータス,評点,最大評点", "参加者{n},提出なし,,100"),
    ],
)
def test_a_blind_worksheet_has_no_names(read, headings, row):
    rows = read("\n".join([headings, row.format(n=7), row.format(n=8)]))
    assert [(r.name, r.ids, r.participant) for r in rows] == [("", (), "7"), ("", (), "8")]
    assert rows[0].id == row.format(n=7).partition(",")[0]


@pytest.mark.parametrize(
    ("headings", "word", "names"),
    [
        ("Kimlik,Tam adı,Durum", "Katılımcı", ["Ayşe Yılmaz"] * 3),
        ("식별자,성명,상태", "참가자", ["김민준", "이서연"]),
    ],
)
def test_a_worksheet_cut_down_to_three_columns(read, headings, word, names):
    lines = (f"{word}{n},{name},sent to be graded - 2 h" for n, name in enumerate(names, 101))
    rows = read("\n".join([headings, *lines]))
    assert [row.name for row in rows] == names
    assert (rows[1].participant, rows[1].ids, rows[1].is_late) == ("102", (), True)


def test_bare_numbers_under_identifier_are_moodles(read):
    rows = read("Name,Student ID,Identifier\nAl Bo,s1,0\nAl Bo,s2,0\nSam Wu,s3,102")
    assert [r.participant for r in rows] == ["", "", "102"]
    assert rows[2].ids == ("s3",)


def test_moodles_exports_of_participants_and_grades(read):
    assert read("First name,Last name,Email address,Groups\nAnn,Lee,a@x,No groups") == [
        Row("Ann Lee", "a@x", ("a@x",), group="")
    ]
    [row] = read(
        "First name,Surname,ID number,Institution,Email address,Assignment: Bot (Real),"
        "Last downloaded from this course\nAnn,Lee,,Uni,a@x,-,1767225600"
    )
    assert (row.name, row.ids, row.group) == ("Ann Lee", ("a@x",), None)


def test_canvas(read):
    assert read(
        "Student,ID,SIS User ID,SIS Login ID,Integration ID,Section,Bot (12345)\n"
        ",,,,,,Manual Posting\n    Points Possible,,,,,,100.00\n"
        '"Lee, Ann",1,20990001,alee,i-9,Team 1,\n"Student, Test",2,,5f3a9c,,Team 1,\n'
    ) == [Row("Lee, Ann", "1", ("1", "20990001", "alee", "i-9"), canvas_id="1")]
    assert read(
        "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id\n"
        '"Lee, Ann",4711,20990001,alee,CS 1,Red,404005,\n'
    ) == [Row("Lee, Ann", "20990001", ("20990001", "4711", "alee"), "", "4711", "Red")]
    assert read("Student,ID,Section\nAnn Lee,4711,A")[0].canvas_id == ""
    assert read("LastName,FirstName,ID\n    Points Possible,,\nLee,Ann,4711.0") == [
        Row("Ann Lee", "4711", ("4711",), canvas_id="4711")
    ]


def test_an_unknown_column_is_a_group_only_if_its_values_say_so(read):
    rows = "Ann Lee,21001,{0}\nBen Ode,21507,{0}"
    assert read("Vardas,Kodas,Komanda\n" + rows.format("Team 4"))[0].group == "Team 4"
    first, _ = read("Vardas,Kodas,Komanda\n" + rows.format("Red"))
    assert (first.group, first.others) == (None, (("Komanda", "Red"),))


def test_a_long_cell_is_read_and_not_kept(read):
    limit = csv.field_size_limit()
    text = 'a,""b""\n' * 100_000
    assert read(f'Name,Online text\nAnn Lee,"{text}"\nBen Ode,') == [Row("Ann Lee"), Row("Ben Ode")]
    assert csv.field_size_limit() == limit


FOREIGN = [
    *((name, "cp1250") for name in ("Uczeń Żółć", "Ivan Kovač", "Jiří Dvořák", "Ana Petrović")),
    *((name, "cp1250") for name in ("Jan Dębski", "Ola Wiśniewska", "Pál Erdős", "Mihai Pătru")),
    ("Иван Петров", "cp1251"),
    ("Γιώργος Παπάς", "cp1253"),
    ("Ayşe Yılmaz", "cp1254"),
    ("Jānis Bērziņš", "cp1257"),
    ("山田 太郎", "cp932"),
    ("王小明", "cp936"),
    ("김민준", "cp949"),
]


@pytest.mark.filterwarnings("ignore::UnicodeWarning")
@pytest.mark.parametrize(("name", "page"), [*FOREIGN, ("José Lee", "mac_roman"), ("Jörg", "cp850")])
def test_an_unclear_code_page_is_refused(read, name, page):
    with pytest.raises(InputError, match=r"encoding is unclear.*UTF-8"):
        read(f"Name;ID\n{name};S1\nAnn Lee;S2".encode(page))


@pytest.mark.parametrize(("name", "page"), FOREIGN)
def test_the_names_of_hand_ins_settle_the_code_page(read, name, page):
    with pytest.warns(UnicodeWarning, match=f"Windows-{page[2:]}"):
        assert read(f"Name;ID\n{name};S1".encode(page), "Ann Lee", name)[0].name == name


def test_headings_settle_the_code_page(read):
    with pytest.warns(UnicodeWarning, match="Windows-1251"):
        assert read("Фамилия;Имя\nПетров;Иван".encode("cp1251")) == [Row("Иван Петров")]


def test_western_names_need_no_evidence(read):
    names = """José Núñez,Jürgen Weiß,Hélène Lefèvre,João Conceição,Inês Simões,Søren Kjær,
    Anaïs Benoît,Niccolò D’Amico,Zoë Müller,ÉLODIE MÜLLER,Øystein Hämäläinen,Miloš Lévêque,
    Åsa Öberg,Mònica Iñárritu"""
    names = [name.strip() for name in names.split(",")]
    text = "Name;Remark\n" + "".join(f"{name};5 € ½\n" for name in names)
    with pytest.warns(UnicodeWarning, match="Windows-1252"):
        assert [row.name for row in read(text.encode("cp1252"))] == names


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("Name,ID\n", "no students"),
        ("Name,ID\nAnn,8\nBen,8", "line 3: Ben and Ann share the id 8"),
        ("Identifier,Name,ID\nParticipant 1,Al,8\nParticipant 2,Al,8", "line 3: .* share the id"),
        ("Name,ID\nAnn,1.23E+11", "line 2: The spreadsheet has rounded"),
        ('Name,Note\nAl,"a\nb"\nLee, Ann,8', "line 4: There are more values"),
        ("Ben Ode,21507\nCy Po,21508\nLee, Ann,21001", "line 3: There are more values"),
        ('Name,ID\n"Ann,7\nBen,8', "line 2: A quotation mark is not closed"),
        ('Name,ID\n"Ann,7\nBen,8\n"Po, Cy",9', "line 2: A quotation mark is not closed"),
        ("Name,ID,id\nAnn,7,8", "two columns headed 'id'"),
        ("PK\3\4", "is a workbook"),
        ("1,2\n3,4", "no column of names"),
        ("Adı,Soyadı\nAnn,Lee\nBen,Ode", "no column of names"),
        ("Madonna\nAnn Lee\nBen Ode", "line 1: It is unclear whether 'Madonna' is a student"),
        ("Ann Lee,\nBen Ode,21507\nCy Po,21508", "line 1: It is unclear whether 'Ann Lee'"),
        ("Kodas,Vardas,Vadovas\n21001,Ann Lee,Al Bo", "which of Vardas and Vadovas hold the names"),
        pytest.param("Name\n" + "x" * 5_000_000, "limit of 5 MB", id="large"),
        pytest.param("Name\nAnn" + "," * 20_000, "limit of 16,384 columns", id="wide"),
    ],
)
def test_what_is_unclear_is_named(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
