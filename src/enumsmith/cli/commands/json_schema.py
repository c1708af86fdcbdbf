"""Print the JSON Schema."""

import json
from argparse import Namespace

from enumsmith import targets
from enumsmith.cli import console


def run(args: Namespace) -> int:
    console.result(json.dumps(targets.READER.json_schema(), indent=2))
    return 0
