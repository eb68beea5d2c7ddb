"""The example notebook runs in a real kernel, and a kernel shows progress."""

from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOK = Path(__file__).parents[2] / "examples" / "tour.ipynb"

SLOW_READ = """
import io, time, types
file = io.BytesIO(b"a,b\\n" + b"1,2\\n" * 400_000)
slow = types.SimpleNamespace(read=lambda size: time.sleep(0.04) or file.read(min(size, 50_000)))
rowcall.check(slow, name="<slow>.csv").ok
"""


class Client(NotebookClient):
    """Also keeps what was shown and then replaced."""

    def process_message(self, message, cell, cell_index):
        if message["msg_type"] in ("display_data", "update_display_data"):
            cell.metadata.setdefault("shown", []).append(message["content"]["data"]["text/html"])
        return super().process_message(message, cell, cell_index)


@pytest.fixture(scope="module")
def cells(tmp_path_factory):
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(SLOW_READ))
    with pytest.MonkeyPatch.context() as patched:
        for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR"):  # So that the kernel is this Python, with no user's settings.
            patched.setenv(name, str(tmp_path_factory.mktemp("jupyter")))
        Client(notebook, timeout=120).execute()
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


@pytest.mark.parametrize(
    ("code", "kind", "shows"),
    [
        ("rowcall.Layout(", "text/html", "paid = sum(payment.amount)"),
        ('rowcall.read("pay-03.txt"', "text/html", "Harbour &amp; Sons"),
        ("to_pandas", "text/plain", "<NA>  3100.50"),
        ("duckdb.sql", "text/plain", "[(3, Decimal('6750.75'))]"),
        ("rowcall.check(damaged", "text/html", "<mark>0031O050</mark>"),
        ('rowcall.read("pay-*.txt"', "text/html", "<td>pay-04.txt</td>"),
        ("scan_polars", "text/plain", "2026-04-30 ┆ Harbour & Sons ┆ 5550.50"),
        ("write_parquet", "text/plain", "2 files: ok: 14 kept"),
        ("listdir", "text/plain", "['batch.parquet', 'payment.parquet', 'total.parquet']"),
        ("plain.csv", "text/html", "<td>007</td>"),
    ],
)
def test_a_cell_shows_its_result_and_nothing_else(code, kind, shows, cells):
    ((output,),) = (cell.outputs for cell in cells if code in cell.source)
    assert shows in output.data[kind]


def test_a_long_read_shows_a_bar_and_takes_it_away(cells):
    first, *_, last = cells[-1].metadata.shown
    assert "<progress></progress> &lt;slow&gt;.csv: " in first
    assert last == ""
    assert cells[-1].outputs[-1].data["text/plain"] == "True"
