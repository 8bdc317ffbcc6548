"""The hub's HTTP requests. They only translate."""

import logging
from typing import Annotated, TypeVar

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from trodden import __version__
from trodden.errors import TroddenError, explain
from trodden.hub import accounts, erasing, messages
from trodden.hub.allowance import Allowances
from trodden.hub.messages import MAX_BATCH, MAX_BODY_BYTES, Answer, Method, Reading, Suggestion
from trodden.hub.recording import record
from trodden.hub.suggesting import suggest
from trodden.hub.upkeep import Upkeep
from trodden.pages.identity import page_in
from trodden.storage.threaded import ThreadedDatabase

T = TypeVar("T")

_STATUS = {
    "invalid": 400,
    "unknown_member": 401,
    "bad_invitation": 403,
    "too_large": 413,
    "too_fast": 429,
    "internal": 500,
}
# What an answer and an erasure cost of a member's allowance, in visits.
_ANSWER_COST = 5
_ERASURE_COST = 100


class _Wishes(msgspec.Struct):
    method: Method | None = None
    limit: Annotated[int, msgspec.Meta(ge=1, le=messages.MAX_SUGGESTIONS)] = 5


class Routes:
    def __init__(self, db: ThreadedDatabase, upkeep: Upkeep, method: Method) -> None:
        self._db, self._upkeep, self._method = db, upkeep, method
        self._allowances = Allowances()

    def application(self) -> web.Application:
        app = web.Application(middlewares=[_explain_failures], client_max_size=MAX_BODY_BYTES)
        posted = (self.ini, self.put, self.batch, self.suggest, self.erase, self.leave)
        app.add_routes(web.post(f"/v1/{each.__name__}", each) for each in posted)
        app.add_routes(web.get(f"/v1/{each.__name__}", each) for each in (self.get, self.health))
        return app

    async def ini(self, request: web.Request) -> web.Response:
        wishes, joining = _wishes(request), await _body(request, messages.Joining)
        member, token = await self._db.run(accounts.admit, joining.invite)
        for start in range(0, len(joining.pages), MAX_BATCH):  # so that others get a turn
            await self._record(member, [*map(Reading, joining.pages[start : start + MAX_BATCH])])
        return _json(Answer(suggestions=await self._suggest(member, None, wishes), token=token))

    async def put(self, request: web.Request) -> web.Response:
        member, wishes = await self._member(request, _ANSWER_COST), _wishes(request)
        reading = await _body(request, Reading)
        page = page_in(reading.url)
        await self._record(member, [reading])
        return _json(Answer(suggestions=await self._suggest(member, page, wishes)))

    async def get(self, request: web.Request) -> web.Response:
        member = await self._member(request, _ANSWER_COST)
        return _json(Answer(suggestions=await self._suggest(member, None, _wishes(request))))

    async def suggest(self, request: web.Request) -> web.Response:
        member = await self._member(request, _ANSWER_COST)
        page = page_in((await _body(request, messages.Question)).url)
        return _json(Answer(suggestions=await self._suggest(member, page, _wishes(request))))

    async def batch(self, request: web.Request) -> web.Response:
        member = await self._member(request, 1)
        visits = (await _body(request, messages.Batch)).visits
        self._allowances.spend(member, len(visits))
        await self._record(member, visits)
        return _json(Answer(suggestions=[]))

    async def erase(self, request: web.Request) -> web.Response:
        member = await self._member(request, _ERASURE_COST)
        pages = (await _body(request, messages.Erasure)).pages
        await self._db.run(erasing.erase_pages, member, pages)
        return self._erased()

    async def leave(self, request: web.Request) -> web.Response:
        await self._db.run(erasing.remove_member, await self._member(request, 0))
        return self._erased()

    async def health(self, request: web.Request) -> web.Response:
        await self._db.execute_fetchall("SELECT 1 FROM members LIMIT 1")
        return _json({"ok": True, "version": __version__})

    async def _member(self, request: web.Request, cost: int) -> int:
        token = request.headers.get("Authorization", "").partition(" ")[2].strip()
        member = await self._db.run(accounts.member_with, token)
        self._allowances.spend(member, cost)
        return member

    async def _record(self, member: int, readings: list[Reading]) -> None:
        await self._db.run(record, member, readings)
        self._upkeep.changed.set()

    async def _suggest(self, member: int, page: str | None, wishes: _Wishes) -> list[Suggestion]:
        sets, method = self._upkeep.long_sets, wishes.method or self._method
        return await self._db.run(suggest, member, page, sets, method, wishes.limit)

    def _erased(self) -> web.Response:
        self._upkeep.changed.set()
        self._upkeep.erased.set()
        return _json(Answer(suggestions=[]))


@web.middleware
async def _explain_failures(request: web.Request, handler: Handler) -> web.StreamResponse:
    status = None
    try:
        return await handler(request)
    except web.HTTPRequestEntityTooLarge:
        problem = TroddenError(f"A request may be {MAX_BODY_BYTES:,} bytes at most.", "too_large")
    except web.HTTPException as error:
        problem, status = TroddenError(f"{error.reason}. See docs/hub.md."), error.status
    except (
        msgspec.DecodeError,
        UnicodeError,
        RecursionError,
        web.RequestPayloadError,
        ConnectionError,
    ) as error:
        problem = TroddenError(f"The request is malformed: {error}.")
    except Exception as error:
        problem = explain(error) or TroddenError("The hub met a bug.", "internal")
        if problem.code not in _STATUS:  # the operator's to fix, and it may name their files
            logging.getLogger("trodden").error("%s", problem)
            problem = TroddenError("The hub cannot store anything just now.", problem.code)
        elif problem.code == "internal":
            logging.getLogger("trodden").exception("%s failed", request.path)
    response = _json(messages.Refusal(messages.Problem(problem.code, str(problem))))
    response.set_status(status or _STATUS.get(problem.code, 503))
    if response.status in (429, 503):
        response.headers["Retry-After"] = "10"
    return response


async def _body(request: web.Request, kind: type[T]) -> T:
    return msgspec.json.decode(await request.read(), type=kind)


def _wishes(request: web.Request) -> _Wishes:
    return msgspec.convert(dict(request.query), _Wishes, strict=False)


def _json(body: object) -> web.Response:
    headers = {"Cache-Control": "no-store"}
    return web.Response(
        body=msgspec.json.encode(body), content_type="application/json", headers=headers
    )
