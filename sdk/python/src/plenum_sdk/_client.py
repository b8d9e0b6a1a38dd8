"""Calls to the hub, repeated safely while it is away or busy."""

import logging
import re
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, cast
from urllib.parse import quote

import httpx
import tenacity

from ._errors import PlenumError, Refused, Unreachable
from ._identity import Identity

log = logging.getLogger("plenum")

Reply = TypeVar("Reply")

#: How long one call waits for news.
WAIT_SECS = 25
REPLY_TIMEOUT_SECS = 30
TRANSIENT_STATUSES = {408, 429, 502, 503, 504}
BACKOFF = tenacity.wait_random_exponential(multiplier=0.1, max=2)


@dataclass(frozen=True)
class Request(Generic[Reply]):
    method: str
    path: str
    fields: Mapping[str, object]
    is_keyed: bool


class Client:
    def __init__(self, identity: Identity, patience: float) -> None:
        self._identity, self._token, self._patience = identity, identity.token, patience
        is_local = httpx.URL(identity.hub).host in ("localhost", "127.0.0.1", "::1")
        # A proxy would see the token, and could not reach a local hub.
        self._http = httpx.AsyncClient(base_url=identity.hub, trust_env=not is_local)

    async def close(self) -> None:
        await self._http.aclose()

    async def call(self, request: Request[Reply]) -> Reply:
        fields = dict(request.fields)
        if request.is_keyed:
            # Every attempt has the same key, so the write happens once.
            fields.setdefault("key", uuid.uuid4().hex)
        path = re.sub(r"{(\w+)}", lambda name: quote(str(fields.pop(name[1])), safe=""), request.path)
        try:
            return cast(Reply, await self._persist(request.method, path, fields, self._token))
        except Refused as refusal:
            if not self._identity.device_secret or refusal.code not in ("token_expired", "unauthenticated"):
                raise
        poll = {"operation": "poll", "device_secret": self._identity.device_secret}
        self._token = (await self._persist("POST", "/api/agent-connect", poll, None))["data"]["token"]
        return cast(Reply, await self._persist(request.method, path, fields, self._token))

    async def _persist(self, method: str, path: str, fields: dict[str, Any], token: str | None) -> Any:
        retrying = tenacity.AsyncRetrying(
            retry=tenacity.retry_if_exception_type(Unreachable),
            wait=_pause,
            stop=lambda state: state.idle_for >= self._patience,
            before_sleep=_warn_once,
            reraise=True,
        )
        return await retrying(self._attempt, method, path, fields, token)

    async def _attempt(self, method: str, path: str, fields: dict[str, Any], token: str | None) -> Any:
        try:
            response = await self._http.request(
                method,
                path,
                json=fields if method == "POST" else None,
                params=None if method == "POST" else fields,
                headers={"Authorization": f"Bearer {token}"} if token else None,
                timeout=REPLY_TIMEOUT_SECS + fields.get("wait", 0),
            )
        except httpx.TransportError as error:
            raise Unreachable(f"Cannot reach {self._identity.hub}: {error!r}") from error
        if response.is_success:
            return response.json()
        if response.status_code in TRANSIENT_STATUSES:
            raise _Busy(response)
        if response.headers.get("Content-Type", "").startswith("application/problem+json"):
            raise Refused(response.json())
        raise PlenumError(f"{response.url} answered {response.status_code}: {response.text[:500]}")


class _Busy(Unreachable):
    def __init__(self, response: httpx.Response) -> None:
        super().__init__(f"The hub is busy or stopping ({response.status_code})")
        asked = response.headers.get("Retry-After", "")
        self.retry_after = int(asked) if asked.isdecimal() else 0


def _failure(state: tenacity.RetryCallState) -> BaseException | None:
    return state.outcome.exception() if state.outcome else None


def _pause(state: tenacity.RetryCallState) -> float:
    failure = _failure(state)
    return BACKOFF(state) + (failure.retry_after if isinstance(failure, _Busy) else 0)


def _warn_once(state: tenacity.RetryCallState) -> None:
    if state.attempt_number == 1:
        log.warning("%s. Trying again.", _failure(state))
