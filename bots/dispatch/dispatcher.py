"""Carries a request from any adapter to its command, and always comes back with a reply."""

import logging
import secrets
from contextlib import nullcontext, suppress

from bots.dispatch import pickers
from bots.dispatch.access import check_access
from bots.dispatch.arrivals import arrive, arrive_unrecorded
from bots.dispatch.board_button import with_board_button
from bots.dispatch.buttons import button_id, fits, parse_button
from bots.dispatch.call import Call
from bots.dispatch.commands import Commands, Invocation, declared
from bots.dispatch.heartbeats import Heartbeats
from bots.dispatch.once_tokens import once_token
from bots.dispatch.option_reading import read_options
from bots.dispatch.options import Amount
from bots.dispatch.overheard import misspelt_secret, refuse_secret, shows_secret
from bots.dispatch.parser import cleaned, find_command, parse_options
from bots.dispatch.questions import share_confirmation, with_readings
from bots.dispatch.rate_limit import RequestLimit
from bots.dispatch.refusals import refusal_card, refusal_text
from bots.dispatch.requests import Audience, Form, Pressed, Reply, Request, Said, Slash, Typed
from bots.dispatch.services import Services
from bots.dispatch.unclear import Unclear
from bots.presentation.cards import Button, Card
from bots.presentation.messages import Key, Message, say
from bots.presentation.text import Code, Words, msg, players_in
from bots.presentation.wording import reader_in
from core.engine.engine import RequestKeys
from core.engine.journal import Outcome
from core.engine.loaded import Loaded
from core.frozen import replace
from core.machines.machine import UnknownRules
from core.machines.refusals import Refusal
from core.store.directory import Place
from core.store.port import InDoubt, StorageDown

log = logging.getLogger(__name__)


class Dispatcher:
    def __init__(self, services: Services, heartbeats: Heartbeats) -> None:
        self._services = services
        self._commands = services[Commands]
        self._heartbeats = heartbeats
        self._limit = RequestLimit(services.settings.request_limit, services.clock)

    async def handle(self, request: Request, said: Said) -> Reply:
        metrics = self._services.metrics
        with metrics.answer_time.time(), self._services.priority.request(), Loaded():
            reply = await self._answer(request, said)
        if reply.message.refusal:
            metrics.refusals.labels(reply.message.refusal).inc()
        return reply

    async def _answer(self, request: Request, said: Said) -> Reply:
        call = None
        try:
            if request.is_limited and not self._limit.allows(request.person.account, request.key):
                raise Refusal("slow_down")
            if request.connection:  # An outage that has just ended must be on record before any move.
                await self._heartbeats.beat(request.connection)
            try:
                invocation = _invocation(said, self._commands)
            except Refusal as unknown:
                call = await arrive(self._services, request)
                return await _reply(call, await _refused(call, await _or_secret(call, said, unknown)))
            command = invocation.command
            call = await (arrive_unrecorded if command.personal else arrive)(self._services, request)
            call.command, call.once = command, invocation.once
            try:
                card = await _run(call, invocation)
            except Refusal as refusal:
                return await _reply(call, await _refused(call, refusal))
            except UnknownRules:
                return await _reply(call, await _refused(call, Refusal("not_allowed", "rules_missing")))
            return await _reply(call, card, replaces=invocation.replaces)
        except Exception as error:
            return _failure(error, Words(request.language), accepted=call is not None and call.accepted)

    def form(self, button: str, language: str = "en") -> Form | None:
        """What a button asks for before it acts. Needs no storage, because a modal cannot be deferred."""
        try:
            invocation = parse_button(button, self._commands)
        except Refusal:
            return None
        return pickers.form(button, invocation, Words(language)) if invocation.asks else None

    async def complete(self, request: Request, command: str, option: str) -> list[tuple[str, str]]:
        """Labels and values to offer while an option is being typed."""
        if request.connection and not self._limit.allows(f"typing:{request.person.account}", request.key):
            return []
        call = await arrive(self._services, request)
        try:
            await check_access(call, self._commands[command])
        except Refusal:
            return []
        choices = await self._commands[command].option(option).suggestions(call)
        players = {player for label, _ in choices for player in players_in(label)}
        reader = reader_in(call.settings, call.language_for(Audience.PRIVATE))
        words = await self._services.wording.words(players, call.hall, request.person.platform, reader)
        return [(words.plain(label), value) for label, value in choices]

    async def ask_to_press(self, key: str, place: Place, text: str) -> tuple[Message, bool]:
        """Ask an anonymous sender to confirm by a button, which names them.

        For a sender with no account of their own: their command as a button, and if it held a secret.
        """
        commands, words = self._commands, Words(await self._services.language_at(place))
        command, options, had_secret = commands["play"], {}, False
        try:
            command, rest = find_command(cleaned(text), commands)
        except Refusal:
            if meant := misspelt_secret(cleaned(text), commands):
                command, had_secret = meant[0], True
        else:
            had_secret = shows_secret(command, rest)
            with suppress(Refusal):
                options = {} if had_secret else parse_options(rest, command.typed_options)
        # Anyone can press it, so an amount to pay is asked for again, in private.
        for option in command.options:
            if isinstance(option, Amount) and option.required:
                options.pop(option.name, None)
        once = once_token(key, self._services.clock.now())
        options = options if fits(Button("", command.name, options, once=once), commands) else {}
        button = button_id(Button("", command.name, options, once=once), commands)
        message = say(refusal_text(Refusal("not_allowed", "anonymous")), words, "not_allowed")
        return replace(
            message, keys=[[Key(" ".join([f"/{command.name}", *options.values()]), button)]]
        ), had_secret


def _invocation(said: Said, commands: Commands) -> Invocation:
    match said:
        case Typed():
            command, rest = find_command(cleaned(said.text), commands)
            return Invocation(command, {}, asks=command.typed_options, line=rest)
        case Slash():
            return Invocation(commands[said.name], dict(said.options))
        case Pressed():
            button, answer = parse_button(said.button, commands), said.answer or {}
            if isinstance(answer, str):
                in_order = [replace(option, by_name=False) for option in button.asks]
                return replace(button, asks=in_order, line=cleaned(answer))
            asked = {option.name: answer[option.name] for option in button.asks if option.name in answer}
            return replace(button, options=button.options | asked)


async def _run(call: Call, invocation: Invocation) -> Card:
    command = invocation.command
    await refuse_secret(call, command, invocation.line)
    await check_access(call, command)
    await read_options(call, invocation)
    for option in command.options:
        if option.required and call[option.name] is None:
            return pickers.picker(call, command, option, await option.suggestions(call))
    if confirmation := await share_confirmation(call, command):
        return confirmation
    result = await command.run(call)
    if isinstance(result, Card) and result.refusal:
        # Stored like any refusal, so that a repeat of the request cannot act after all.
        first = await call.services.engine.refuse(RequestKeys(call.request.key), Refusal("refused_before"))
        result = result if first.refusal else first
    return await _receipt(call, result) if isinstance(result, Outcome) else result


async def _refused(call: Call, refusal: Refusal) -> Card:
    """A repeated request gets its first answer, even if the hall has moved on since."""
    try:
        outcome = await call.services.engine.refuse(RequestKeys(call.request.key), refusal)
        return await _receipt(call, outcome.accepted())
    except Refusal as first:
        card, command = refusal_card(first, call), declared(call)
        if command and isinstance(refusal, Unclear) and refusal.readings and first.why == refusal.why:
            return await with_readings(card, call, command, refusal)
        return card


async def _or_secret(call: Call, said: Said, unknown: Refusal) -> Refusal:
    """The refusal of an unknown command. One that misspells a secret is treated as the right spelling is."""
    if isinstance(said, Typed) and (meant := misspelt_secret(cleaned(said.text), call.services[Commands])):
        try:
            await refuse_secret(call, *meant, is_misspelt=True)
        except Refusal as secret:
            return secret
    return unknown


async def _reply(call: Call, card: Card, *, replaces: bool = False) -> Reply:
    command = declared(call)
    audience = Audience.PRIVATE if card.private or command is None else command.audience
    language = call.language_for(audience, replaces=replaces)
    request = call.request
    if not request.signed_in:
        card = with_board_button(call.services, card, request.person.platform, call.visit.channel)
    if not request.wants_picture:
        card = replace(card, picture=None)
    # A private picture, such as a plan's, is a step towards a move.
    can_wait = card.picture is not None and not call.accepted and audience is not Audience.PRIVATE
    with call.waiting_long() if can_wait else nullcontext():
        message = await call.services.wording.finish(
            card,
            call.hall,
            call.settings,
            request.person.platform,
            language,
            can_wait=can_wait,
            shows_data=request.platform.shows_data or request.signed_in is not None,
        )
    return Reply(
        message,
        audience,
        call.visit.channel,
        replaces,
        card.quiet,
        card.live,
        call.exposed_secret,
        language=language,
        in_own_chat=card.in_own_chat,
    )


async def _receipt(call: Call, outcome: Outcome) -> Card:
    call.accepted = True
    card = Card([] if outcome.repeat else [msg("Done.")])
    # A form's answer can be repeated after the form has been forgotten.
    # And a request can, after its player has been linked or erased and has another id.
    is_theirs = not outcome.repeat or outcome.actor in (None, call.player)
    if (command := declared(call)) and command.receipt and is_theirs:
        with suppress(Refusal):  # The move stands, though there may be no more to show of it.
            card = await command.receipt(call, outcome)
    if outcome.repeat:
        return replace(card, lines=[*card.lines, msg("That was done already, so I have not done it again.")])
    return card


def _failure(error: Exception, words: Words, *, accepted: bool) -> Reply:
    if isinstance(error, Refusal) and not accepted:
        return Reply(say(refusal_text(error), words, error.code))
    if isinstance(error, StorageDown):
        log.warning("Storage is down: %s", error)
        if accepted:
            return Reply(say(msg("Done."), words))
        refusal = Refusal("try_again", "in_doubt") if isinstance(error, InDoubt) else Refusal("try_again")
        return Reply(say(refusal_text(refusal), words, "try_again"), storage_down=True)
    error_id = secrets.token_hex(4)
    log.error("Error %s", error_id, exc_info=error)
    if accepted:
        text = msg(
            "That went through, but I failed to describe it. The error's id is {id}.", id=Code(error_id)
        )
        return Reply(say(text, words))
    text = msg(
        "Something went wrong on my side. Please tell the bot's operator this id: {id}", id=Code(error_id)
    )
    return Reply(say(text, words, "internal_error"))
