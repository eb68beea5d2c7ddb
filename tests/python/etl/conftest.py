import pytest
import trustme
from warehouses import Warehouse

from bench import postgres


@pytest.fixture(scope="session")
def postgres_port():
    with postgres.server("fsync=off") as port:
        yield port


@pytest.fixture(autouse=True, scope="package")
def environment():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PG_SECRET", postgres.PASSWORD)
        patch.setenv("no_proxy", "*")
        yield


@pytest.fixture
def warehouse(tmp_path):
    return Warehouse(tmp_path)


@pytest.fixture(params=["sqlite", "duckdb", "postgresql", "odbc"])
def each(request, tmp_path):
    """A warehouse on each kind of database."""
    on_server = request.param in ("postgresql", "odbc")
    return Warehouse(tmp_path, request.param, request.getfixturevalue("postgres_port") if on_server else None)


@pytest.fixture(scope="session")
def authority(tmp_path_factory):
    """A folder with ca.pem, and server.pem: a key, and its certificate for 127.0.0.1."""
    folder, issuer = tmp_path_factory.mktemp("tls"), trustme.CA()
    issuer.cert_pem.write_to_path(folder / "ca.pem")
    issuer.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(folder / "server.pem")
    return folder
