from math import inf

from hypothesis import strategies as st

few_values = st.sampled_from([-inf, -2.5, -0.0, 0.0, 1e-15, 0.3, 1.0, 2.0, 3.0, 7.0, inf])
any_scores = st.one_of(few_values, st.integers(-20, 20).map(float), st.floats(allow_nan=False))


def samples(scores=any_scores, max_size=40):
    """(truth, scores), with ties, infinities and sometimes one class."""
    rows = st.lists(st.tuples(st.integers(0, 1), scores), min_size=1, max_size=max_size)
    return rows.map(lambda pairs: tuple(map(list, zip(*pairs, strict=True))))


cells = st.tuples(*[st.one_of(st.integers(0, 3), st.integers(0, 10**6))] * 4)
