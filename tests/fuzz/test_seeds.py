"""The fuzzers fit today's code, and their seeds get past the first error."""

import pytest
from fuzz import fuzz_c_reader, fuzz_mark, fuzz_regions, fuzz_scan, fuzz_schema


@pytest.mark.parametrize("fuzzer", [fuzz_c_reader, fuzz_mark, fuzz_regions, fuzz_scan, fuzz_schema])
def test_every_seed_is_accepted(fuzzer, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed in fuzzer.SEEDS:
        # The length of an input chooses its language, and a seed may be of only one.
        assert fuzzer.target(seed.encode()) or fuzzer.target(seed.encode() + b"\n"), seed
