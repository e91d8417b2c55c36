import pytest

from core.engine.audit import audit


async def test_progress_counts_up_to_every_machine(console, monkeypatch):
    monkeypatch.setattr("core.engine.audit.PAGE", 1)
    for member in console.members("ana", "bob"):
        await member.says("/daily")
    told, services = [], console.app.services
    report = await audit(services.store, services.codec, lambda *progress: told.append(progress))
    assert report.machines >= 2
    assert told == [(done + 1, report.machines) for done in range(report.machines)]


@pytest.mark.parametrize("is_terminal", [True, False])
async def test_the_bar_shows_only_at_a_terminal(playhall, console, monkeypatch, is_terminal):
    await console.member("ana").says("/daily")
    monkeypatch.setattr("bots.cli.commands.start_logging", lambda *arguments: None)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("TTY_COMPATIBLE", str(int(is_terminal)))
    status, output = await playhall("audit", "--data", console.settings.folder)
    assert (status, "Auditing" in output, "100%" in output) == (0, is_terminal, is_terminal)
