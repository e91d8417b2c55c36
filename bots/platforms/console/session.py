"""Carries out console lines: who speaks, what they type or press, and the passing of time."""

import re
from pathlib import Path

from bots.app import App
from bots.background.reseeding import reseed_if_restored
from bots.dispatch.file_option import local_file
from bots.dispatch.refusals import refusal_text
from bots.dispatch.requests import Audience, Pressed, Request, Role, Said, Typed, person
from bots.dispatch.values import parse_duration
from bots.platforms.console.printers import Printer
from bots.platforms.console.screen import CONSOLE, PLATFORM, Screen
from bots.presentation.messages import say, split_channel
from bots.presentation.text import UNRULY, Code, Joined, Text, Words, msg
from bots.settings.model import BadSettings
from core.engine.clock import ManualClock
from core.frozen import frozen
from core.machines.refusals import Refusal
from core.store.directory import Person, Place, name_key
from core.store.port import SERVED_NOTE
from core.store.reads import NextDue, Notes
from core.store.writes import PutNotes

YOU = "you"
MANAGERS = (YOU, "admin")
CHANNEL = Place(PLATFORM, "hall")
SPEAKER = re.compile(r"(?!(?:press|wait)\s)([^\s/:][^:]{0,63}):(?:\s+|(?=/|press\s)|$)(.*)", re.IGNORECASE)
VERB = re.compile(r"(press|wait)(?:\s+(.*))?", re.IGNORECASE)
NAMED = re.compile(r"(?:^|\s|player[:=])[\"']?(@?[^\s\"':=#]+)(?=[\"']?(?:\s|$))", re.IGNORECASE)
LATEST_TIME = 200_000_000_000  # Well before the year 10,000, which dates cannot show.
LABELS_OFFERED = 12


@frozen
class _Asked:
    button: str
    message_id: str


class Session:
    def __init__(self, app: App, clock: ManualClock, printer: Printer, screen: Screen, run: int) -> None:
        self.app = app
        self.screen = screen
        self.words = Words()  # In the hall's language, as of the start or the last reply.
        self._clock = clock
        self._printer = printer
        self._run = run
        self._number = 0
        self._asked: dict[str, _Asked] = {}

    @classmethod
    async def open(
        cls, app: App, clock: ManualClock, printer: Printer, folder: Path, start: float, seed: str | None
    ) -> "Session":
        """Start a console session.

        `clock` starts at zero, and is set to where the store left off or else to `start`.
        """
        services = app.services
        if await services.store.read(Notes(SERVED_NOTE)):
            raise BadSettings(
                "This store has served Discord or Telegram, and the console could act as anyone in it. "
                "Name another folder with --data, or leave it out to practise."
            )
        notes = await services.store.read(Notes("console."))
        clock.advance(float(notes.get("console.clock", start)) - clock.now())
        run = int(notes.get("console.runs", 0)) + 1
        if seed is not None:
            services.entropy.seed(f"{run}|{seed}")
        screen = Screen(run, folder / "shown", services.vault, printer.show)
        screen.restore(notes)
        app.announcer.add(screen)
        session = cls(app, clock, printer, screen, run)
        await session.save()
        await reseed_if_restored(services)
        session.words = Words(await services.language_at(CHANNEL))
        return session

    async def save(self) -> None:
        counters = {"console.clock": repr(self._clock.now()).encode(), "console.runs": b"%d" % self._run}
        await self.app.services.store.run(PutNotes({**counters, **self.screen.changed_notes()}))

    async def line(self, line: str) -> None:
        """Carry out one line, and print all that follows from it."""
        self._number += 1
        line = UNRULY.sub(" ", line).strip().removeprefix("\ufeff")
        self._printer.begin(self._number, line)
        if line and not line.startswith("#"):
            spoken = SPEAKER.fullmatch(line)
            await self._act(*((spoken[1].strip(), spoken[2]) if spoken else (YOU, line)))
            await self.app.settle()
            await self.save()
        self._printer.done()

    async def _act(self, name: str, text: str) -> None:
        verb = VERB.fullmatch(text)
        if verb and verb[1].lower() == "wait":
            return await self._wait(name, verb[2] or "")
        asked = self._asked.pop(name_key(name), None)
        if verb:
            return await self._press(name, verb[2] or "")
        if text.startswith("/"):
            return await self._dispatch(name, Typed(text), text)
        if asked:
            return await self._dispatch(name, Pressed(asked.button, text), text, asked.message_id)
        if self.screen.find(name, text):
            return await self._press(name, text)
        return await self._dispatch(name, Typed(text), text)

    async def _press(self, name: str, label: str) -> None:
        found = self.screen.find(name, label)
        if found is None:
            labels = list(dict.fromkeys(key.label for _, key in self.screen.visible(name)))[:LABELS_OFFERED]
            text = (
                msg("You can see no such button. You can press: {labels}.", labels=Joined(labels))
                if labels
                else msg("You can see no buttons. {play} shows some.", play=Code("/play"))
            )
            return await self._refuse(name, "no_such_button", text)
        message_id, key = found
        _, button = split_channel(key.id)
        if form := self.app.dispatcher.form(button, self.words.language):
            self._asked[name_key(name)] = _Asked(button, message_id)
            await self.screen.post(form.prompt, name)
            return None
        return await self._dispatch(name, Pressed(button), "", message_id)

    async def _dispatch(self, name: str, said: Said, text: str, pressed: str | None = None) -> None:
        role = Role.MANAGER if name_key(name) in MANAGERS else Role.MEMBER

        async def role_in(place: Place) -> Role:
            return role

        key = f"console:{self._run}:{self._number}"
        request = Request(
            key, CONSOLE, _person(name), CHANNEL, role_in, people=_mentioned(text), open_path=local_file
        )
        reply = await self.app.dispatcher.handle(request, said)
        self.words = Words(reply.language)
        if isinstance(said, Pressed) and said.answer is not None and pressed and reply.is_typo:
            self._asked[name_key(name)] = _Asked(said.button, pressed)
        if reply.audience is Audience.PUBLIC:
            await self.app.announcer.adopt(reply, CHANNEL, await self.screen.send(CHANNEL, reply.message, ""))
        else:
            in_place = pressed is not None and reply.replaces and self.screen.is_private(pressed)
            await self.screen.post(reply.message, name, pressed if in_place else None)

    async def _wait(self, name: str, duration: str) -> None:
        seconds = parse_duration(duration[:100])
        if seconds is None or self._clock.now() + seconds > LATEST_TIME:
            return await self._refuse(
                name, "bad_option", refusal_text(Refusal("bad_option", "duration", given=duration))
            )
        until = self._clock.now() + seconds
        await self.app.settle()
        while (
            due := await self.app.services.store.read(NextDue(self._clock.now()))
        ) is not None and due <= until:
            self._clock.advance(due - self._clock.now())
            await self.save()
            await self.app.settle()
        self._clock.advance(until - self._clock.now())
        return None

    async def _refuse(self, name: str, code: str, text: Text) -> None:
        await self.screen.post(say(text, self.words, code), name)


def _person(name: str) -> Person:
    return person(PLATFORM, name_key(name), name, name)


def _mentioned(text: str) -> dict[str, Person | None]:
    """Someone who has not spoken yet can be named with `@`, or by an admin command. A typo cannot."""
    by_admin = text.lower().startswith("/admin")
    words = [word for word in NAMED.findall(text) if by_admin or word.startswith("@")]
    return {word: _person(word.removeprefix("@")) for word in words if word != "@"}
