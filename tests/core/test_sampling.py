import hashlib

import numpy as np

import es_core as es


def test_a_seed_gives_the_same_draws_for_good():
    assert es.draws(1, 3).tolist() == [
        [0.6447163820266724, 0.016919443383812904],
        [-0.7161542177200317, -1.7575513124465942],
        [-0.33158814907073975, 1.1967099905014038],
    ]
    assert es.draws(2**32 - 1, 1).tolist() == [[-0.8049597144126892, -0.7107551693916321]]
    digest = hashlib.sha256(es.draws(0, 10_000).astype("<f4").tobytes()).hexdigest()
    assert digest == "e617b021ea9ebd11326b4c50cce9f3936627b6674e21085ca68ac19d07235902"


def test_draws_survive_a_trip_through_float32():
    z = es.draws(5, 1000)
    assert z.dtype == np.float64
    np.testing.assert_array_equal(z.astype(np.float32), z)


def test_a_larger_n_extends_the_draws():
    np.testing.assert_array_equal(es.draws(3, 50, 3)[:7], es.draws(3, 7, 3))


def test_no_seed_gives_fresh_draws():
    assert not np.array_equal(es.draws(None, 4), es.draws(None, 4))
