"""The setting that names a hall's chips."""

from dataclasses import dataclass

from bots.dispatch.call import Call
from bots.dispatch.options import Phrase
from bots.dispatch.setting_groups import SettingGroup
from bots.presentation.currency import SETTING, Currency
from bots.presentation.text import msg
from core.machines.refusals import Refusal

MOST_FORMS, LONGEST_FORM, LONGEST_EMOJI = 3, 16, 8
USUAL = ("none", "chip", "chips", "chip, chips")


@dataclass(frozen=True)
class CurrencyName(Phrase):
    """Its value is "" for the usual name, which unlike a hall's own is translated."""

    async def read(self, text: str, call: Call) -> str:
        currency = Currency.parse(await super().read(text, call))
        lengths = [len(form) for form in currency.forms]
        # A server's own emoji is markup, which no other platform could show.
        if not 0 < len(lengths) <= MOST_FORMS or max(lengths) > LONGEST_FORM or "<" in text:
            raise Refusal("bad_option", "currency", most=LONGEST_FORM)
        if len(currency.emoji) > LONGEST_EMOJI:
            raise Refusal("bad_option", "currency", most=LONGEST_FORM)
        return "" if str(currency).lower() in USUAL else str(currency)


CURRENCY = CurrencyName(
    SETTING,
    msg("What the play money is called: singular, plural and an emoji"),
    default="",
    group=SettingGroup.CHIPS,
)
