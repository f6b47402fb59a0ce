"""Work that was saved from the offline lesson, taken into a class."""

from pydantic import ValidationError

from fourcell.classroom import limits
from fourcell.classroom.refusal import Refusal
from fourcell.classroom.room import Room
from fourcell.classroom.shapes import SavedFile, Work
from fourcell.messages import quoted, tr
from fourcell.views.json import Json


def import_work(room: Room, class_id: str, name: str, content: bytes, seat: int | None) -> Json:
    saved = _read(name, content)
    stated = saved.fields.pop("seat", "")
    if (
        seat is None
        and stated.isdecimal()
        and len(stated) < 10
        and 1 <= int(stated) <= limits.MAX_SEAT
    ):
        seat = int(stated)
    if seat is None:
        raise Refusal(
            422,
            "seat-needed",
            tr("{name} has no seat number. Which seat is it?", name=quoted(name)),
        )
    students = room.students
    with room.db.writing():
        room.classes.get(class_id)
        student = students.in_seat(class_id, seat) or students.seat(class_id, seat)
        had, before = students.fields(student.id), len(students.answers(student.id))
        # Nothing on the server is lost: the file only fills gaps, and finishes what was open.
        fields = {
            key: value
            for key, value in saved.fields.items()
            if not had.get(key) or (key.startswith("done.") and value == "yes")
        }
        students.keep(student.id, Work(fields=fields, answers=saved.answers))
        added = len(students.answers(student.id)) - before
    differing = sum(key not in fields and had[key] != value for key, value in saved.fields.items())
    return {"seat": seat, "answers": added, "keptFields": differing}


def _read(name: str, content: bytes) -> SavedFile:
    try:
        return SavedFile.model_validate_json(content.removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        versions = [fault["input"] for fault in error.errors() if fault["loc"] == ("version",)]
        if (
            b"fourcell-work" in content
            and versions
            and isinstance(versions[0], int)
            and versions[0] > 1
        ):
            message = tr(
                "{name} was saved by a newer fourcell. Upgrade to import it.", name=quoted(name)
            )
        else:
            message = tr(
                "{name} is damaged, or is not saved work. Nothing was changed.", name=quoted(name)
            )
        raise Refusal(422, "bad-file", message) from None
