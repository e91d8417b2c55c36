"""What people ask for. They mostly play what is waiting for them, and sometimes press any old button."""

import re
from collections import Counter, deque
from dataclasses import dataclass, field

from bots.dispatch.requests import Pressed, Role, Typed, person
from bots.presentation.messages import split_channel
from core.games.showdown.moves import MODES
from core.store.directory import Person, Place
from tests.clubs.direct import upload

from .platforms import PLATFORMS, ROLES

CHATS, PEOPLE_IN_A_CHAT = 4, 20
BUSY = 30  # Running matches and cups, past which none is opened.
KICKS = ("driven-low-left", "placed-high-right", "curler-left", "panenka")
SAVES = ("dive-low-left", "dive-high-right", "read", "star")
COMMUNITY = (
    "set season monthly",
    "set season_prizes 300 100",
    f"set champion_role {ROLES[0]}",
    "item Duke 20 lasts:10m",
    "item Film 20 kind:voucher stock:5",
    f"item Star 30 role:{ROLES[0]} lasts:2m",
    f"item Life 30 role:{ROLES[1]}",
)
FORMATS = (
    *("knockout", "knockout third:on", "double", "roundrobin", "swiss", "heats"),
    *("roundrobin every:2h", "swiss every:2h"),
    *("arena lasts:10m", "arena lasts:10m teams:Red,Blue", "arena lasts:10m teams:chats"),
)
SLOW_BUTTONS = ("showdown.film", "verify", "mydata")


@dataclass
class Player:
    person: Person
    place: Place
    role: Role
    answers: deque = field(default_factory=lambda: deque(maxlen=3))
    token: str = ""  # Their browser's session.


class Players:
    """Each habit is a coroutine that makes one or more requests through `ask`."""

    def __init__(self, random, model, chats, ask):
        self._random, self._model, self._chats, self._ask = random, model, chats, ask
        self.places = [Place(PLATFORMS[number % 2], f"chat{number}") for number in range(CHATS)]
        self._everyone = [
            Player(
                person(place.platform, f"{place.chat}-{number}", f"{place.chat}p{number}"),
                place,
                Role.MEMBER if number else Role.MANAGER,
            )
            for place in self.places
            for number in range(PEOPLE_IN_A_CHAT)
        ]
        self._by_person = {each.person: each for each in self._everyone}
        self._liking_for_rocket = random.choice((4, 15, 60))
        self._attended = Counter()
        self._habits = {
            self._play: 70,
            self._open: 10,
            self._press: 8,
            self._use_wallet: 5,
            self._shop: 3,
            self._look_for_game: 1,
            self._end_season: 0.2,
            self._face_keeper: 2,
            self._meddle: 2,
            self._organise: 1,
            self._keep_order: 1,
            self._import: 0.3,
            self._pair: 0.1,
            self._link: 0.15,
            self._erase: 0.1,
        }
        for rare in (
            self._meddle,
            self._organise,
            self._keep_order,
            self._import,
            self._pair,
            self._link,
            self._erase,
        ):
            self._habits[rare] *= random.choice((1, 1, 8))

    async def arrive(self):
        for place in self.places:
            await self._say(self._manager(place), "/admin set give_wait 0s")
            chatter = self._random.choice(("normal", "normal", "full", "quiet"))
            await self._say(self._manager(place), f"/admin set chatter {chatter}")
            for line in COMMUNITY:
                await self._say(self._manager(place), f"/admin {line}")
        await self._say(self._manager(self._pick(self.places)), "/admin set mod_log here")
        if self._random.random() < 0.7:
            await self._pair()
        manager = self._manager(self._pick(self.places))
        await self._say(manager, f"/tournament new game:rocket fee:20 format:{self._pick(FORMATS[:-1])}")
        for _ in range(5):
            await self._say(self._near(manager), "/tournament join")
        await self._say(manager, "/tournament start")

    def act(self):
        return self._random.choices(list(self._habits), list(self._habits.values()))[0]()

    async def _play(self):
        races = self._random.random() < 0.15
        free = [ref for ref in self._model.running if races or not self._attended[ref]]
        if not free:
            await self._open()
            return
        ref = self._pick(free)
        self._attended[ref] += 1
        view = self._model.running[ref].view(None)
        if ref.kind == "tournament":
            await self._attend(view)
        else:
            player, commands = self._next_moves(view)
            if not player.token and self._random.random() < 0.3:
                await self._say(player, "/web")
            for command in commands:
                await self._say(player, f"{command} match:{ref.id}")
        self._attended[ref] -= 1

    def _next_moves(self, view):
        game, host = view["game"], self._known(view["host"])
        if view["status"] == "waiting":
            if game != "rocket":
                return self._near(host), [f"/{game} join"]
            if len(view["players"]) >= self._random.randint(2, 8):
                return host, [f"/rocket start {self._load(view)}"]
            return self._not_racing(host), [f"/rocket join {self._load(view)}"]
        if view["deadline"] and view["deadline"] < self._model.latest_time:
            return self._known(self._pick(view["players"])["addr"]), ["/claim"]
        player = self._known(self._pick(view["awaited"] or [None]))
        if game == "rocket":
            return player, [f"/rocket load {self._load(view)}"]
        if game == "showdown":
            shots = [f"plan 5f:cock,6f:shoot:@{seat}" for seat in range(2)]
            moves = ["plan pass"] * 6 + ["plan 1f:ahead", *shots, "surrender"]
            return player, [f"/showdown {self._pick(moves)}"]
        choices = {"kick": KICKS, "keep": SAVES}
        parts = [view["attempt"]["next"]] if view.get("attempt") else choices
        return player, [f"/shootout {part} {self._pick(choices[part])}" for part in parts]

    async def _attend(self, cup):
        organiser, which = self._known(cup["organiser"]), f"tournament:{cup['id']}"
        if cup["phase"] == "paused":
            await self._say(organiser, f"/tournament resume {which}")
        elif cup["phase"] == "checkin" and cup["entrants"]:
            await self._say(self._known(self._pick(cup["entrants"])["addr"]), f"/tournament checkin {which}")
        elif cup["phase"] == "running":
            entrant = self._pick(cup["entrants"])["addr"]
            other, table = self._near(organiser), self._pick(cup["tables"] or [{"match": None}])["match"]
            rare = ["pause", "cancel", f"postpone match:{table} by:10m", f"add {other.person.name}"]
            rare += [f"{act} #{entrant}" for act in ("drop", "award", "reinstate")]
            rare += [f"replace #{entrant} {other.person.name}"]
            await self._say(organiser, f"/tournament {self._pick(rare + ['show', 'standings'] * 15)} {which}")
            if cup["lateEntry"]:
                player, act = self._pick(
                    [(other, "join"), *((self._known(entrant), act) for act in ("join", "rest"))]
                )
                await self._say(player, f"/tournament {act} {which}")
        elif len(cup["entrants"]) >= self._random.randint(3, 8):
            await self._say(organiser, f"/tournament start {which}")
        else:
            for _ in range(2):
                await self._say(self._near(organiser), f"/tournament join {which}")

    async def _open(self):
        if len(self._model.running) >= BUSY:
            return
        stake, timeout = self._pick((0, 10, 25, 400)), self._pick(("20s", "2m", "2m", "1h"))
        scoring = self._pick(("classic", "daring"))
        tables = {
            f"/rocket new bid:{stake} scoring:{scoring}": self._liking_for_rocket,
            f"/rocket practice scoring:{scoring}": 1,
            f"/shootout duel stake:{stake} timeout:{timeout}": 2,
            f"/shootout new 100 10 winby:1 timeout:{timeout}": 0.5,
            "/shootout practice winby:1": 0.5,
            f"/showdown new seats:{self._pick((2, 2, 3))} stake:{stake} turns:10 timeout:5m": 2,
            f"/showdown new mode:hearts seats:{self._pick((2, 2, 3))} stake:{stake} timeout:1m": 1,
            f"/showdown practice seats:2 mode:{self._pick(MODES)}": 0.2,
        }
        [command] = self._random.choices(list(tables), list(tables.values()))
        await self._say(self._not_racing(self._anyone()), command)

    async def _organise(self):
        if sum(ref.kind == "tournament" for ref in self._model.running) >= 3:
            return
        showdown = f"showdown mode:{self._pick(MODES)}"
        game = self._pick(("rocket", "rocket", "rocket mode:daring", "shootout", showdown))
        form = self._pick(FORMATS)
        timeout = "1h" if "every" in form else "5m"
        start = self._pick(("", "start:in 5m", "start:in 20m checkin:15m"))
        command = f"/tournament new game:{game} format:{form} fee:20 size:8 timeout:{timeout} {start}"
        await self._say(self._manager(self._pick(self.places)), command)

    async def _press(self):
        player = self._anyone()
        chat = self._pick((player.place.chat, player.place.chat, player.person.id))
        seen = self._pick([player.answers, self._chats.recent[player.place.platform, chat]])
        buttons = [key.id for row in self._pick(seen).keys for key in row] if seen else []
        if buttons := [each for each in buttons if not split_channel(each)[1].startswith(SLOW_BUTTONS)]:
            await self._push(player, self._pick(buttons))

    async def _face_keeper(self):
        player = self._anyone()
        answer = await self._say(player, "/shootout challenge")
        for _ in range(self._pick((2, 5, 5))):
            answer = await self._choose(player, self._pick(("Left", "Middle", "Right")), answer)

    async def _use_wallet(self):
        player = self._anyone()
        gift = f"/give {self._near(player).person.name}"
        commands = [f"{gift} {self._random.randint(1, 600)}"] * 3 + [gift, "/daily", "/balance"]
        commands.append(f"/away {self._pick(('3h', 'off'))}")
        answer = await self._say(player, self._pick([*commands, f"/notify {self._pick(('dm', 'channel'))}"]))
        if answer and answer.keys:
            await self._push(player, self._pick(answer.keys[0]).id)

    async def _shop(self):
        player = self._anyone()
        offer = await self._say(player, f"/shop {self._pick(('Duke', 'Film', 'Star', 'Star', 'Life'))}")
        await self._choose(player, "Buy", offer)
        if self._random.random() < 0.2:
            manager = self._manager(player.place)
            shop = await self._say(manager, "/shop")
            await self._choose(manager, "Honour", await self._choose(manager, "Vouchers", shop))

    async def _look_for_game(self):
        await self._say(self._anyone(), f"/lfg {self._pick(('rocket', 'shootout', 'showdown', 'off'))}")

    async def _end_season(self):
        manager = self._manager(self._pick(self.places))
        await self._say(manager, self._pick(("/admin fund 500", "/admin withdraw 50")))
        await self._choose(manager, "Confirm", await self._say(manager, "/admin season"))

    async def _meddle(self):
        player = self._anyone()
        manager = self._manager(player.place)
        views = [each.view(None) for ref, each in self._model.running.items() if ref.kind == "match"]
        if not views or self._random.random() < 0.3:
            await self._say(manager, f"/admin grant {player.person.name} {self._pick((900, -50))}")
            return
        view = self._pick(views)
        seated = self._known(self._pick(view["players"] or [{"addr": view["host"]}])["addr"])
        who, command = self._pick(
            [
                (self._manager(seated.place), "/admin void"),
                (seated, f"/{view['game']} cancel"),
                (seated, f"/{view['game']} {'forfeit' if view['game'] == 'shootout' else 'leave'}"),
                (seated, "/claim"),
                (seated, "/show"),
                (seated, "/bot"),
            ]
        )
        await self._say(who, f"{command} match:{view['id']}")

    async def _keep_order(self):
        player = self._anyone()
        manager, name = self._manager(player.place), player.person.name
        match self._pick(("bar", "reverse", "reverse", "reset", "stats")):
            case "bar":
                await self._say(manager, f"/admin ban {name} lasts:{self._pick(('1m', '1h'))} reason:testing")
            case "reverse":
                card = await self._say(manager, f"/admin player {name}")
                if ids := [each["id"] for each in (card.data if card else {}).get("items", ()) if each["id"]]:
                    await self._say(manager, f"/admin reverse {self._pick(ids)}")
            case "reset":
                card = await self._say(manager, f"/admin reset {self._pick((name, name, 'all'))}")
                for label in ("Void them", "Continue", "Confirm"):
                    card = await self._choose(manager, label, card) or card
            case _:
                await self._say(manager, "/admin stats")

    async def _import(self):
        manager = self._manager(self._pick(self.places))
        rows = [f"{self._near(manager).person.id},{self._random.randrange(3000)}" for _ in range(8)]
        content = "\n".join(["id,balance", *rows]).encode()
        preview = await self._ask(
            manager, Typed(f"/admin import {self._pick('1120')}"), attached=upload(content)
        )
        await self._choose(manager, "Confirm", preview)

    async def _pair(self):
        host, guest = (self._manager(place) for place in self._random.sample(self.places, 2))
        if self._model.running and self._random.random() < 0.4:
            await self._choose(guest, "Unpair", await self._say(guest, "/admin unpair"))
        elif code := _code_in(await self._say(host, "/admin pair")):
            await self._choose(guest, "Confirm", await self._say(guest, f"/admin pair {code}"))

    async def _link(self):
        first, second = self._anyone(), self._anyone()
        issued = await self._say(first, "/link")
        if code := _code_in(issued):
            await self._choose(second, "Confirm", await self._say(second, f"/link {code}"))
            await self._choose(first, "Confirm", await self._choose(first, "Continue", issued))

    async def _erase(self):
        player = self._anyone()
        await self._choose(player, "Confirm", await self._say(player, "/forgetme"))

    async def _choose(self, player, label, message):
        buttons = [key.id for row in message.keys for key in row if label in key.label] if message else []
        return await self._push(player, buttons[0]) if buttons else None

    async def _say(self, player, text):
        return await self._ask(player, Typed(text))

    async def _push(self, player, button):
        channel, button = split_channel(button)
        return await self._ask(player, Pressed(button), channel)

    def _pick(self, choices):
        return self._random.choice(choices)

    def _load(self, race):
        if race["mission"]["scoring"] == "daring":
            return f"risk:{self._random.randint(1, 5)}"
        return f"{self._random.randint(30, 100)} {self._random.randint(0, 70)}"

    def _anyone(self):
        return self._pick(self._everyone)

    def _known(self, addr):
        return self._by_person.get(self._model.requests.people.get(addr)) or self._anyone()

    def _near(self, player):
        """Mostly from the same chat. Another chat may be paired with it."""
        if self._random.random() < 0.15:
            return self._anyone()
        return self._pick([each for each in self._everyone if each.place == player.place])

    def _not_racing(self, player):
        races = [each for each in self._model.running.values() if each.machine.name == "rocket"]
        racing = {self._known(addr).person for each in races for addr in each.state.seating.people}
        near = [self._near(player) for _ in range(5)]
        return next((each for each in near if each.person not in racing), player)

    def _manager(self, place):
        return next(each for each in self._everyone if each.place == place)


def _code_in(message):
    found = message and re.search(r"\b[A-Z2-9]{5}-[A-Z2-9]{5}\b", message.text)
    return found and found[0]
