"""Who the server's owner is. Hiding a control does not protect it, so each handler asks."""

import hmac
import ipaddress
import os
import re
import secrets
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from starlette.requests import cookie_parser

from emphasis_core import EmphasisError

PASSWORD_VARIABLE = "EMPHASIS_PASSWORD"
OWNER_COOKIE = "emphasis-owner"
TRAINING_IS_OFF = (
    f"Training is off on this server. Its owner can turn it on by setting {PASSWORD_VARIABLE}."
)

# What proxies and tunnels add: Forwarded, X-Forwarded-For, X-Real-IP, CF-Connecting-IP, Via…
_FORWARDING_HEADER = re.compile(r"forwarded|^x-original-|-ip$|^via$", re.IGNORECASE)
_one_guess_at_a_time = threading.Lock()


@dataclass(frozen=True)
class Access:
    public: bool
    password: str = field(default="", repr=False)
    token: str = field(default_factory=secrets.token_urlsafe, repr=False)
    """The cookie of a browser that has given the password. A restart makes a new one."""

    @classmethod
    def for_host(cls, host: str) -> "Access":
        """A password also guards a loopback address, which may lie behind a proxy or a tunnel."""
        password = os.environ.get(PASSWORD_VARIABLE, "")
        shared = os.environ.get("SPACE_ID") or password or not _is_loopback(host)
        return cls(bool(shared), password)

    def is_owner(self, headers: Mapping[str, str]) -> bool:
        if self.public:
            return _is_same_secret(
                self.token, cookie_parser(headers.get("cookie", "")).get(OWNER_COOKIE)
            )
        return _is_direct(headers)

    def require_owner(self, given: str | None, headers: Mapping[str, str]) -> None:
        """A caller who has not signed in may send the password with the request."""
        if self.is_owner(headers):
            return
        if not self.public:
            raise EmphasisError(
                "Only the owner can do that. Open the page as localhost, with no proxy between, "
                f"or restart the server with {PASSWORD_VARIABLE} set."
            )
        if not self.password:
            raise EmphasisError(TRAINING_IS_OFF)
        with _one_guess_at_a_time:
            if not _is_same_secret(self.password, given):
                time.sleep(0.5)
                raise EmphasisError("Only the owner can do that. Enter the owner's password first.")


def _is_direct(headers: Mapping[str, str]) -> bool:
    """Whether a request to a loopback address began on this machine, and in our own page.

    A proxy may rewrite Host, but adds its own headers. Another site can reach the address by DNS
    rebinding, but under its own name.
    """
    if any(map(_FORWARDING_HEADER.search, headers.keys())):
        return False
    names = (f"//{headers.get('host', '')}", headers.get("origin", "//localhost"))
    try:
        return all(_is_loopback(urlsplit(name).hostname or "") for name in names)
    except ValueError:
        return False


def _is_same_secret(secret: str, given: str | None) -> bool:
    expected, got = (str(text).encode(errors="surrogatepass") for text in (secret, given or ""))
    return hmac.compare_digest(expected, got)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"
