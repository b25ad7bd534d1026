"""The one-shot command. There is no terminal session."""

import argparse
import json

from yuyao.agent_api import create_session

parser = argparse.ArgumentParser()
parser.add_argument("-p", required=True)
parser.add_argument("--output-format", default="text")
parser.add_argument("--mode")
parser.add_argument("--yolo", dest="mode", action="store_const", const="yolo")
flags = parser.parse_args()
reply = create_session(mode=flags.mode).chat(flags.p)
print(json.dumps({"result": reply}) if flags.output_format == "json" else reply)
