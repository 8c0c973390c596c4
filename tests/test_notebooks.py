"""The example notebooks run, and show what their text says."""

from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import soarlike

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"

# For each notebook, what its outputs must have: a type of output, and a part of it.
SHOWN = {
    "inside-an-agent": [
        ("text/html", "50.0%"),
        ("image/svg+xml", "^input-link"),
        ("text/html", "by the boltzmann policy"),
        ("text/plain", "'left or right'"),
    ],
    "learning-the-cliff": [
        ("image/png", ""),
        ("text/plain", "[-13.0, -13.0, -13.0]"),
        ("text/html", "<b>Decision"),
        ("text/plain", "True"),
    ],
}


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_is_stored_without_outputs_and_runs(path, tmp_path, monkeypatch):
    notebook = nbformat.read(path, as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs or cell.execution_count for cell in code)

    monkeypatch.setenv("PYTHONPATH", str(Path(soarlike.__file__).resolve().parent.parent))
    # With none of the user's kernels in sight, Jupyter starts this very Python.
    for name in ("JUPYTER_DATA_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(name, str(tmp_path))
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()

    outputs = [output.get("data", {}) for cell in code for output in cell.outputs]
    for kind, part in SHOWN[path.stem]:
        assert any(kind in data and part in data[kind] for data in outputs), (kind, part)
