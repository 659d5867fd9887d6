"""Reading the spreadsheets of an export."""

import csv
import io


async def exported(club):
    """The text of each file, by its name."""
    await club.say(club.boss, "!export")
    assert not club.last.attachments
    (reply,) = (await club.boss.click(club.last, label="Get the files")).followups
    assert reply.ephemeral
    return {file.filename: (await file.read()).decode() for file in reply.message.attachments}


def rows_of(text):
    assert text.startswith("\ufeff")  # without which Excel garbles Chinese
    return list(csv.DictReader(io.StringIO(text[1:])))
