import subprocess
from pathlib import Path

SDK = Path(__file__).parents[2] / "sdk"


def test_the_generated_types_are_those_of_this_hub(hub, tmp_path):
    subprocess.run(["python", SDK / "generate.py", hub, tmp_path], check=True)
    fresh = {path.relative_to(tmp_path): path.read_text() for path in tmp_path.rglob("*.*")}
    assert len(fresh) == 4
    assert [name for name, text in fresh.items() if (SDK / name).read_text() != text] == [], "run sdk/generate"
