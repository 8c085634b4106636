"""Writes the pages of the manual that come from the code."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import typer

from corescrapy.cli.app import app
from corescrapy.codes.catalogue import catalogue
from corescrapy.config import MEGABYTE, SETTINGS, Config
from corescrapy.fulltext.links import anchors, from_page, from_record
from corescrapy.fulltext.links.declared import FINDERS
from corescrapy.fulltext.links.pattern import OPERATOR
from corescrapy.fulltext.links.platforms import FALLBACKS, TO_FILE
from corescrapy.fulltext.links.signal import Signal
from corescrapy.fulltext.statuses import ADVICE
from corescrapy.scheduling.retries import FULLTEXT_WAITS
from corescrapy.values.spans import DAY, HOUR

FOLDER = Path(__file__).parent
NOTICE = "<!-- Written by `make docs` from the code. -->"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *([cell.replace("|", "\\|") for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def codes() -> Iterator[str]:
    yield "# Finding codes"
    yield "Codes are stable. [For auditors](auditors.md) says how to read and filter findings."
    for area, members in groupby(catalogue().values(), lambda code: code.name.partition(".")[0]):
        yield f"## {area}"
        rows = ((f"`{code.name}`", code.severity, code.meaning, code.remedy) for code in members)
        yield table(["Code", "Severity", "Meaning", "Remedy"], rows)


def statuses() -> Iterator[str]:
    yield "# Full-text statuses"
    yield "For repository managers. `corescrapy why RECORD` shows a record's status, with each URL that was tried."
    waits = {s: f"{wait // DAY} days" if wait >= DAY else f"{wait // HOUR} hour" for s, wait in FULLTEXT_WAITS.items()}
    rows = ((f"`{status}`", each.meaning, each.remedy, waits.get(status, "")) for status, each in ADVICE.items())
    yield table(["Status", "Meaning", "How to fix it", "Tried again after"], rows)
    yield (
        "Each further failure of the same kind makes the wait four times as long, up to half a year. A record whose "
        "title, DOI or links change is tried again at once, unless it was taken down."
    )


def links() -> Iterator[str]:
    def signals(members: Iterable[Signal]) -> str:
        return table(["Signal", "Score", "Why"], ((f"`{each.name}`", str(each.score), each.reason) for each in members))

    template = (FOLDER / "links.md.in").read_text().strip()
    yield template.format(
        record=signals(from_record.SIGNALS),
        declared=signals(FINDERS),
        anchors=signals(anchors.SIGNALS),
        least_score=anchors.WORTH_A_REQUEST,
        doubts=table(["Doubt", "Cost"], ((doubt.reason, str(doubt.cost)) for doubt in anchors.Doubt)),
        restricted_cost=from_page.RESTRICTED_COST,
        to_file=signals(pattern.signal for pattern in TO_FILE),
        fallbacks=signals(pattern.signal for pattern in FALLBACKS),
        operator=signals([OPERATOR]),
    )


def as_typed(default: object) -> str:
    if isinstance(default, bool):
        return f"`{str(default).lower()}`"
    text = ",".join(default) if isinstance(default, tuple) else default
    return f"`{text}`" if text else "none"


def settings() -> Iterator[str]:
    yield "# Settings"
    yield "Each is an environment variable, and a Scrapy setting (`-s NAME=VALUE`), which takes precedence."
    rows = (
        (
            f"`{name}`",
            as_typed(each.default),
            *map(each.metadata.get, ("meaning", "form")),
        )
        for name, each in SETTINGS.items()
    )
    yield table(["Name", "Default", "Meaning", "Value"], rows)


def limits() -> Iterator[str]:
    """The template names each value: a setting, or a constant by its path."""

    def value(match: re.Match[str]) -> str:
        name = match[1]
        path = name if name.startswith("middlewares.") else f"corescrapy.{name}"
        number = resolve_name(path) if "." in name else getattr(Config(), name.lower())
        if not match[2]:
            return f"{number:,}"
        return f"{number // MEGABYTE:,} MB" if number >= MEGABYTE else f"{number // 1024} kB"

    yield re.sub(r"\{([\w.]+)(:size)?\}", value, (FOLDER / "limits.md.in").read_text()).strip()


def commands() -> Iterator[str]:
    yield "# Commands"
    yield (
        "Results go to standard output, and logs and progress to standard error. The exit status is 0 when all is "
        "done, 1 when something failed or is incomplete, and 2 for a wrong call. Every command takes `--store WHERE` "
        "and `-s NAME=VALUE`: see [Settings](settings.md)."
    )
    for name, command in leaves("corescrapy", typer.main.get_command(app)):
        arguments = [each.metavar or each.name.upper() for each in command.params if each.param_type_name == "argument"]
        yield f"## {' '.join([name, *arguments])}"
        yield command.help.strip()
        options = [
            each
            for each in command.params
            if each.param_type_name == "option" and each.name not in {"store", "setting"}
        ]
        if options:
            yield table(["Option", "Meaning"], (_row(option, command) for option in options))


def leaves(name: str, command: Any) -> Iterator[tuple[str, Any]]:
    if not hasattr(command, "list_commands"):
        yield name, command
        return
    for child in command.list_commands(None):
        yield from leaves(f"{name} {child}", command.get_command(None, child))


def _row(option: Any, command: Any) -> tuple[str, str]:
    usage, meaning = option.get_help_record(typer.Context(command))
    return f"`{usage}`", meaning


def pages() -> dict[Path, str]:
    makers = codes, statuses, links, settings, limits, commands
    return {FOLDER / f"{maker.__name__}.md": "\n\n".join([NOTICE, *maker()]) + "\n" for maker in makers}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text)
