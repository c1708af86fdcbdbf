import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from enumsmith.lookup import (
    DenseRange,
    find_perfect_hash,
    hashed_chunks,
    paginate_pool,
    plan_number_index,
    plan_text_hash,
)

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)


def position(table, key):
    """As the generated code finds it."""
    hashed, first = table.function.hash(key), table.bits[0]
    found = table.slots[hashed >> 64 - first]
    if len(table.bits) == 2:
        second = (hashed >> 64 - sum(table.bits)) % 2 ** table.bits[1]
        found = min(found ^ table.slots[2**first + second], table.last)
    return found


def positions(keys):
    layout = plan_text_hash(keys, widest=16)
    hashed = hashed_chunks(layout.samplings, keys)
    if not layout.hashes_size:
        hashed = [(0, *words[1:]) for words in hashed]
    return layout, [position(layout.table, words) for words in hashed]


@seeded
@given(st.lists(st.binary(min_size=1, max_size=60), min_size=1, max_size=150, unique=True))
def test_each_text_leads_to_its_position(keys):
    assert positions(keys)[1] == list(range(len(keys)))


@seeded
@given(st.integers(1, 120), st.integers(0, 200))
def test_each_text_has_a_range_whose_chunks_fit_in_it(shortest, more):
    keys = [b"a" * shortest, b"b" * (shortest + more // 2), b"c" * (shortest + more)]
    ranges = positions(keys)[0].ranges
    for key in keys:
        assert next(
            length_range for length_range in ranges if len(key) <= length_range.longest
        ).width <= len(key)


def test_texts_that_no_few_words_tell_apart_fall_back_to_all_words():
    keys = [b"a" * at + b"b" + b"a" * (400 - at) for at in range(0, 400, 8)]
    layout, found = positions(keys)
    assert layout.samplings[0].offsets is None and found == list(range(len(keys)))


@seeded
@given(st.lists(st.integers(-(2**63), 2**63 - 1), min_size=1, max_size=200, unique=True))
def test_each_number_leads_to_its_position(values):
    layout = plan_number_index(values)
    if isinstance(layout, DenseRange):
        slots = layout.slots or range(layout.size)
        found = [slots[value - layout.lowest] for value in values]
    else:
        found = [position(layout, (value,)) for value in values]
        assert 0 <= position(layout, (12345,)) < len(values)
    assert found == list(range(len(values)))


@pytest.mark.parametrize("step", [1000, 2**32])
def test_table_is_linear_in_regular_keys(step):
    index = find_perfect_hash({i: (i * step,) for i in range(5000)})
    assert len(index.slots) <= 5 * 5000
    assert all(position(index, (i * step,)) == i for i in range(5000))


def test_search_gives_up_on_equal_keys():
    assert find_perfect_hash({0: (1,), 1: (1,)}) is None


@seeded
@given(st.lists(st.integers(0, 255), min_size=1, max_size=80))
def test_pool_keeps_strings_apart_and_rows_short(sizes):
    layout = paginate_pool(sizes, 256, max(sizes))
    cells = []
    for offset, size in zip(layout.offsets, sizes, strict=True):
        row, column = divmod(offset, 1 << layout.shift)
        assert column + size <= 255 and column + max(sizes) <= layout.width
        cells += [(row, column + i) for i in range(size + 1)]
    assert len(set(cells)) == len(cells)
