"""How a fight is told: its turns, its ties and its tutorial."""

import re
from itertools import cycle

from bots.dispatch.buttons import button_id
from bots.dispatch.commands import Commands
from bots.dispatch.requests import Pressed
from bots.games.showdown import story
from bots.games.showdown.drafts import fitting_presets
from bots.presentation.cards import Button
from core.games.showdown.sheets import CharacterSheet, Street
from tests.bots.games.showdown.test_fights import duel
from tests.bots.games.showdown.test_pictures import WORDS, armed, play, view_of
from tests.games.showdown_opponents import SET_UPS


def told(street, plans):
    played, after = play(street, plans, cycle(range(1, 101)))
    return [WORDS.plain(line) for line in story.tell(played["record"], view_of(after))]


def test_a_busy_four_seat_turn_tells_every_aim():
    street = Street(tuple(CharacterSheet(*place) for place in SET_UPS[4]))
    lines = told(street, [f"9f:1:0,5f:aim:@{target}" for target in (2, 3, 0, 0)])
    assert ["draws a gun, aims at" in line for line in lines] == [True] * 4


def test_an_action_that_did_not_fit_is_named_and_blamed_on_delay():
    street = Street((armed("D5", 2, delay=4), armed("H5", 5)))
    assert told(street, ["5f:aim:@1", ""])[0] == "● Ada is too delayed to aim."


async def test_a_tie_is_not_called_a_draw(console):
    _, ana, ben = await duel(console, "turns:10")
    for player in (ana, ben) * 10:
        await player.says("/showdown plan pass")
    assert console.news("🤝 A tie between ● Ana, ■ Ben.")


async def test_a_stunned_player_is_offered_only_what_fits_and_is_never_left_stuck(console):
    stunned = []
    while not stunned:
        match, ana, ben = await duel(console)
        while not stunned and (view := await console.view(match))["status"] == "playing":
            stunned = [seat for seat in view["players"] if seat["delay"] >= 4]
            for seat, player in enumerate(() if stunned else (ana, ben)):
                fitting = fitting_presets(view, seat)
                await player.says(f"/showdown plan {next(iter(fitting.values())) or 'pass'}")
    player = (ana, ben)[stunned[0]["seat"]]
    assert "Aim and fire" not in (await player.says("/showdown plan")).buttons
    shared = Button("", "showdown preset", {"match": match, "turn": view["turn"], "preset": "draw_and_aim"})
    pressed = Pressed(button_id(shared, console.app.services[Commands]))
    answer = (await console.ask(player.account, pressed, "press")).message
    assert {"Next turn", "Pass"} & {key.label for row in answer.keys for key in row}, answer.text


async def test_the_tutorial_goes_through_its_lessons_in_order_and_shows_the_last_shot(club):
    ana = club.member("Ana")
    card, lessons = await ana.says("/showdown tutorial mode:classic"), []
    while asked := re.search(r"Press (.*?)(, then.*)?\.$", card.text, re.MULTILINE):
        lessons.append(re.match(r"🎓 Lesson (\d) of 5: (.*)", card.text).groups())
        card = await ana.presses(next(label for label in card.buttons if label.startswith(asked[1])), card)
        assert len(lessons) < 40
    assert lessons == sorted(lessons)
    assert list(dict(lessons).values()) == ["moving", "delay", "your gun", "aiming", "shooting"]
    assert ("Ana shoots ■ Bot-1" in card.text, "That is the whole game" in card.text) == (True, True)
    assert club.channel == []
