"""The platform's class list, and which student of the course each of its accounts is."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence

import msgspec
from msgspec.structs import replace

from kiai.classroom.students import Roster, Student, spelling
from kiai.lti.calls import Connector, calling
from kiai.lti.launch import Person, role_of
from kiai.lti.records import Account
from kiai.lti.registration import MEMBERS_SCOPE
from kiai.store import Store

_CLASS_LIST = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"


class _Member(Person):
    user_id: str | int
    roles: list[str]
    status: str = "Active"
    lis_person_sourcedid: str | None = None


class _Page(msgspec.Struct):
    members: list[_Member]


def class_list(connector: Connector, url: str) -> list[Account]:
    """All pages, or a refusal."""
    with calling():
        pages = connector.get_paginated_data([MEMBERS_SCOPE], url, accept=_CLASS_LIST)
        members = [x for page in pages for x in msgspec.convert(page["body"], _Page).members]
    students = (x for x in members if x.status == "Active" and role_of(x.roles) == "student")
    return list(
        {str(x.user_id): x.account(str(x.user_id), x.lis_person_sourcedid) for x in students}.values()
    )


def admit(
    store: Store, accounts: Sequence[Account], roster: Roster, join: Callable[[Sequence[Student]], object]
) -> None:
    """Ties each new account to a student, who joins if need be. One thread at a time may do this.

    A tie is for good, since people can often edit their own number or address at the platform. Where there
    is any doubt none is made, and the account waits for `match`.
    """
    known = store.all("student", Account).values()
    tied = {x.user: x.student for x in known if x.student}
    new = {x.user: x for x in accounts if x.user not in tied}
    taken = set(tied.values())
    # A launch brings one account. Those that wait still have their claim.
    claimants = {x.user: x for x in known if not x.student} | new
    found = {user: _student(x, roster, taken) for user, x in claimants.items()}
    claims = Counter(x.key for x in found.values() if x)
    sure = {user: x for user in new if (x := found[user]) and claims[x.key] == 1 and x.key not in taken}
    if sure:
        join(list(sure.values()))
    for account in new.values():
        student = sure.get(account.user)
        store.put("student", account.user, replace(account, student=student.key if student else None))
    store.commit()


def _student(account: Account, roster: Roster, taken: Collection[str]) -> Student | None:
    """The student whom an account means, on the list or new."""
    own_id = next(filter(spelling, (account.number, account.email, f"lti-{account.user}")))
    new = Student(own_id, account.name, account.email)
    listed = {x.key: x for text in new.ids if (x := roster.find(text))}
    if listed:
        (known, *others) = listed.values()
        return None if others or _is_another(account, known, roster) else known
    has_namesake = any(x.key not in taken for x in roster.named(account.name))
    return None if has_namesake or any(x.key == new.key for x in roster) else new


def _is_another(account: Account, known: Student, roster: Roster) -> bool:
    """Whether only the number or the address fits, while the other and the name are someone else's."""
    has_other_name = account.name and known.name and known not in roster.named(account.name)
    comparable = filter(None, (account.number, known.email and account.email))
    return bool(has_other_name) and not all(map(roster.find, comparable))


def match(store: Store, account: Account, student: Student) -> None:
    """A person's decision. Any other account loses this student."""
    for other in store.all("student", Account).values():
        if other.student == student.key:
            store.put("student", other.user, replace(other, student=None))
    store.put("student", account.user, replace(account, student=student.key))
    store.commit()
