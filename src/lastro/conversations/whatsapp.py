"""Reads a WhatsApp text export, in which a long silence ends a conversation."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import pairwise

from lastro.conversations.shape import Conversation, Shape
from lastro.conversations.threads import Message, conversation_of
from lastro.conversations.turns import tidy
from lastro.errors import InputError

# A question asked in the evening is often answered the next morning.
_GAP_HOURS = 24.0
_DATE = r"(?P<a>\d{1,4})[/.-](?P<b>\d\d?)[/.-](?P<c>\d{1,4})"
_CLOCK = (
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::\d\d)?(?:\s?(?P<half>[APap])\.?\s?[Mm]\.?|\sda\s(?P<part>\w+))?"
)
# `25/03/2024 14:02 - ` on Android, `[25/03/2024, 14:02:10] ` on iOS.
STAMP = re.compile(rf"^[\u200e\u200f ]*\[?{_DATE},?\s(?:às\s)?{_CLOCK}(?:\]|\s[-–])\s", re.M)
SAID = re.compile(r"(?P<speaker>[^:\n]{1,80}):(?:\s|$)(?P<text>.*)", re.S)
_NOTICE = re.compile(
    r"""(?ix)
      <[^<>\n]{0,40}(?:ocult|omit|edit|anex|attach)[^<>\n]{0,200}>
    | ^(?: \w+[ ](?:ocultad[oa]|omitid[oa]|omitted) | .{1,200}\((?:arquivo[ ]anexado|file[ ]attached)\)
         | (?:est?s?a[ ])?mensagem[ ](?:foi[ ])?apagada\.? | você[ ]apagou[ ]est?s?a[ ]mensagem\.?
         | this[ ]message[ ]was[ ]deleted\.? | null
         | (?:as[ ]mensagens|messages)[ ].{0,80}(?:ponta[ ]a[ ]ponta|end-to-end).*
       )$"""
)


def is_whatsapp(text: str) -> bool:
    return bool(STAMP.match(text.lstrip()))


def whatsapp_conversations(text: str, name: str, shape: Shape) -> Iterator[Conversation]:
    stamps = list(STAMP.finditer(text))
    if not stamps:
        cure = "Export the chat from WhatsApp again, or rename it to .csv if it has a conversation per row"
        raise InputError(name, "no line starts with WhatsApp's date and time", cure)
    if text[: stamps[0].start()].strip():
        yield conversation_of([Message(1, text[: stamps[0].start()])])
    ends = [stamp.start() for stamp in stamps[1:]] + [len(text)]
    turns = [SAID.match(text, stamp.end(), end) for stamp, end in zip(stamps, ends, strict=True)]
    # Someone who is silent in one conversation may still be named in it.
    everyone = tuple({tidy(said["speaker"]).strip("~ ") for said in turns if said})
    messages: list[Message] = []
    line, position, last = 1, 0, 0.0
    for stamp, said, hour in zip(stamps, turns, _hours(stamps, name), strict=True):
        line, position = line + text.count("\n", position, stamp.start()), stamp.start()
        # A line with no speaker is WhatsApp's own notice.
        if not said or not (words := _NOTICE.sub("", tidy(said["text"])).strip()):
            continue
        if messages and hour - last >= (shape.gap_hours or _GAP_HOURS):
            yield conversation_of(messages)
            messages = []
        messages.append(Message(line, words, speaker=said["speaker"], people=everyone, stamp=stamp[0]))
        last = hour
    if messages:
        yield conversation_of(messages)


def _hours(stamps: list[re.Match[str]], name: str) -> list[float]:
    """Each message's time. The phone's language orders the date: the order that fits the whole file wins."""
    readings = []
    for order in ("cba", "cab", "abc"):
        try:
            readings.append([_hour(stamp, order) for stamp in stamps])
        except ValueError:
            continue  # Some date does not exist in this order.
    if not readings:
        raise InputError(name, "some of its dates or times do not exist", "Export the chat again")
    # Month first comes with the twelve-hour clock.
    if stamps[0]["half"] and len(readings) > 1 and len(stamps[0]["a"]) < 4:
        readings[:2] = readings[1::-1]
    return min(readings, key=lambda hours: sum(later < earlier - 24 for earlier, later in pairwise(hours)))


def _hour(stamp: re.Match[str], order: str) -> float:
    year, month, day = (int(stamp[part]) for part in order)
    hour = int(stamp["hour"])
    if half := (stamp["half"] or stamp["part"] or "").lower():
        hour = hour % 12 + 12 * (half in ("p", "tarde", "noite"))
    moment = datetime(year + 2000 * (year < 100), month, day, hour, int(stamp["minute"]), tzinfo=UTC)
    return moment.timestamp() / 3600
