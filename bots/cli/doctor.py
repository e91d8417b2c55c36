"""`playhall doctor`: runs every check, and prints each finding with its fix."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from bots import app
from bots.cli.platform_checks import check_platform
from bots.cli.settings_checks import check_env_file, check_settings
from bots.cli.terminal import say
from bots.dispatch.problems import location
from bots.gamekit.installed import BadPlugin
from bots.settings.faults import bad_settings
from bots.settings.model import BadSettings, Reading, Settings, read_settings, revealed
from bots.settings.tokens import PlatformTitle
from bots.wiring import installed_plugins
from core.frozen import frozen
from core.store.findings import Finding, Verdict

COLOURS = {Verdict.OK: "green", Verdict.WARNING: "yellow", Verdict.FAILED: "red"}
LABEL = "{:<5}{:<13}"
MOST_PROBLEMS_NAMED = 20
SHORTEST_SECRET = 8  # Hiding a shorter one would blot out ordinary words.


@frozen
class Diagnosis:
    has_failures: bool
    has_bad_settings: bool


@frozen
class _Check:
    subject: str
    run: Callable[[], Iterable[Finding]]
    needs: tuple[str, ...] = ()  # If one of these settings is bad, it would look in the wrong place.


def examine(data: Path | None) -> Diagnosis:
    try:
        reading = read_settings(data)
    except BadSettings as error:
        _print(Finding(Verdict.FAILED, ".env", str(error)), [])
        say("Nothing else can be checked until the settings can be read.")
        return Diagnosis(has_failures=True, has_bad_settings=True)
    faults, counts = bad_settings(reading), Counter[Verdict]()
    for check in _checks(reading, faults):
        for finding in _findings(check, faults):
            _print(finding, reading.settings.secrets)
            counts[finding.verdict] += 1
    failures, warnings = counts[Verdict.FAILED], counts[Verdict.WARNING]
    say()
    say(f"{'FAILED' if failures else 'OK'}: failures: {failures}; warnings: {warnings}. Nothing was changed.")
    return Diagnosis(has_failures=bool(failures), has_bad_settings=bool(faults))


def _checks(reading: Reading, faults: dict[str, str]) -> Iterator[_Check]:
    settings = reading.settings
    yield _Check("Settings", partial(check_settings, reading, faults))
    yield _Check(".env", partial(check_env_file, reading))
    needs = ("PLAYHALL_DATA", "PLAYHALL_DATABASE_URL", "PLAYHALL_KEY")
    yield _Check("Database", partial(app.inspect_store, settings), needs)
    yield _Check("Redis", lambda: [app.inspect_redis(settings)], ("PLAYHALL_REDIS_URL",))
    tokens: dict[PlatformTitle, str | None] = {
        "Discord": revealed(settings.discord_token),
        "Telegram": revealed(settings.telegram_token),
    }
    for platform, token in tokens.items():
        name = f"{platform.upper()}_TOKEN"
        if token or name in faults:
            run = partial(check_platform, platform, settings, token or "")
            yield _Check(platform, run, (name, f"PLAYHALL_{platform.upper()}_API_URL"))
        else:
            yield _Check(platform, partial(list, [Finding(Verdict.SKIPPED, platform, f"{name} is not set.")]))
    yield _Check("In play", partial(_refusals, settings), needs)
    yield _Check("Games", partial(_games, settings), needs)


def _games(settings: Settings) -> Iterator[Finding]:
    """Games that cannot be loaded, and matches whose deadlines keep failing."""
    faults: list[BadPlugin] = []
    names = ", ".join(each.name for each in installed_plugins(faults.append))
    for fault in faults:
        yield Finding(Verdict.FAILED, "Games", str(fault))
    parked = list({each.target: each for each in app.parked_timers(settings)}.values())
    for each in parked[:MOST_PROBLEMS_NAMED]:
        text = f"A timer of {each.target} in hall {each.hall} kept failing ({each.error}), and is parked."
        fix = "The log says why. Mend that and restart, which tries it again."
        ending = {"match": "/admin void", "tournament": "/tournament cancel"}.get(each.target.kind)
        fix += f" Or a manager can refund it: {ending} {each.target.id}" if ending else ""
        yield Finding(Verdict.WARNING, "Games", text, fix)
    if more := len(parked[MOST_PROBLEMS_NAMED:]):
        yield Finding(Verdict.WARNING, "Games", f"There are {more:,} more. The log has each.")
    if not (faults or parked):
        yield Finding(Verdict.OK, "Games", f"Installed: {names}. No timer is parked.")


def _refusals(settings: Settings) -> Iterator[Finding]:
    """What the platforms have refused the running bot. Play goes on without it, so each is a warning."""
    found = app.known_problems(settings)
    for each in found[:MOST_PROBLEMS_NAMED]:
        when = datetime.fromtimestamp(each.at, UTC)
        yield Finding(
            Verdict.WARNING, "In play", f"{location(each)}, {when:%Y-%m-%d %H:%M} UTC: {each.text}", each.fix
        )
    if more := len(found[MOST_PROBLEMS_NAMED:]):
        yield Finding(Verdict.WARNING, "In play", f"There are {more:,} older ones. The log has each.")
    if not found:
        yield Finding(Verdict.OK, "In play", "The platforms have refused nothing in the last week.")


def _findings(check: _Check, faults: dict[str, str]) -> Iterator[Finding]:
    if bad := [name for name in check.needs if name in faults]:
        yield Finding(Verdict.SKIPPED, check.subject, f"Not checked until {bad[0]} is put right.")
        return
    try:
        yield from check.run()
    except Exception as error:  # The other checks must still run. Its message may quote a secret.
        text = f"The check itself stopped, with {type(error).__name__}."
        yield Finding(
            Verdict.FAILED, check.subject, text, "Look over its settings. If they are right, report this."
        )


def _print(finding: Finding, secrets: list[str]) -> None:
    def hidden(text: str) -> str:
        for secret in secrets:
            text = text.replace(secret, "[hidden]") if len(secret) >= SHORTEST_SECRET else text
        return text

    label = LABEL.format(finding.verdict.value, finding.subject)
    say(hidden(finding.text), label=label, colour=COLOURS.get(finding.verdict))
    if finding.fix:
        say(f"Fix: {hidden(finding.fix)}", label=LABEL.format("", ""))
