"""Builds the site's answers: pages, JSON, pictures and errors, with their ETags."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cache
from hashlib import blake2b
from typing import Any

from aiohttp import web
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from bots.features.halls.join_link import join_links
from bots.platforms.web.json_shapes import Failure
from bots.platforms.web.spectator import SERVICES, PageError, Spectator
from bots.presentation.cards import Card
from bots.presentation.locales import ENGLISH, spoken
from bots.presentation.text import Footnote, Span, Text, Who, Words, msg
from bots.presentation.titles import quoted_title
from core.matches.seating import is_bot


@cache
def _templates() -> Environment:
    return Environment(
        loader=PackageLoader("bots.platforms.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )


def page(
    request: web.Request, template: str, spectator: Spectator | None, words: Words, **values: Any
) -> web.Response:
    """An HTML page from a template. Of `values`, `title` and `about` are texts, and `preview` is a path."""
    return cacheable(
        request, _rendered(request, template, spectator, words, values), "text/html", values.get("rev")
    )


def browser_words(request: web.Request, otherwise: str = ENGLISH) -> Words:
    """The browser's best language that we speak, for a page that belongs to no hall."""
    tags = (each.partition(";")[0].strip() for each in request.headers.get("Accept-Language", "").split(","))
    return Words(next(filter(None, (spoken(tag, "") for tag in tags)), otherwise))


def json_response(request: web.Request, data: object, rev: int | None = None) -> web.Response:
    return cacheable(request, json.dumps(data, ensure_ascii=False).encode(), "application/json", rev)


async def picture(
    request: web.Request, spectator: Spectator, card: Card, rev: int, subject: str = ""
) -> web.Response:
    """A card's picture as a PNG. It is not drawn if the client has it already."""
    if card.picture is None:
        raise web.HTTPNotFound
    words = await spectator.words(card)
    tag = _etag(
        repr(
            (
                spectator.hall,
                subject,
                words.language,
                words.timezone,
                words.currency,
                sorted(words.names.items()),
            )
        ).encode(),
        rev,
    )
    if _client_has(request, tag):
        return _with_etag(web.Response(status=304), tag)
    drawn = await spectator.services.wording.pictures.draw(card.picture, words, can_wait=True)
    return _with_etag(web.Response(body=drawn, content_type="image/png"), tag)


def cacheable(request: web.Request, body: bytes, content_type: str, rev: int | None = None) -> web.Response:
    """An answer with an ETag, or 304 if the client has this body already."""
    tag = _etag(body, rev)
    if _client_has(request, tag):
        return _with_etag(web.Response(status=304), tag)
    return _with_etag(web.Response(body=body, content_type=content_type, charset="utf-8"), tag)


def error_response(request: web.Request, problem: PageError) -> web.Response:
    if request.path.startswith("/json/"):
        return web.json_response(
            Failure(refusal=problem.code, message=Words().plain(problem.text)), status=problem.status
        )
    body = _rendered(request, "error.html", None, browser_words(request), {"title": problem.text})
    return web.Response(body=body, status=problem.status, content_type="text/html", charset="utf-8")


def _etag(content: bytes, rev: int | None) -> str:
    """The ETag for some content. The revision alone would not do: a name can change without a move."""
    digest = blake2b(content, digest_size=8).hexdigest()
    return digest if rev is None else f"{rev}-{digest}"


def _client_has(request: web.Request, tag: str) -> bool:
    return any(each.value in (tag, "*") for each in request.if_none_match or ())


def _with_etag(response: web.Response, tag: str) -> web.Response:
    response.etag = tag
    return response


def _rendered(
    request: web.Request, template: str, spectator: Spectator | None, words: Words, values: dict[str, Any]
) -> bytes:
    def player(addr: str) -> Markup:
        name = Markup("<bdi>{}</bdi>").format(words.plain(Who(addr)))
        if spectator is None or is_bot(addr) or addr not in words.names:
            return name
        return Markup('<a href="/hall/{}/player/{}">{}</a>').format(spectator.hall, addr, name)

    def worn(addr: str) -> Markup:
        title = words.titles.get(addr)
        return (
            Markup(" <small><bdi>{}</bdi></small>").format(words.plain(quoted_title(title)))
            if title
            else Markup()
        )

    shared = {
        "worn": worn,
        "_": lambda sentence, **given: words.plain(msg(sentence, **given)),
        "plain": words.plain,
        "html": lambda text: _html(words.spans(text)),
        "is_footnote": lambda text: isinstance(text, Footnote),
        "player": player,
        "join_links": join_links(spectator.settings) if spectator else [],
        "has_play_page": bool(request.app[SERVICES].settings.public_url),
        "language": words.language,
        "hall": spectator and spectator.hall,
        "hall_title": spectator and hall_title(spectator),
        "origin": request.app[SERVICES].settings.public_url or f"{request.scheme}://{request.host}",
        "about": msg("A games hall for Discord and Telegram: play money, provably fair."),
        "preview": None,
    }
    return _templates().get_template(template).render(shared | values).encode()


def hall_title(spectator: Spectator) -> Text:
    return spectator.settings.title or msg("Hall {id}", id=spectator.hall)


def _html(spans: Sequence[Span]) -> Markup:
    return Markup().join(
        Markup("<b>{}</b>").format(_span(span)) if span.bold else _span(span) for span in spans
    )


def _span(span: Span) -> Markup:
    match span.kind:
        case "code":
            return Markup("<code>{}</code>").format(span.text)
        case "time":
            moment = datetime.fromtimestamp(int(span.value), UTC).isoformat()
            return Markup('<time datetime="{}">{}</time>').format(moment, span.text)
    return escape(span.text)
