"""The `playhall` command. Exit status: 0 fine, 1 a check failed, 2 bad usage or settings."""

import asyncio
import atexit
import gc
import sys
import tempfile
from datetime import UTC, datetime
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from bots.cli.logs import start_logging
from bots.cli.progress import progress_bar
from bots.cli.record_files import verify_file
from bots.cli.terminal import print_line
from bots.cli.tuning import tune_garbage_collection
from bots.settings.model import BadSettings, Settings, load_settings, practice_folder, read_settings
from bots.wiring import features_with, installed_plugins
from core.machines.chance import commitment_to
from core.matches import record
from core.store.port import StorageDown, StoreFault

CHECK_FAILED, BAD_USAGE = 1, 2
NO_TOKEN = """\
No chat token is set, so this is a practice hall in your terminal. To serve a community, run
`playhall setup` (in a checkout, `make run ARGS=setup`). It helps you get a DISCORD_TOKEN from
Discord's developer portal or a TELEGRAM_TOKEN from @BotFather, and gives you the invite links.
To practise on the games' boards in your browser, run `playhall demo` (`make run ARGS=demo`).
"""

cli = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
DataOption = Annotated[
    Path | None, typer.Option("--data", metavar="DIR", help="The data folder (PLAYHALL_DATA).")
]

# Commands import the stores and chat libraries only if they need them, as those take a second to load.


@cli.callback(invoke_without_command=True)
def playhall(
    context: typer.Context,
    data: DataOption = None,
    show_version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """A games hall for Discord and Telegram. Serves the platforms that have a token, or opens the console."""
    context.obj = data
    if show_version:
        typer.echo(f"playhall {version('playhall')}")
        raise typer.Exit
    if context.invoked_subcommand:
        return
    reading = read_settings(data)
    if reading.faults or reading.settings.discord_token or reading.settings.telegram_token:
        serve(context)
    else:
        typer.echo(NO_TOKEN, err=True)
        console(context)


@cli.command()
def setup() -> None:
    """Ask for the tokens, and print the invite links. Each is checked, and saved in .env."""
    from bots.cli.setup import set_up

    if not set_up(read_settings()):
        raise typer.Exit(CHECK_FAILED)


@cli.command()
def doctor(context: typer.Context, data: DataOption = None) -> None:
    """Check the settings, stores and tokens, and say how to fix them. Safe while the bot runs."""
    from bots.cli.doctor import examine

    diagnosis = examine(data or context.obj)
    if diagnosis.has_failures:
        raise typer.Exit(BAD_USAGE if diagnosis.has_bad_settings else CHECK_FAILED)


@cli.command()
def serve(context: typer.Context, data: DataOption = None) -> None:
    """Serve the platforms that have a token, or fail if none has. For services and containers."""

    from bots.cli import parking, serving

    plan = parking.plan_serving(read_settings(data or context.obj))
    settings = plan.settings
    if not plan.served:
        _stop("Set DISCORD_TOKEN, TELEGRAM_TOKEN or both, in the environment or with `playhall setup`.")
    as_json = settings.log_format == "json" or (settings.log_format is None and not sys.stderr.isatty())
    start_logging(settings.log_level, settings.secrets, as_json=as_json)
    asyncio.run(serving.serve(plan))


@cli.command()
def console(
    context: typer.Context,
    data: DataOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object for each message.")] = False,
    seed: Annotated[str | None, typer.Option(help="Make ids and secrets repeatable.")] = None,
    now: Annotated[str | None, typer.Option(metavar="ISO-TIME", help="Set a new store's clock.")] = None,
) -> None:
    """A hall in the terminal. Reads lines from a terminal or a pipe."""
    from bots.platforms.console.running import run_console
    from bots.platforms.web import serve_web

    start = None if now is None else _unix_time(now)
    settings = _settings(context, data)
    if settings.data is None:
        # A seed promises the same run each time, which takes a new store.
        folder = practice_folder() if seed is None else Path(tempfile.mkdtemp(prefix="playhall-"))
        settings = settings.for_practice(folder)
    site = partial(serve_web, tell=partial(typer.echo, err=True))
    asyncio.run(run_console(settings, site, as_json=as_json, seed=seed, start=start))


@cli.command()
def demo(
    context: typer.Context,
    data: DataOption = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="On 127.0.0.1. 0 takes any free one.")] = 8642,
    browser: Annotated[bool, typer.Option(help="Open the hall, or only print its link.")] = True,
) -> None:
    """A practice hall in your browser. It needs no token, and only this machine can reach it."""
    from bots.cli.demo import run_demo

    folder = data or context.obj or practice_folder().with_name("demo")
    asyncio.run(run_demo(_settings(context, data).for_practice(folder), port, opens_browser=browser))


@cli.command()
def verify(file: Annotated[Path, typer.Argument(help="A record from /verify.")]) -> None:
    """Re-run an exported match, offline, and name the first thing that differs."""
    try:
        checked = verify_file(file, features_with(installed_plugins()).registry)
    except record.Mismatch as mismatch:
        print_line(f"FAILED at {mismatch}")
        raise typer.Exit(CHECK_FAILED) from None
    except OSError as error:
        _stop(f"Cannot read {file}: {error.strerror or error}.")
    except record.NotARecord as error:
        _stop(f"Cannot check {file}: {error}.")
    print_line(f"OK: {checked.game} match {checked.id} replays exactly (moves: {checked.moves}).")
    for each in checked.rounds:
        state = "matches its secret" if each["secret"] else "is for a round not yet played"
        typer.echo(f"Round {each['round']}: the commitment {each['commitment']} {state}.")
        for secret in each.get("earlier", ()):
            typer.echo(f"  A restore replaced its earlier commitment, {commitment_to(secret)}.")
    typer.echo("Compare the commitments with those that the match's cards showed before play.")


@cli.command()
def audit(context: typer.Context, data: DataOption = None) -> None:
    """Check that the books balance and that every journal replays. Safe while the bot runs."""
    from bots.app import open_app
    from core.engine import audit as auditing
    from core.engine.clock import SystemClock

    async def run() -> auditing.Audit:
        async with open_app(_settings(context, data), SystemClock(), onlooker=True) as app:
            with progress_bar("Auditing") as progress:
                return await auditing.audit(app.services.store, app.services.codec, progress)

    report = asyncio.run(run())
    for fault in report.faults:
        print_line(f"FAULT {fault}")
    checked = f"moves replayed: {report.moves:,}, in {report.machines:,} matches, wallets and halls"
    if report.faults:
        typer.echo(f"FAILED: faults: {len(report.faults):,}; {checked}.")
        raise typer.Exit(CHECK_FAILED)
    typer.echo(f"OK: the books balance; {checked}.")


@cli.command()
def backup(
    context: typer.Context, file: Annotated[Path, typer.Argument(help="A new file.")], data: DataOption = None
) -> None:
    """Copy the whole store, without its key, to one file. Safe while the bot runs."""
    from bots.app import back_up

    with progress_bar("Backing up") as progress:
        rows = back_up(_settings(context, data), file, progress)
    print_line(f"OK: {rows:,} rows are in {file}. The key is not: keep a copy of it somewhere else.")


@cli.command()
def restore(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="A file from backup.")],
    data: DataOption = None,
) -> None:
    """Fill a new folder or database from a backup. It needs the key of the store that was copied."""
    from bots import app

    with progress_bar("Restoring") as progress:
        rows = app.restore(_settings(context, data), file, progress)
    typer.echo(f"OK: {rows:,} rows are restored. Running matches get new secrets when Playhall next starts.")


@cli.command("import")
def import_balances(
    context: typer.Context,
    file: Annotated[str, typer.Argument(help="A Red bank, an UnbelievaBoat leaderboard or a CSV.")],
    data: DataOption = None,
    chat: Annotated[
        str | None, typer.Option(metavar="ID", help="The server or group, if there are several.")
    ] = None,
    rate: Annotated[str, typer.Option(help="Chips for each old coin. 0 undoes an import.")] = "1",
    server: Annotated[str | None, typer.Option(metavar="ID", help="Which server of a Red bank.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Go ahead without asking.")] = False,
) -> None:
    """Bring in balances from another bot, after a preview. With SQLite, stop the bot first."""
    from bots.cli.importing import ImportRequest, import_file

    asyncio.run(import_file(_settings(context, data), ImportRequest(file, chat, rate, server, yes)))


def main() -> None:
    tune_garbage_collection()
    atexit.register(gc.freeze)  # Or leaving takes a fifth of a second, to free what is about to go anyway.
    try:
        for plugin in installed_plugins():
            for name, tool in plugin.tools.items():
                cli.command(name)(tool)
        cli(prog_name="playhall")
    except BadSettings as error:
        _stop(*str(error).split("\n"))
    except StoreFault:  # The store has just logged it, with its remedy.
        sys.exit(BAD_USAGE)
    except StorageDown as error:
        _stop(f"Cannot reach the database: {error}")


def _settings(context: typer.Context, data: Path | None) -> Settings:
    """Load the settings for a command. `--data` may come before or after the command's name."""
    settings = load_settings(data or context.obj)
    start_logging("DEBUG" if settings.log_level == "DEBUG" else "WARNING", settings.secrets)
    return settings


def _unix_time(text: str) -> float:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        _stop("--now must be an ISO time, like 2027-03-21T19:00:00Z.")
    if not 2000 <= moment.year <= 8000:
        _stop("--now must be in a year from 2000 to 8000.")
    return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())


def _stop(*lines: str) -> NoReturn:
    for line in lines:
        print_line(line, err=True)
    sys.exit(BAD_USAGE)
