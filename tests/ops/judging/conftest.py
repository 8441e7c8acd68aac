import json

import pytest
from scripted_model import ScriptedModel, alert, answer, procedure_text


@pytest.fixture
def server():
    with ScriptedModel() as model:
        yield model


@pytest.fixture
def write(tmp_path):
    """`write(name, text or objects)` gives the file's path."""

    def write(name, content):
        text = content if isinstance(content, str) else "".join(json.dumps(each) + "\n" for each in content)
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


@pytest.fixture
def gated(write):
    """`gated(version, limit)` is a procedure whose fixtures hold for a limit of 2 to 499 cards."""

    def gated(version=1, limit=100):
        fixtures = [
            {"name": "few", "record": alert("few", 2), "verdict": "benign", "response": answer(2)},
            {
                "name": "many",
                "record": alert("many", 500),
                "verdict": "Violation",
                "response": answer(500, "Violation"),
            },
        ]
        return write(
            f"v{version}-{limit}.md", procedure_text(version, f"fixtures: {json.dumps(fixtures)}", limit=limit)
        )

    return gated
