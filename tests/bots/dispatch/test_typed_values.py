"""Amounts, durations and zones, as people write them in each language."""

import subprocess
import sys

import pytest

from bots.dispatch.values import amount_readings, parse_amount, parse_duration, parse_share
from bots.dispatch.zones import zones_named
from tests.clubs.club import DAY, HOUR, MINUTE, START


def cases(table):
    return [(text, meaning) for meaning, texts in table.items() for text in texts]


@pytest.mark.parametrize(
    ("language", "text", "amount"),
    [
        ("en", "1e2", 100),
        ("en", "1b", 10**9),
        ("en", "2.5 million", 2_500_000),
        ("en", "50 chips", 50),
        ("en", "1млн", 10**6),
        ("en", "1e-2", None),
        ("en", "5 apples", None),
        ("ru", "1,5к", 1500),
        ("ru", "3 тыс.", 3000),
        ("ru", "2 млрд", 2 * 10**9),
        ("es", "2 mil", 2000),
        ("es", "1,5 millones", 1_500_000),
        ("es", "2.000 fichas", 2000),
    ],
)
def test_amounts(language, text, amount):
    assert parse_amount(text, language) == amount


def test_mil_is_unclear_in_english():
    assert amount_readings("2 mil", "en") == [2000, 2_000_000]


SHARES = {
    100: ["all", "max", "todo", "все", "Всё", "all-in", "ва-банк"],
    50: ["half", "50%", "mitad", "половина", "la mitad", "50 %"],
    None: ["0%", "101%", "-5%", "50", "most"],
}
DURATIONS = {
    5 * MINUTE: ["5 minutes", "5 mins", "cinco minutos", "пять минут"],
    10 * MINUTE: ["10 минут", "10 мин"],
    90 * MINUTE: ["1 hour 30 min", "1.5h", "1h30", "1 hora y 30 minutos", "полтора часа"],
    HOUR: ["an hour", "una hora", "час"],
    2 * DAY: ["2 días", "2 dias", "двое суток", "48 hrs"],
    7 * DAY: ["1 week", "1w", "una semana", "неделя"],
    None: ["5", "1 month", "2 hours ago", "tomorrow", "5 minutes 1 hour", "0.5s"],
}
ZONES = {
    "Europe/Madrid": ["Madrid", "Мадрид", "barcelona", "europe/madrid"],
    "America/New_York": ["new york", "Nueva York", "Нью-Йорк", "EST"],
    "Europe/Moscow": ["Москва", "МСК", "Moscú", "Питер", "по Москве"],
    "America/Los_Angeles": ["PST", "pacific time"],
    "Asia/Tokyo": ["Japón", "Япония", "tokyo"],
    "CET": ["CET", "cest"],
    "UTC+03:00": ["UTC+3", "GMT+3", "+03:00", "utc +3"],
    "UTC+05:30": ["UTC+5:30"],
    "UTC-04:00": ["UTC−4"],
    None: ["localtime", "Factory", "UTC+25", "Atlantis", "../etc"],
}


@pytest.mark.parametrize(("text", "percent"), cases(SHARES))
def test_shares(text, percent):
    assert parse_share(text) == percent


@pytest.mark.parametrize(("text", "seconds"), cases(DURATIONS))
def test_durations(text, seconds):
    assert parse_duration(text) == seconds


@pytest.mark.parametrize(("text", "zone"), cases(ZONES))
def test_zones(text, zone):
    assert zones_named(text, START) == ([zone] if zone else [])


def test_dateparser_is_not_loaded_until_it_is_needed():
    script = (
        "import sys; from bots.features.tournaments.times import parse_start;"
        "[parse_start(text, 0, 'UTC') for text in ('in 2h', 'friday 19:00')];"
        "sys.exit('dateparser' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
