"""Our calls to the platform. All of them go through `Caller`, which knows the servers that staff named."""

import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from ipaddress import ip_address
from typing import Any
from urllib.parse import urljoin, urlsplit

import msgspec
import requests
from pylti1p3.exception import LtiException
from pylti1p3.registration import Registration
from pylti1p3.service_connector import ServiceConnector, TServiceConnectorResponse
from requests.utils import parse_header_links

from kiai.workflows.refusals import Refused

MAX_PAGES = 2000
MAX_MEGABYTES = 50

_WAIT_SECONDS = 20
_PORTS = {"https": 443, "http": 80}


class Rejected(Refused):
    """The platform answered, and said no."""

    def __init__(self, status: int) -> None:
        super().__init__("lti-rejected", status=status)
        self.status = status


def origin(url: str) -> str:
    """The scheme, host and port. Only this machine itself may be called without TLS."""
    try:
        parts = urlsplit(url)
        host, port = parts.hostname or "", parts.port
        is_safe = parts.scheme == "https" or (parts.scheme == "http" and _is_loopback(host))
        is_plain = host and not set(parts.netloc) & set("@\\ ;,'\"")
    except ValueError:
        is_safe = False
    if not (is_safe and is_plain):
        raise Refused("lti-address", address=url.partition("?")[0][:200])
    ending = "" if port in (None, _PORTS[parts.scheme]) else f":{port}"
    return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}{ending}"


def check_named(url: str, origins: Collection[str]) -> str:
    if origin(url) not in origins:
        raise Refused("lti-foreign", address=origin(url))
    return url


def _is_loopback(host: str) -> bool:
    return host == "localhost" or ip_address(host).is_loopback


def _read_body(response: requests.Response, **_: Any) -> None:
    """Otherwise requests reads an answer whole, however large it is, and a redirect's too."""
    body = bytearray()
    for piece in response.iter_content(2**16):
        body += piece
        if len(body) > MAX_MEGABYTES * 10**6:
            response.close()
            raise Refused("lti-too-large", megabytes=MAX_MEGABYTES)
    response._content = bytes(body)


class Caller(requests.Session):
    """Each request, and each redirect after it, passes `send`."""

    def __init__(self, origins: Collection[str]) -> None:
        super().__init__()
        self._origins = origins
        self.headers["User-Agent"] = "kiai"
        self.hooks["response"].append(_read_body)

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        check_named(request.url or "", self._origins)
        # A redirect turns a POST into a GET, whose success would pass for the arrival of a grade.
        follows = options.get("allow_redirects", True) and request.method == "GET"
        response = super().send(request, **options | {"timeout": _WAIT_SECONDS, "allow_redirects": follows})
        if response.status_code >= 400 or (response.status_code >= 300 and request.method != "GET"):
            raise Rejected(response.status_code)
        return response


@contextmanager
def calling() -> Iterator[None]:
    """Turns any failure into a refusal of ours. The libraries' messages may quote a token, so they go."""
    try:
        yield
    except (requests.JSONDecodeError, msgspec.ValidationError, LtiException, KeyError, TypeError):
        raise Refused("lti-unreadable") from None
    except requests.RequestException as error:
        raise Refused("lti-down", kind=type(error).__name__) from None


class Connector(ServiceConnector):
    """Calls with an access token, which is kept in memory only. Make one for each exchange."""

    def __init__(self, registration: Registration, caller: Caller) -> None:
        super().__init__(registration, caller)
        self._tokens: dict[str, tuple[str, float]] = {}
        self._pages = 0

    def _get_cached_access_token(self, scope_key: str) -> str | None:
        token, ends = self._tokens.get(scope_key, ("", 0))
        return token if time.monotonic() < ends else None

    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: float) -> None:
        self._tokens[scope_key] = access_token, time.monotonic() + 0.9 * float(expires_in or 60)

    def make_service_request(
        self, scopes: Sequence[str], url: str, **options: Any
    ) -> TServiceConnectorResponse:
        """The library sees a next page only in one spelling of `Link`, and would cut a list short."""
        options["case_insensitive_headers"] = True
        response = super().make_service_request(scopes, url, **options)
        links = parse_header_links(response["headers"].get("Link", ""))
        onward = [x["url"] for x in links if "next" in x.get("rel", "").lower().split()]
        self._pages += len(onward)
        if self._pages > MAX_PAGES:
            raise Refused("lti-endless", pages=MAX_PAGES)
        response["next_page_url"] = urljoin(url, onward[0]) if onward else None
        return response
