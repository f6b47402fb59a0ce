"""A class as one workbook. Students' text is always written as text, never as a formula or date."""

import io
from collections.abc import Iterator, Sequence

import xlsxwriter

from fourcell.classroom.room import Room
from fourcell.classroom.students import Student
from fourcell.lesson.exercise import BLANKS
from fourcell.messages import tr

Row = dict[str, str | float | None]

_LONGEST_CELL = 32_000


def tasks() -> dict[str, str]:
    """What the lesson checks by itself: each one's title, by the key of its `done.` field."""
    return {
        "ten-people": tr("Ten people"),
        **{f"activity-{number}": tr("Activity {number}", number=number) for number in (1, 2, 3)},
        **{
            f"blank.{name}": tr("Blank {number}", number=number)
            for number, name in enumerate(BLANKS, 1)
        },
    }


def workbook_of(room: Room, class_id: str) -> bytes:
    seats = room.students.of_class(class_id)
    sheets = {
        tr("Seats"): [_seat_row(room, student) for student in seats],
        tr("Every answer"): [row for student in seats for row in _answer_rows(room, student)],
        tr("Everything typed"): [row for student in seats for row in _field_rows(room, student)],
    }
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        for title, rows in sheets.items():
            _write_sheet(book, title, rows or [{tr("Seat"): None}])
    return content.getvalue()


def _write_sheet(book: xlsxwriter.Workbook, title: str, rows: Sequence[Row]) -> None:
    sheet = book.add_worksheet(title)
    heading = book.add_format({"bold": True, "text_wrap": True})
    # The quote prefix keeps it text even after someone edits the cell.
    text = book.add_format({"quote_prefix": True, "text_wrap": True, "valign": "top"})
    number = book.add_format({"valign": "top"})
    for column, name in enumerate(rows[0]):
        values = [row[name] for row in rows]
        sheet.write_string(0, column, name, heading)
        sheet.set_column(
            column, column, 44 if any(len(str(value)) > 14 for value in values) else 12
        )
        for line, value in enumerate(values, 1):
            if isinstance(value, str) and value.startswith("<r>"):
                # XlsxWriter would take <r>...</r> for its own rich-text markup.
                sheet.write_rich_string(line, column, value[:1], value[1:2], value[2:], text)
            elif isinstance(value, str):
                sheet.write_string(line, column, value, text)
            elif value is not None:
                sheet.write_number(line, column, value, number)
    sheet.freeze_panes(1, 1)


def _seat_row(room: Room, student: Student) -> Row:
    students = room.students
    fields, answers, marks = (
        students.fields(student.id),
        students.answers(student.id),
        students.marks(student.id),
    )
    outcome = {"yes": tr("done"), "no": tr("tried")}
    row: Row = {tr("Seat"): student.seat}
    row |= {title: outcome.get(fields.get(f"done.{key}", "")) for key, title in tasks().items()}
    row[tr("Threshold")] = fields.get("board.threshold")
    for number, question in enumerate(room.lesson.questions, 1):
        texts = [answer["text"] for answer in answers if answer["question"] == question.id]
        mark = marks.get(question.id, {})
        row[tr("Q{number} first answer", number=number)] = texts[0] if texts else None
        row[tr("Q{number} last answer", number=number)] = texts[-1] if len(texts) > 1 else None
        row[tr("Q{number} score", number=number)] = mark.get("score")
        row[tr("Q{number} comment", number=number)] = mark.get("comment")
    scores = [mark["score"] for mark in marks.values() if mark["score"] is not None]
    return row | {
        tr("Total score"): sum(scores) if scores else None,
        tr("Closing note"): fields.get("note", "")[:_LONGEST_CELL],
    }


def _answer_rows(room: Room, student: Student) -> Iterator[Row]:
    for answer in room.students.answers(student.id):
        yield {
            tr("Seat"): student.seat,
            tr("Question"): answer["question"].upper(),
            tr("Received (UTC)"): answer["received"],
            tr("Text"): answer["text"],
        }


def _field_rows(room: Room, student: Student) -> Iterator[Row]:
    for key, value in sorted(room.students.fields(student.id).items()):
        # A text that is too long for one cell goes on in the next row.
        for start in range(0, len(value), _LONGEST_CELL):
            yield {
                tr("Seat"): student.seat,
                tr("Field"): key,
                tr("Text"): value[start : start + _LONGEST_CELL],
            }
