"""Failures are mailed."""

import loopback
import pytest
from warehouses import name, sales, statuses

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data")


def notify(port, scheme="smtp", **keys):
    address = f"{scheme}://{loopback.HOST}:{port}"
    return {"notify": {"smtp": address, "from": "etl@example.com", "to": ["ops@example.com"], **keys}}


def test_one_message_for_a_runs_failures_with_names_only_in_its_body(warehouse):
    with loopback.smtp() as (port, received):
        warehouse.put(name(1), sales(1))
        assert warehouse.run(notify(port)).ok
        warehouse.put(name(2), sales(2, stated=7))
        warehouse.put("año\r\nBcc: other@example.com", "")
        warehouse.run(notify(port), dry_run=True)
        assert received == []
        warehouse.run(notify(port))
    ((message, recipients, _),) = received
    assert (message["Subject"], message["Bcc"]) == ("rowcall-load job.json: 2 problems", None)
    assert recipients == ["ops@example.com"]
    assert all(words in message.get_content() for words in (name(2), "rows is 7", "año", "unexpected"))


@pytest.mark.parametrize("scheme", ["smtp", "smtps"])
def test_a_login_goes_only_to_a_verified_server(warehouse, authority, scheme):
    context = loopback.tls(authority)
    settings = {"tls_context": context} if scheme == "smtp" else {"ssl_context": context, "auth_require_tls": False}
    login = {"user": "etl", "password": "mail-secret"}
    with loopback.smtp(**settings) as (port, received):
        assert "CERTIFICATE_VERIFY_FAILED" in str(warehouse.run(notify(port, scheme, **login)))
        assert statuses(warehouse.run(notify(port, scheme, ca_file=str(authority / "ca.pem"), **login))) == ["missing"]
    assert [logged_in for *_, logged_in in received] == [True]


def test_a_login_never_goes_in_clear(warehouse):
    with loopback.smtp(auth_require_tls=False) as (port, received):
        run = warehouse.run(notify(port, user="etl", password="mail-secret"))
    assert (statuses(run), run.exit_status, received) == (["missing", "failed"], 4, [])


def test_a_database_that_cannot_be_opened_is_mailed(warehouse):
    (warehouse.home / "warehouse.db").write_text("not a database, but long enough to be read as one" * 9)
    with loopback.smtp() as (port, received):
        assert warehouse.run(notify(port)).exit_status == 4
    assert "not in the audit" in received[0][0].get_content()
