"""Lists the headings that say what a column holds, in the languages that are known."""

import re

from cardcore.model.wording import fold

_WORDS: list[str] = []


def _keys(words: str) -> tuple[str, ...]:
    _WORDS.extend(words.split())
    return tuple(map(fold, words.split()))


def key(heading: str) -> str:
    """Return a heading without its case, accents, spaces and punctuation."""
    return fold(heading[:100])


ENGLISH_NAME = _keys("name full_name student_name student display_name")
NAME = ENGLISH_NAME + _keys(
    """names students pupil vollständiger_name
    nom nom_complet nombre nombre_completo nome nome_completo naam volledige_naam namn navn nimi
    jméno név imię_i_nazwisko nazwisko_i_imię nom_et_prénom nom_prénom name_vorname
    apellidos_y_nombre nombre_y_apellidos фио имя 氏名 名前 姓名 이름"""
)
GIVEN = _keys(
    """first_name given_name forename first given_names first_names vorname prénom prénoms voornaam
    roepnaam förnamn fornavn etunimi imię křestní_jméno keresztnév nombres 名"""
)
FAMILY = _keys(
    """last_name surname family_name last nachname familienname nom_de_famille apellido apellidos
    primer_apellido apellido_1 apellido_paterno cognome cognoms sobrenome apelido achternaam
    efternamn etternavn efternavn sukunimi nazwisko příjmení vezetéknév фамилия 姓"""
)
BEFORE_FAMILY = _keys("tussenvoegsel")
AFTER_FAMILY = _keys("segundo_apellido apellido_2 apellido_materno")
# These are in order of preference for the id that is shown.
ID = _keys(
    """student_id student_number id_number id sis_user_id username email_address email identifier
    student_no matrikelnummer matrikelnr matrikel matrnr id_nummer numéro_étudiant n_étudiant
    numéro_d'étudiant numéro_d'identification matricule matricola matrícula número_de_id
    studentnummer opiskelijanumero numer_indeksu nr_indeksu numer_albumu nr_albumu 学籍番号 学号
    학번 sis_id user_id canvas_user_id identifiant identificador sis_login_id login_id login netid
    anmeldename benutzername nom_d'utilisateur nombre_de_usuario integration_id e_mail_adresse"""
)
GROUP = _keys(
    """group groups group_name team team_name gruppe gruppen gruppenname groupe groupes équipe grupo
    grupos equipo gruppo gruppi grup groep groepen grupp ryhmä ryhmät grupa grupy skupina csoport
    группа группы グループ 小组 그룹"""
)
STATUS = _keys("status statut estado estat stato")
GRADE = _keys("grade bewertung note calificación qualificació valutazione nota avaliação cijfer")
MAXIMUM = _keys(
    """maximum_grade bestwertung note_maximale calificación_máxima qualificació_màxima
    valutazione_massima nota_máxima maximum_cijfer"""
)
SCALE = _keys("scale skala barème escala scala schaal")
SECTION = _keys("section sections root_account canvas_group_id group_id")
PERSON = frozenset((*NAME, *GIVEN, *FAMILY, *ID))
KNOWN = PERSON | {*BEFORE_FAMILY, *AFTER_FAMILY, *GROUP, *STATUS, *GRADE, *MAXIMUM, *SECTION}
SPELLINGS = " ".join(_WORDS).replace("_", " ")
"""The words of all these headings, with their accents."""

NEVER_ID = re.compile(
    "phone|tel[eé]f|^tel$|mobil|handy|puhelin|zip|post(al)?code|^plz|birth|geburt|naissance"
    "|(?<!candi)dat[eu]|time|year|room|seat|locker|score|points|punkte|mark|grade|total|download"
    "|course|class|kurs|section|group|team|submission|assignment"
    "|tutor|teacher|advis|supervis|parent|guardian|partner"
)
"""Matches the keys of columns whose values may look like ids, but do not identify the student."""
