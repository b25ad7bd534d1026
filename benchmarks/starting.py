"""`bench exec` of one file from a cold process, beside one sample of Inspect AI on its mock model.

Each asks one question, checks the answer and stores a record. bench also starts a sandbox, a gateway and the reference
harness. Inspect does it all in one process, called from a script and with its display off.
"""

from collections.abc import Iterator
from pathlib import Path

from .measuring import BENCH, Measurement, medians, peer

PEER, ROUNDS = "inspect-ai==0.3.298", 9
SCENARIO = """
steps:
  - stimulus: What is the answer?
  - model:
      - say: Forty-two.
  - assert:
      - exit == 0
      - stdout contains "Forty-two."
"""
# Given no usage, the mock model would download a tokenizer to count it.
SAMPLE = """
from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_ai.scorer import includes

output = ModelOutput.from_content("mockllm", "Forty-two.")
output.usage = ModelUsage(input_tokens=5, output_tokens=3, total_tokens=8)
task = Task([Sample("What is the answer?", target="Forty-two.")], scorer=includes())
(log,) = eval(task, get_model("mockllm/model", custom_outputs=[output]), display="none", log_dir="logs")
assert log.status == "success" and log.results.scores[0].metrics["accuracy"].value == 1, log.error
"""


def measure(folder: Path) -> Iterator[Measurement]:
    (folder / "answer.yaml").write_text(SCENARIO)
    (folder / "sample.py").write_text(SAMPLE)
    commands = [[BENCH, "exec", "answer.yaml", "-H", "reference"], [peer(PEER) / "python", "sample.py"]]
    ours, theirs = medians(commands, folder, ROUNDS)
    yield Measurement(
        "`bench exec` of one file, from a cold start", ours, f"{PEER.replace('==', ' ')}, one sample", theirs
    )
