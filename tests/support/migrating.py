"""Does to the user's files what `import` says to do, one step after another."""

import re

_STEP = re.compile(r"(?m)^  \d+\. (.*(?:\n {7}.*)*)")
_EDIT = re.compile(
    r"in (?P<file>.+?), (?:delete lines? (?P<lines>[\d-]+)(?:, and put there:)?"
    r"|add (?:after line (?P<after>\d+)|at the top):)(?P<new>.*)",
    re.DOTALL,
)
_WHOLE = re.compile(r"delete (?P<file>.+) \(lines? [\d-]+\), and \w+ (?P<by>\S+) in its place")


def edited_files(advice, read):
    """Each file's new text, by name. `read` gives the old one."""
    files = {}
    for step in _STEP.findall(advice):
        if whole := _WHOLE.fullmatch(step):
            files[whole["file"]] = [f'#include "{whole["by"]}"', ""]
        elif edit := _EDIT.fullmatch(step):
            lines = files.setdefault(edit["file"], read(edit["file"]).split("\n"))
            new = [line.strip() for line in edit["new"].strip().splitlines()]
            start = end = int(edit["after"] or 0)
            if edit["lines"]:
                span = [int(number) for number in edit["lines"].split("-")]
                start, end = span[0] - 1, span[-1]
            lines[start:end] = new
    return {name: "\n".join(lines) for name, lines in files.items()}
