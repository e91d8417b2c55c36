from string import Formatter

import pytest
from babel.messages.pofile import read_po

from bots.dispatch.feature import Features
from bots.features.menu.commands import help_topics
from bots.platforms.discord.tree import Translations
from bots.presentation.locales import FOLDER, languages
from bots.presentation.locales.update import in_source
from bots.presentation.text import Words, chips, msg
from bots.wiring import features_with, installed_plugins

TRANSLATED = languages()[1:]
COMMANDS = features_with(installed_plugins()).commands
translated = pytest.mark.parametrize("language", TRANSLATED)


def read(language):
    with (FOLDER / f"{language}.po").open("rb") as source:
        return read_po(source)


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def values_in(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name is not None}


def say(language, template, **values):
    return Words(language).plain(msg(template, **values))


@pytest.fixture(scope="module")
def sentences():
    return {(each.context, each.id) for each in in_source() if each.id}


def test_spanish_and_russian_ship_marked_as_model_translated():
    assert {"es", "ru"} <= set(TRANSLATED)
    assert all("Model-translated" in read(each).header_comment for each in ("es", "ru"))


@translated
def test_a_catalogue_has_every_sentence_with_its_values(language, sentences):
    catalogue = read(language)
    entries = [each for each in catalogue if each.id]
    assert {(each.context, each.id) for each in entries} == sentences, "run `make words`"
    for each in entries:
        wanted, texts = values_in(forms(each.id)[-1]), forms(each.string)
        assert all(texts) and not each.fuzzy, each.id
        assert len(texts) == (catalogue.num_plurals if each.pluralizable else 1), each.id
        assert all(values_in(text) | {"n"} == wanted | {"n"} for text in texts), each.id
        assert values_in(texts[-1]) == wanted, each.id


@pytest.mark.parametrize("language", languages())
def test_descriptions_fit_both_platforms_menus(language):
    described = [*COMMANDS, *(option for command in COMMANDS for option in command.typed_options)]
    texts = map(Words(language).plain, [*COMMANDS.groups.values(), *(each.description for each in described)])
    assert [text for text in texts if not 0 < len(text) <= 100] == []


@translated
async def test_no_answer_is_cut_short(chat, language):
    """The conformance suite does the same for every game's cards."""
    manager = chat.manager()
    await manager.balance()  # On Telegram, this opens the private chat.
    chat.speak(manager, language)
    await manager.says(f"/admin set language {language}")
    lines = ["/play", "/help", "/admin set", "/profile", "/forgetme", "/tournament new"]
    for line in [*lines, *(f"/help {topic}" for topic in help_topics(chat.app.services[Features]))]:
        answer = await manager.says(line)
        assert not answer.text.endswith("\n…"), line
        assert all(len(label) <= 32 for label in answer.buttons), line


def test_russian_counts_take_their_three_forms():
    counts = [Words("ru").plain(chips(count)) for count in (1, 3, 5, 21, 1011, -6)]
    assert counts == ["1 фишка", "3 фишки", "5 фишек", "21 фишка", "1\xa0011 фишек", "-6 фишек"]


async def test_cards_follow_the_hall_and_private_answers_the_player(chat):
    manager, ana, ben, eva = chat.manager(), *chat.members("Ana", "Ben", "Eva")
    await manager.says("/admin set language ru")
    for player, language in ((ana, "es-419"), (ben, "en-GB"), (eva, "uk")):
        await player.balance()
        chat.speak(player, language)
    for player, word in ((ana, "fichas"), (ben, "chips"), (eva, "фишек")):
        assert word in (await player.says("/balance")).text
    await ana.says("/rocket new 50")
    assert "50 фишек" in chat.channel[-1].text
    assert "50 фишек" in (await ben.says("/show")).text


async def test_a_list_in_the_group_stays_in_the_halls_language_whoever_turns_it(group):
    manager, ana = group.manager(), group.member("Ana")
    await manager.says("/admin set language ru")
    group.speak(ana, "es")
    await ana.presses(say("ru", "Ended"), await ana.says("/games", openly=True))
    assert say("ru", "Ended matches") in group.channel[-1].text


async def test_the_console_follows_its_hall_at_once_even_for_personal_commands(console):
    manager = console.manager()
    answer = await manager.says("/admin set language es")
    assert answer.text == say("es", "{name} is now {value}.", name="language", value="es")
    assert "erase" not in (await manager.says("/forgetme")).text.lower()


async def test_telegram_has_a_menu_in_each_language(group):
    await group.poller.set_menus()
    first = {code: menu[0]["description"] for (_, code), menu in group.server.menus.items()}
    pitch = "Pick a game or join an open table"
    assert first == {"": pitch} | {each: say(each, pitch) for each in TRANSLATED}


async def test_discord_has_descriptions_in_each_language_and_english_names(guild):
    tree = guild.client.tree
    give = await tree.get_command("give").get_translated_payload(tree, Translations())
    for each, meaning in ((give, COMMANDS["give"]), (give["options"][1], COMMANDS["give"].option("amount"))):
        es, ru = (Words(language).plain(meaning.description) for language in ("es", "ru"))
        assert each["description_localizations"].items() >= {"es-ES": es, "es-419": es, "ru": ru}.items()
        assert not each.get("name_localizations")
