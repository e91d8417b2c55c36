import re

import pytest

from bots.cli.command_reference import reference
from bots.cli.settings_reference import settings_reference
from bots.settings.model import Settings
from tests.command import run_script
from tests.paths import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def test_the_command_reference_is_current():
    assert page("commands.md") == reference(), "run `make docs`"


def test_the_settings_reference_is_current():
    assert page("settings.md") == settings_reference(), "run `make docs`"


def test_the_deployment_names_only_real_settings():
    files = "".join(
        path.read_text(encoding="utf-8") for path in (ROOT / "deploy").iterdir() if path.name != ".env"
    )
    named = {name.lower() for name in re.findall("PLAYHALL_([A-Z_]+)", files)}
    assert {"key", "monitor"} <= named <= set(Settings.model_fields)


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    targets = re.findall(r'(?:\]\(|src=")(?!https?:)([^)#"]+)', path.read_text(encoding="utf-8"))
    assert [target for target in targets if not (path.parent / target).exists()] == []


def test_the_consoles_example_runs():
    printed = run_script(page("console.md").split("```")[1], "--seed", "docs")
    assert not any(each.get("refusal") for each in printed)
    assert any("was cancelled" in each.get("text", "") for each in printed)
