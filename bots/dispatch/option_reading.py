"""Turning what was typed, pressed or filled in into the values of a call's options."""

import asyncio
import json
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from bots.dispatch.call import Call
from bots.dispatch.commands import Command, Invocation
from bots.dispatch.options import Option
from bots.dispatch.parser import MAX_COMMAND_LENGTH, cleaned, parse_in_any_order, parse_options
from bots.dispatch.unclear import Reading, Unclear, labelled
from core.frozen import replace
from core.machines.refusals import Refusal

T = TypeVar("T")
MISREAD = ("bad_option", "out_of_range")  # What a value meets when it was meant for another option.
MOST_READINGS = 4


async def read_options(call: Call, invocation: Invocation) -> None:
    """Fill in `call.values`. A typed line is read in the declared order or, failing that, in any."""
    command, fixed = invocation.command, await _held(call, invocation) | invocation.options
    texts: dict[str, str] = {}
    try:
        texts = fixed | await _parsed(parse_options, invocation)
        await _read_given(call, command, texts)
    except Refusal as refusal:
        if refusal.why == "spaced_amount":
            raise await _completed(call, command, fixed, await _one_or_two(invocation, refusal)) from None
        if refusal.code not in MISREAD or not invocation.line:
            raise await _completed(call, command, fixed | texts, refusal) from None
        others = [fixed | each for each in await _parsed(parse_in_any_order, invocation)]
        others = [each for each in others if each != texts]
        await _read_one_of(call, invocation, others, texts, refusal)
    # What was given is checked before anything is looked up or asked for.
    for option in command.options:
        if option.name not in call.values:
            call.values[option.name] = await option.missing(call)


async def _one_or_two(invocation: Invocation, refusal: Refusal) -> Unclear:
    """The readings of a line with the likes of `1 500` in it: as one amount, and as two."""
    *head, last = refusal.details["given"].split()
    spaced = re.compile(" +".join(map(re.escape, [*head, last])))
    choices = []
    for between in ("", f" {refusal.details['option']}:"):
        line = spaced.sub("".join(head) + between + last, invocation.line, count=1)
        with suppress(Refusal):
            choices.append(await _parsed(parse_options, replace(invocation, line=line)))
    return Unclear(labelled(choices), refusal.why, **refusal.details)


async def _held(call: Call, invocation: Invocation) -> dict[str, str]:
    if not invocation.held:
        return {}
    if not (held := await call.recall(f"options:{invocation.held}")):
        raise Refusal("too_late", "forgotten")
    return dict(json.loads(held))


async def _parsed(parse: Callable[[str, Sequence[Option]], T], invocation: Invocation) -> T:
    if invocation.line and any(option.is_slow for option in invocation.asks):
        return await asyncio.to_thread(parse, invocation.line, invocation.asks)
    return parse(invocation.line, invocation.asks)


async def _read_given(call: Call, command: Command, given: Mapping[str, str]) -> None:
    texts = {name: cleaned(text) for name, text in given.items()}
    if sum(map(len, texts.values())) > MAX_COMMAND_LENGTH:
        raise Refusal("too_long", most=MAX_COMMAND_LENGTH)
    call.values = {}
    for option in command.options:
        if text := texts.get(option.name):
            call.values[option.name] = await option.read(text, call)


async def _read_one_of(
    call: Call,
    invocation: Invocation,
    others: Sequence[dict[str, str]],
    declared: dict[str, str],
    refusal: Refusal,
) -> None:
    """Take the one of `others` that can be read, now that the `declared` order has met a `refusal`."""
    command, read = invocation.command, []
    for texts in others[:MOST_READINGS]:
        try:
            await _read_given(call, command, texts)
            read.append((texts, call.values))
        except Refusal as other:
            if _strays(command, texts) < _strays(command, declared) or not declared:
                declared, refusal = texts, other
    if len(read) > 1:
        refusal = Unclear(labelled([texts for texts, _ in read]), given=invocation.line)
        declared = {}
    if len(read) != 1:
        raise await _completed(call, command, declared, refusal)
    call.values = read[0][1]


def _strays(command: Command, texts: Mapping[str, str]) -> int:
    """How many words went to options that do not recognise them. The reading with fewest was likely meant."""
    return sum(len(text.split()) for name, text in texts.items() if not command.option(name).recognises(text))


async def _completed(call: Call, command: Command, texts: Mapping[str, str], refusal: Refusal) -> Refusal:
    """A refusal whose readings, if it has any, are whole commands.

    Those that would be refused are dropped.
    """
    if not isinstance(refusal, Unclear):
        return refusal
    readings: list[Reading] = []
    faults: list[Refusal] = []
    for each in refusal.readings:
        try:
            readings.append(Reading(each.label, await _carried(call, command, {**texts, **each.options})))
        except Refusal as fault:
            faults.append(fault)
    call.values = {}
    return faults[0] if faults and not readings else refusal.with_readings(readings)


async def _carried(call: Call, command: Command, texts: Mapping[str, str]) -> dict[str, str]:
    """Options as a button holds them, since a press brings no mentions and is no reply to anyone."""
    carried = dict(texts)
    for option in command.options:
        value: Any = None
        if text := cleaned(texts.get(option.name, "")):
            with suppress(Unclear):  # That is asked about next.
                value = await option.read(text, call)
        elif option.names_player:
            value = await option.missing(call)
        if value is not None:
            carried[option.name] = option.carry(value)
    return carried
