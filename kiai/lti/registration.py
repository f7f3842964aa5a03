"""Making kiai and a platform known to each other, and choosing the one course there that is ours."""

import hashlib
import hmac
import secrets
from collections.abc import Iterable
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import msgspec
from pylti1p3.dynamic_registration import generate_key_pair
from pylti1p3.registration import Registration

from kiai.lti.calls import Caller, calling, check_named, origin
from kiai.lti.records import FILE, Context, Invitation, Platform, context_of, platform_of
from kiai.store import Store, open_store
from kiai.workflows.refusals import Refused

MEMBERS_SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
GRADE_SCOPES = [f"https://purl.imsglobal.org/spec/lti-ags/scope/{x}" for x in ("lineitem", "score")]
INVITATION_DAYS = 7

_MAX_CANDIDATES = 100


class _Configuration(msgspec.Struct):
    """What a platform says of itself."""

    issuer: str
    authorization_endpoint: str
    token_endpoint: str
    jwks_uri: str
    registration_endpoint: str
    authorization_server: str | None = None

    @property
    def audience(self) -> str | None:
        """Canvas gives its bare host name here, but grants a token only if the audience is its token URL."""
        return self.authorization_server if "://" in (self.authorization_server or "") else None


class _Registered(msgspec.Struct):
    client_id: str | int


def prepare(folder: Path) -> None:
    """Makes the records with our key, if there are none. A running server never sees half of them."""
    if not (folder / FILE).exists():
        with open_store(folder, create=True, file=f"{FILE}.new") as store:
            store.put("setting", "keys", generate_key_pair(2048))
            store.commit()
        (folder / f"{FILE}.new").rename(folder / FILE)


def key_pair(store: Store) -> tuple[str, str]:
    """Our private and public key."""
    pair = store.get("setting", "keys", tuple[str, str])
    assert pair
    return pair


def for_library(store: Store, platform: Platform) -> Registration:
    private, public = key_pair(store)
    known = Registration().set_issuer(platform.issuer).set_client_id(platform.client_id)
    known.set_auth_token_url(platform.token_url).set_auth_audience(platform.audience or platform.token_url)
    return known.set_key_set_url(platform.keys_url).set_tool_private_key(private).set_tool_public_key(public)


def origins_of(addresses: Iterable[str]) -> tuple[str, ...]:
    """An address may be typed without https://, or with the path of any page."""
    return tuple(dict.fromkeys(origin(x if "://" in x else f"https://{x}") for x in addresses))


def register(store: Store, platform: Platform) -> None:
    for url in (platform.login_url, platform.token_url, platform.keys_url):
        check_named(url, platform.origins)
    _check_unconnected(store)
    store.put("setting", "platform", platform)
    store.remove("setting", "invitation")
    for code in store.all("request", Context):
        store.remove("request", code)
    store.commit()


def invite(store: Store, origins: tuple[str, ...]) -> str:
    """The secret with which a platform on these servers may register, once."""
    _check_unconnected(store)
    invitation = Invitation(origins, secrets.token_hex(16), datetime.now() + timedelta(INVITATION_DAYS))
    store.put("setting", "invitation", invitation)
    store.commit()
    return invitation.secret


def accept(store: Store, secret: str, configuration_url: str, token: str, address: str, title: str) -> None:
    """Dynamic registration. The library's own sends no token for the configuration, and Canvas wants one."""
    invited = store.get("setting", "invitation", Invitation)
    is_open = invited and datetime.now() < invited.ends and not context_of(store)
    if not (invited and is_open and hmac.compare_digest(invited.secret.encode(), secret.encode())):
        raise Refused("lti-uninvited")
    with calling(), Caller(invited.origins) as caller:
        caller.headers["Accept"] = "application/json"
        if token:
            caller.headers["Authorization"] = f"Bearer {token}"
        check_named(configuration_url, invited.origins)
        theirs = msgspec.convert(caller.get(configuration_url).json(), _Configuration)
        urls = theirs.authorization_endpoint, theirs.token_endpoint, theirs.jwks_uri
        for url in (*urls, theirs.registration_endpoint):
            check_named(url, invited.origins)
        answer = caller.post(theirs.registration_endpoint, json=_description(address, title)).json()
        client = str(msgspec.convert(answer, _Registered).client_id)
    register(store, Platform(invited.origins, theirs.issuer, client, *urls, theirs.audience))


def _description(address: str, title: str) -> dict[str, Any]:
    picking = {
        "type": "LtiDeepLinkingRequest",
        "target_link_uri": f"{address}pick",
        "label": title,
        "placements": ["ContentArea", "link_selection", "assignment_selection"],
    }
    return {
        "application_type": "web",
        "client_name": f"kiai: {title}",
        "response_types": ["id_token"],
        "grant_types": ["client_credentials", "implicit"],
        "token_endpoint_auth_method": "private_key_jwt",
        "initiate_login_uri": f"{address}login",
        "redirect_uris": [f"{address}launch", f"{address}pick"],
        "jwks_uri": f"{address}keys",
        "scope": " ".join([*GRADE_SCOPES, MEMBERS_SCOPE]),
        "https://purl.imsglobal.org/spec/lti-tool-configuration": {
            "domain": urlsplit(address).netloc,
            "target_link_uri": f"{address}launch",
            "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
            "messages": [picking],
            "https://canvas.instructure.com/lti/privacy_level": "public",
        },
    }


def propose(store: Store, context: Context) -> str:
    """The code for `connect`. Any teacher at the platform can come this far, so it opens nothing yet."""
    code = hashlib.sha256(repr((context.deployment, context.id)).encode()).hexdigest()[:12]
    store.put("request", code, context)
    for old in list(store.all("request", Context))[:-_MAX_CANDIDATES]:
        store.remove("request", old)
    store.commit()
    return code


def connect(store: Store, code: str) -> Context:
    _check_unconnected(store)
    context = store.get("request", code.strip().lower(), Context)
    if context is None or platform_of(store) is None:
        raise Refused("lti-no-code", given=code)
    store.put("setting", "context", context)
    store.remove("setting", "invitation")
    store.commit()
    return context


def forget(store: Store) -> None:
    """Only our key stays. Students, their work and their grades are not kept here."""
    for shelf in ("setting", "student", "score", "request"):
        for name in store.all(shelf, msgspec.Raw).keys() - {"keys"}:
            store.remove(shelf, name)
    store.commit()


def _check_unconnected(store: Store) -> None:
    if context := context_of(store):
        raise Refused("lti-connected", title=context.title)
