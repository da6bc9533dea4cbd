"""Works out who owns each file in a Moodle or Canvas export."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import PurePosixPath

_MOODLE = re.compile(
    r"(?P<person>.*?)_(?:(?P<id>\d*)_)?assignsubmission_(?P<kind>[a-z]+)_?(?P<file>.*)", re.DOTALL
)
# This matches the placeholder names of blind marking, perhaps after a group's name. The slash in
# `Teilnehmer/in` can turn the first part into a folder, which leaves only `in`.
_PARTICIPANT = re.compile(
    r"(?:.*-)?(?:part[ie]cipante?(?:[\W_]*[ae]\W?)?|teilnehmer(?:[\W_]*in\W?)?|deelnemer"
    r"|delta[gk](?:er|are)|osallistuja|uczestnik|účastník|résztvevő|участник|учасник"
    r"|参加者|参与者|參與者|참여자|참가자)[\W_]*\d*|(?-i:in) ?\d*",
    re.IGNORECASE,
)
_CANVAS = re.compile(
    r"(?:(?:LATE_|late_)?anon_(?P<token>[A-Za-z0-9]+)_(?:LATE_)?"
    r"|(?:(?!LATE_)(?P<person>[^_]*(?:_[^_\d]*)*?)_|(?=LATE_))(?P<late>LATE_|late_)?(?P<id>\d+)_)"
    r"(?:(?P<upload>\d+)_|(?=text\.|link\.))(?P<file>.+)",
    re.DOTALL,
)
_UPLOAD = re.compile(
    r"(?P<stem>.+?)(?:-(?P<number>\d{1,2})|-(?P<uuid>[0-9a-f]{8}-[0-9a-f-]{27}))?(?P<suffix>\.\w+)"
)
_CODE = (".py", ".ipynb", ".zip")
_UPLOADED = (*_CODE, ".py.txt", ".pdf", ".doc", ".docx", ".html", ".rar", ".7z", ".gz")
_FEWEST_ALIKE = 3
_LOWEST_FILE_ID = 100


@dataclass(frozen=True)
class Receipt:
    """Holds what an export or a folder says about one hand-in, apart from its files."""

    platform_id: str = ""
    """The sender's id, such as `canvas 4711`, `canvas-anonymous aB3xZ` or `moodle 123`.

    It is empty if there is none. Moodle's id changes with each assignment, but Canvas's does not.
    """
    is_anonymous: bool = False
    """Whether the platform has put a placeholder in place of the person's name."""
    is_late: bool = False
    upload: int = 0
    """The highest Canvas id of its files, which grows over time. It is 0 outside Canvas."""
    date: str = ""
    """The time of its newest file, as `2026-03-01T17:05:00`. It is empty if that is unknown."""


@dataclass
class Upload:
    """Lists what one person has handed in."""

    person: str
    receipt: Receipt = Receipt()
    exported: set[str] = field(default_factory=set)
    """The names of the person's files and folders in the export."""
    parts: dict[str, str] = field(default_factory=dict)
    """Maps the original name of each file that counts to its name in the export.

    A folder has the same name in both.
    """


def submissions(names: Collection[str]) -> list[Upload]:
    """Group a folder's top-level names by person. The list is empty if it is not an export."""
    return in_moodle(names) or _in_canvas(names)


def is_from_moodle(name: str) -> bool:
    """Return whether Moodle has named this file or folder. Such a name may start with a dot."""
    return "_assignsubmission_" in name and bool(_MOODLE.fullmatch(name))


def in_moodle(names: Collection[str]) -> list[Upload]:
    # On some disks, macOS keeps a `._NAME` beside each file.
    own = {*names} - {f"._{name}" for name in names}
    found = defaultdict(list)
    for match in filter(None, map(_MOODLE.fullmatch, sorted(own))):
        # A group's folder has the id 0, or none.
        found[match["person"].strip(), match["id"] if int(match["id"] or 0) else ""].append(match)
    is_blind = len(found) >= _FEWEST_ALIKE and len({person for person, _ in found}) == 1
    return [_from_moodle(*key, found[key], is_blind) for key in sorted(found)]


def _from_moodle(person: str, number: str, matches: list[re.Match[str]], is_blind: bool) -> Upload:
    is_anonymous = bool(number and (is_blind or not person or _PARTICIPANT.fullmatch(person)))
    # Text that was typed into Moodle counts only for those who handed in no file.
    uploads = {m["file"] or m[0]: m[0] for m in matches if m["kind"] == "file"}
    return Upload(
        f"Participant {number}" if is_anonymous else person,
        Receipt(f"moodle {number}".strip(), is_anonymous),
        exported={match[0] for match in matches},
        parts=uploads or {m["file"] or m["kind"]: m[0] for m in matches},
    )


def _in_canvas(names: Collection[str]) -> list[Upload]:
    shown = [name for name in sorted(names) if not name.startswith(".")]
    matches = [*filter(None, map(_CANVAS.fullmatch, shown))]
    if not _is_canvas(matches, shown):
        return []
    found = defaultdict(list)
    for match in sorted(matches, key=_upload_of):
        if token := match["token"]:
            found[f"anon {token}", f"canvas-anonymous {token}"].append(match)
        else:
            # Canvas drops the letters of some scripts, which can leave nothing of a name.
            person = (match["person"] or "").strip("_ ") or f"Canvas user {match['id']}"
            found[person, f"canvas {match['id']}"].append(match)
    return [_from_canvas(*key, found[key]) for key in sorted(found)]


def _from_canvas(person: str, platform_id: str, matches: list[re.Match[str]]) -> Upload:
    is_anonymous = not (matches[0]["person"] or "").strip("_ ")
    receipt = Receipt(
        platform_id, is_anonymous, any(map(_is_late, matches)), _upload_of(matches[-1])
    )
    parts = _latest_uploads({match["file"]: match[0] for match in matches})
    return Upload(person, receipt, {match[0] for match in matches}, parts)


def _upload_of(match: re.Match[str]) -> int:
    return int(match["upload"] or 0)


def _is_late(match: re.Match[str]) -> bool:
    words = match[0][: match.start("file")].upper().split("_")
    return "LATE" in words if match["token"] else bool(match["late"])


def _is_canvas(matches: list[re.Match[str]], names: Collection[str]) -> bool:
    """Return whether the names are a Canvas export, not lookalikes like bot_2024_01_final.py."""
    uploads = [match for match in matches if match["file"].lower().endswith(_UPLOADED)]
    people = {match["id"] for match in uploads if _upload_of(match) >= _LOWEST_FILE_ID}
    rest = {*names} - {match[0] for match in matches}
    rivals = [name for name in rest if PurePosixPath(name).suffix.lower() in ("", *_CODE)]
    is_marked = any(match["token"] or match["late"] for match in matches)
    return is_marked or len(people) > ("bot.py" in names) or len(uploads) > len(rivals)


def _latest_uploads(parts: dict[str, str]) -> dict[str, str]:
    """Keep only the latest upload of each file, under its original name.

    Canvas renames a second upload of `bot.py` to `bot-1.py`, and eventually adds a UUID instead.
    """
    latest: dict[str, str] = {}
    uploads = [upload for name in parts if (upload := _UPLOAD.fullmatch(name))]
    for upload in sorted(
        uploads, key=lambda found: (bool(found["uuid"]), int(found["number"] or 0))
    ):
        latest[upload["stem"] + upload["suffix"]] = parts[upload[0]]
    # The author may really have named a data file `model-1.npy`, so it keeps both names.
    return {n: part for n, part in parts.items() if PurePosixPath(n).suffix not in _CODE} | latest
