"""A launch: the platform's signed word on who is here, in which course and in which role."""

import hashlib
import secrets
import time
from collections.abc import Collection, Mapping
from threading import Lock
from typing import Any, Literal, NamedTuple, cast
from urllib.parse import urlencode

import msgspec
from itsdangerous import TimestampSigner
from pylti1p3.exception import LtiException
from pylti1p3.message_launch import MessageLaunch
from pylti1p3.registration import Registration, TKeySet

from kiai.lti.calls import Caller, calling
from kiai.lti.records import Account, Context, Platform
from kiai.workflows.refusals import Refused

LOGIN_SECONDS = 600

_LTI = "https://purl.imsglobal.org/spec/lti"
_MEMBERSHIP = "http://purl.imsglobal.org/vocab/lis/v2/membership"
_KEYS_SECONDS, _KEYS_AGAIN_SECONDS = 600, 10

Role = Literal["student", "staff"]


class Launch(NamedTuple):
    account: Account
    role: Role | None
    context: Context
    activity: str
    """What staff picked for this link. It is empty for the course as a whole."""
    picking: dict[str, Any] | None
    """The platform's settings, if it asks for something to link to."""


class Person(msgspec.Struct, kw_only=True):
    """What both a launch and a class list say of someone."""

    name: str | None = None
    given_name: str | None = None
    family_name: str | None = None
    email: str | None = None

    def account(self, user: str, number: str | None) -> Account:
        name = self.name or f"{self.given_name or ''} {self.family_name or ''}"
        return Account(user, *(" ".join((x or "").split())[:200] for x in (number, name, self.email)))


class _Course(msgspec.Struct):
    id: str
    title: str | None = None


class _Claims(Person, kw_only=True):
    sub: str
    iss: str
    aud: str | list[str]
    nonce: str
    azp: str | None = None
    deployment: str = msgspec.field(name=f"{_LTI}/claim/deployment_id")
    roles: list[str] = msgspec.field(name=f"{_LTI}/claim/roles")
    course: _Course = msgspec.field(name=f"{_LTI}/claim/context")
    kind: Literal["LtiResourceLinkRequest", "LtiDeepLinkingRequest"] = msgspec.field(
        name=f"{_LTI}/claim/message_type"
    )


def role_of(roles: Collection[str]) -> Role | None:
    """Only a role in the course counts: who teaches elsewhere has that role at the institution.

    Someone who is both is a student.
    """
    own = {x.removeprefix(_MEMBERSHIP).lstrip("#/").partition("#")[0] for x in roles}
    return "student" if "Learner" in own else "staff" if "Instructor" in own else None


class Door:
    """Sends a browser to the platform, and checks what it comes back with.

    A state is signed with a secret of this process, so a restart ends all logins that are under way, and
    nothing need be remembered of one until the platform has vouched for it.
    """

    def __init__(self) -> None:
        self._signer = TimestampSigner(secrets.token_bytes(32), digest_method=hashlib.sha256)
        self._spent: dict[str, float] = {}
        self._keys: dict[str, tuple[TKeySet, float]] = {}
        self._lock = Lock()

    def login(self, platform: Platform, asked: Mapping[str, str], back_to: str) -> tuple[str, str]:
        """The state, and where to send the browser."""
        is_ours = asked.get("client_id", platform.client_id) == platform.client_id
        if not (is_ours and asked.get("iss") == platform.issuer and asked.get("login_hint")):
            raise Refused("lti-launch")
        state = self._signer.sign(secrets.token_hex(16)).decode()
        query = {
            "scope": "openid",
            "response_type": "id_token",
            "response_mode": "form_post",
            "prompt": "none",
            "client_id": platform.client_id,
            "redirect_uri": back_to,
            "state": state,
            "nonce": nonce_for(state),
            **{x: asked[x] for x in ("login_hint", "lti_message_hint") if x in asked},
        }
        return state, f"{platform.login_url}{'&' if '?' in platform.login_url else '?'}{urlencode(query)}"

    def check(self, platform: Platform, state: str, token: str) -> Launch:
        """Each state passes once. The caller checks the context, and that this browser began the login."""
        if not (state.isascii() and self._signer.validate(state, LOGIN_SECONDS)):
            raise Refused("lti-launch")
        try:
            body = self._verified(platform, token)
            claims = msgspec.convert(body, _Claims)
            launch = _launch(claims, body)
        except (LtiException, ValueError, TypeError, AttributeError, KeyError, msgspec.ValidationError):
            raise Refused("lti-launch") from None
        is_for_us = claims.aud in (platform.client_id, [platform.client_id])
        is_for_us &= claims.azp in (None, platform.client_id)
        if not (is_for_us and claims.iss == platform.issuer and claims.nonce == nonce_for(state)):
            raise Refused("lti-launch")
        self._spend(claims.nonce)
        return launch

    def _verified(self, platform: Platform, token: str) -> dict[str, Any]:
        message = _Message(token)
        keys, fetched = self._keys.get(platform.keys_url, (None, 0.0))
        is_known = keys and any(x.get("kid") == message.key_id for x in keys["keys"])
        if not keys or time.monotonic() - fetched > (_KEYS_SECONDS if is_known else _KEYS_AGAIN_SECONDS):
            with calling(), Caller(platform.origins) as caller:
                listed = msgspec.convert(caller.get(platform.keys_url).json()["keys"], list[dict[str, Any]])
            keys = cast(TKeySet, {"keys": listed})
            self._keys[platform.keys_url] = keys, time.monotonic()
        return message.verified(keys)

    def _spend(self, nonce: str) -> None:
        with self._lock:
            now = time.time()
            self._spent = {x: at for x, at in self._spent.items() if now - at < 2 * LOGIN_SECONDS}
            if nonce in self._spent:
                raise Refused("lti-launch")
            self._spent[nonce] = now


def nonce_for(state: str) -> str:
    return hashlib.sha256(state.encode()).hexdigest()


class _Message(MessageLaunch[Any, Any, Any, Any]):
    """The library's checks of a token's signature, age and form. It would never use a nonce up."""

    def __init__(self, token: str) -> None:
        super().__init__({"id_token": token}, None, session_service=(), cookie_service=())
        self.set_auto_validation(False)
        # A platform's clock that is a second ahead must not refuse everyone. The state limits the age too.
        self.set_jwt_verify_options(
            {"verify_aud": False, "verify_iat": False, "verify_nbf": False, "require": ["exp"]}
        )
        self.validate_jwt_format()

    def _get_request_param(self, key: str) -> str:
        return str(self._request[key])

    @property
    def key_id(self) -> str | None:
        return self._jwt["header"].get("kid")

    def verified(self, keys: TKeySet) -> dict[str, Any]:
        self._registration = Registration().set_key_set(keys)
        return dict(self.validate_jwt_signature().validate_message().get_launch_data())


def _launch(claims: _Claims, body: dict[str, Any]) -> Launch:
    def text(claim: str, name: str) -> str | None:
        return cast(str | None, msgspec.convert((body.get(_LTI + claim) or {}).get(name), str | None))

    context = Context(
        claims.deployment,
        claims.course.id,
        " ".join((claims.course.title or claims.course.id).split()),
        text("-nrps/claim/namesroleservice", "context_memberships_url"),
        text("-ags/claim/endpoint", "lineitems"),
    )
    is_picking = claims.kind == "LtiDeepLinkingRequest"
    return Launch(
        claims.account(claims.sub, text("/claim/lis", "person_sourcedid")),
        role_of(claims.roles),
        context,
        text("/claim/custom", "activity") or "",
        body[f"{_LTI}-dl/claim/deep_linking_settings"] if is_picking else None,
    )
