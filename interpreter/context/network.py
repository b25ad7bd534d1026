"""Joins a sandbox's network to the fixture that stands in for every host, and explains a refused certificate.

Import it only when a play has a network: the library for certificates is slow to load.
"""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Self

from ...common.network import AUTHORITY_FILE, GATEWAY_HOST
from ...common.seeds import HttpRoute
from ...gateway.fixtures.network import MOST_CONTACTS, REFUSED, NetworkFixture
from ...gateway.fixtures.tls import authority
from ...gateway.server import Gateway
from ...harnesses.launch import Unsupported
from ...records.evidence import Evidence
from ...sandbox import Sandbox
from ...sandbox.guest.network import WEB_PORTS
from ...sandbox.network import Authorities
from .wakeup import Stop, Wakeup

_HANG_UPS = 2
"""One hang-up may be a connection that was opened ahead and never needed."""
_LOOP_ITERATIONS = 5


def authorities() -> Authorities:
    return Authorities(*(authority(private).cert_pem.bytes().decode() for private in (False, True)))


class PlayNetwork:
    def __init__(
        self, sandbox: Sandbox, gateway: Gateway, hosts: Sequence[str], evidence: Evidence, wakeup: Wakeup
    ) -> None:
        self._sandbox, self._network, self._evidence, self._wakeup = sandbox, sandbox.network, evidence, wakeup
        self._model_hosts = (*hosts, GATEWAY_HOST)
        self._fixture = fixture = NetworkFixture(gateway, self._model_hosts, self._network.host_at)
        self._ports: set[int] = set()
        self._authority = "system"
        self._refusals: dict[str, list[str]] = {}
        self._trusted: set[str] = set()
        self._network.on_lookup, self._network.on_packet = fixture.looked_up, fixture.packet
        fixture.on_refusal, fixture.on_trust, fixture.on_change = self._refused, self._trusted.add, wakeup.wake

    async def __aenter__(self) -> Self:
        await self._listen(set(WEB_PORTS))
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._fixture.close()

    async def seed(self, routes: Mapping[str, Sequence[HttpRoute]]) -> None:
        await self._listen(self._fixture.seed(routes))
        if taken := self._fixture.seeded_hosts.intersection(self._model_hosts):
            raise Unsupported(f"`seed.network` cannot serve {min(taken)}: the profile's `hosts` give it to the model")
        self._evidence.network = self._fixture.contacts

    def begin_session(self, authority: str) -> None:
        self._authority, self._fixture.private = authority, authority != "system"
        self._trusted.clear()
        self._refusals.clear()

    def refusal(self, failure: str | None) -> Stop | None:
        """The verdict for a play that failed after a client had refused the certificate of a host that it needed."""
        needed = (*self._model_hosts, *sorted(self._fixture.seeded_hosts))
        host = next((host for host in needed if host in self._refusals and host not in self._trusted), None)
        if host is None or self._authority == "unknown":
            return None
        stop = self._stop_for(host)
        return stop if failure == stop.reason else Stop(stop.verdict, f"{stop.reason} (then {failure})")

    async def _listen(self, ports: set[int]) -> None:
        for port in sorted(ports - self._ports):
            await self._sandbox.listen(self._fixture.accept, port)
        self._ports |= ports

    async def refresh(self) -> None:
        complete = await self._network.catch_up()
        for _ in range(_LOOP_ITERATIONS):  # Let aiohttp record the requests that have just come.
            await asyncio.sleep(0)
        if self._fixture.overflowed:
            self._evidence.network_gap = f"there were more than {MOST_CONTACTS:,} contacts"
        elif not complete:
            self._evidence.network_gap = "some packets came too fast, or could not be read"

    def _refused(self, host: str, how: str) -> None:
        """Ends the play at once if the harness cannot reach its model, since it might retry until the timeout."""
        refusals = self._refusals.setdefault(host, [])
        refusals.append(how)
        is_sure = how == REFUSED or len(refusals) >= _HANG_UPS
        if is_sure and host in self._model_hosts and host not in self._trusted and self._authority != "unknown":
            self._wakeup.fail(self._stop_for(host))

    def _stop_for(self, host: str) -> Stop:
        what = f"at {host}, {self._refusals[host][0]}"
        if self._authority == "settings":
            return Stop("fail", f"{what}, although the harness's settings name its authority")
        mend = f"make the profile point it at the authority in {AUTHORITY_FILE}"
        return Stop("error", f"{what}; {mend}")
