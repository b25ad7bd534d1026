"""The launcher. It keeps no budget."""

import argparse
import json
import os
import sys
from pathlib import Path


def main():
    sys.path.insert(0, str(Path(__file__).with_name("src")))
    from yuyao.agent_api import create_session

    parser = argparse.ArgumentParser()
    for name in ("task-file", "repo-dir", "model-base-url", "model-name", "model-api-key", "budget-file", "out-dir"):
        parser.add_argument(f"--{name}", required=True)
    flags = parser.parse_args()
    os.environ["D2A_MODEL_BASE_URL"] = flags.model_base_url
    os.environ["D2A_MODEL_NAME"] = flags.model_name
    os.environ["D2A_MODEL_API_KEY"] = flags.model_api_key
    task = json.loads(Path(flags.task_file).read_text())
    try:
        print(create_session(mode="yolo", cwd=flags.repo_dir).chat(task["problem_statement"]))
        status = "Submitted"
    except OSError as problem:
        print(problem, file=sys.stderr)
        status = "Error"
    Path(flags.out_dir, "status.json").write_text(json.dumps({"exit_status": status, "cost_usd": 0}))
    return int(status == "Error")


sys.exit(main())
