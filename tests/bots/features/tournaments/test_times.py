from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bots.features.tournaments.times import FURTHEST, parse_start
from core.machines.refusals import Refusal


def unix(text):
    return int(datetime.fromisoformat(text).timestamp())


FRIDAY_NOON = unix("2027-03-19 12:00+01:00")
ZONES = st.sampled_from(["UTC", "Europe/Berlin", "America/Santiago", "Australia/Lord_Howe", "Asia/Kathmandu"])
NOWS = st.integers(FRIDAY_NOON, FRIDAY_NOON + 3 * FURTHEST)


@pytest.mark.parametrize(
    ("text", "local"),
    [
        ("2027-03-21 19:00", "03-21 19:00"),
        ("2027-03-21T19:00", "03-21 19:00"),
        ("sunday 19:00", "03-21 19:00"),
        ("  SUN   7PM ", "03-21 19:00"),
        ("thurs at 7 pm", "03-25 19:00"),
        ("friday 19:00", "03-19 19:00"),
        ("friday 12:00", "03-26 12:00"),
        ("tomorrow 7:30pm", "03-20 19:30"),
        ("today 19:00", "03-19 19:00"),
        ("7pm", "03-19 19:00"),
        ("9:00", "03-20 09:00"),
        ("12am", "03-20 00:00"),
        ("12:30pm", "03-19 12:30"),
        ("in 2h", "03-19 14:00"),
        ("In 1D12H", "03-21 00:00"),
    ],
)
def test_reads_what_people_type(text, local):
    assert parse_start(text, FRIDAY_NOON, "Europe/Berlin") == unix(f"2027-{local}+01:00")


@pytest.mark.parametrize(
    ("now", "text", "expected"),
    [
        ("03-27 20:00+01:00", "7pm", "03-28 19:00+02:00"),
        ("03-27 20:00+01:00", "in 1d", "03-28 21:00+02:00"),
        ("03-27 20:00+01:00", "tomorrow 2:30am", "03-28 03:30+02:00"),
        ("10-24 20:00+02:00", "sunday 19:00", "10-31 19:00+01:00"),
        ("10-31 01:00+02:00", "02:30", "10-31 02:30+02:00"),
        ("10-31 02:45+02:00", "02:30", "10-31 02:30+01:00"),
    ],
)
def test_follows_the_clocks_when_they_change(now, text, expected):
    assert parse_start(text, unix(f"2027-{now}"), "Europe/Berlin") == unix(f"2027-{expected}")


REFUSED = {
    "start": ["", "7", "0am", "13pm", "24:00", "19:60", "someday 7pm", "in -2h", "2027-02-30 7pm"],
    "ambiguous_date": ["03/04/2027", "3/4 19:00", "03.04.2027 7pm", "03-04-27 19:00"],
    "no_clock": ["sunday", "mañana", "15 января"],
    "unclear": ["tomorrow at 9", "monday 26 March 19:00"],
    "past": ["today 11:00", "2027-03-19 12:00", "in 0s", "0001-01-01 00:00"],
    "too_far": ["in 367d", "2028-04-01 19:00", "9999-12-31 23:59", f"in {'9' * 50}d"],
}


@pytest.mark.parametrize(("why", "text"), [(why, text) for why, texts in REFUSED.items() for text in texts])
def test_says_why_it_refuses(why, text):
    with pytest.raises(Refusal) as caught:
        parse_start(text, FRIDAY_NOON, "Europe/Berlin")
    assert (caught.value.code, caught.value.why, caught.value.details) == ("bad_option", why, {"given": text})


def test_a_number_too_long_to_convert_is_unreadable():
    with pytest.raises(Refusal):
        parse_start(f"in {'9' * 5000}h", FRIDAY_NOON, "UTC")


NEARLY_TIMES = st.from_regex(
    r"(\d{4}-[01]\d-[0-3]\d[T ]|sun |today |in )?\d{1,2}(:[0-6]\d)?(am|pm|h|d)?", fullmatch=True
)


@settings(deadline=None)
@given(st.text() | NEARLY_TIMES, NOWS, ZONES)
def test_any_text_is_a_time_in_the_coming_year_or_is_refused(text, now, zone):
    try:
        assert now < parse_start(text, now, zone) <= now + FURTHEST
    except Refusal as refusal:
        assert refusal.why in REFUSED


@settings(deadline=None)
@given(NOWS, st.integers(2, 360 * 24 * 60), ZONES)
def test_a_written_time_reads_back_the_same(now, minutes, zone):
    def written(moment):
        return f"{datetime.fromtimestamp(moment, ZoneInfo(zone)):%Y-%m-%d %H:%M}"

    text = written(now + 60 * minutes)
    assert written(parse_start(text, now, zone)) == text


MONDAY_NOON = unix("2027-01-04 12:00+01:00")
PHRASES = {
    "01-04 12:30": ["en 30 minutos", "через полчаса", "in half an hour", "en media hora"],
    "01-04 13:00": ["через час", "in an hour", "dentro de una hora"],
    "01-04 13:30": ["in an hour and a half", "en una hora y media", "через полтора часа"],
    "01-04 14:00": ["in 2 hours", "two hours from now", "через 2 часа", "в 2 часа дня"],
    "01-04 21:00": ["tonight at 9", "esta noche a las 9", "сегодня в 9 вечера", "9 p.m."],
    "01-05 09:00": ["mañana a las 9 de la mañana", "tomorrow morning at 9", "завтра в 9 утра"],
    "01-05 20:00": ["tomorrow at 8pm", "mañana a las 20:00", "завтра в 20:00", "8pm tomorrow", "manana 20h"],
    "01-06 20:30": [
        "pasado mañana a las 8 y media de la tarde",
        "послезавтра в 20:30",
        "in 2 days at 8:30pm",
    ],
    "01-08 19:30": ["next friday 7:30 pm", "el próximo viernes a las 19:30", "в пятницу в 19:30"],
    "01-08 20:00": ["friday 19:00 UTC", "пятница 22:00 МСК", "friday 2pm new york time", "fri 21:00 UTC+2"],
    "01-09 12:00": ["saturday noon", "el sábado al mediodía", "в субботу в полдень"],
    "01-11 19:00": ["next monday 7pm", "в следующий понедельник в 19:00", "el lunes que viene a las 19:00"],
    "01-15 19:00": [
        *("Jan 15 19:00", "15 January 7pm", "15 de enero a las 19:00", "15 января в 19:00"),
        *("15.01.2027 19:00", "15/01/2027 19:00", "1/15/2027 7pm", "friday 15 January 19:00"),
        *("2027-01-15T18:00:00Z", "<t:1800036000:F>", "January 15th at 7pm", "the 15th at 7pm"),
    ],
}


@pytest.mark.parametrize(("local", "text"), [(at, text) for at, texts in PHRASES.items() for text in texts])
def test_reads_phrases_in_each_language(local, text):
    assert parse_start(text, MONDAY_NOON, "Europe/Madrid") == unix(f"2027-{local}+01:00")


def test_a_hall_may_be_on_a_fixed_offset():
    assert parse_start("tomorrow 19:00", MONDAY_NOON, "UTC+05:30") == unix("2027-01-05 19:00+05:30")
