import numpy as np
import pytest

import es_core as es


@pytest.mark.parametrize(("eps", "g_hat"), [(1, 4), (-1, 4), (0.5, 1), (2, 16), (0, 0)])
def test_one_pair_on_the_square(eps, g_hat):
    pair = es.one_pair(2, sigma=1, eps=eps)
    assert (pair.g_hat, pair.grad_l, pair.grad_j) == (g_hat, 4, 4)
    assert pair.points == (2 + eps, 2 - eps)
    assert pair.losses == tuple(pair.loss(pair.points))


def test_on_the_cube_all_three_differ():
    pair = es.one_pair(2, sigma=1, eps=1, power=3)
    assert (pair.g_hat, pair.grad_l, pair.grad_j) == (13, 12, 15)


@pytest.mark.parametrize("power", [2, 3])
def test_the_mean_over_all_pairs_is_grad_j(power):
    z, weights = np.polynomial.hermite_e.hermegauss(8)
    pairs = [es.one_pair(-1.3, sigma=0.6, eps=0.6 * draw, power=power) for draw in z]
    assert np.average([p.g_hat for p in pairs], weights=weights) == pytest.approx(pairs[0].grad_j)


def test_lines_meet_the_loss_at_the_parent():
    assert es.one_pair(2, sigma=1, eps=1).line(3, [2, 4]).tolist() == [4, 10]


@pytest.mark.parametrize("bad", [{"power": 4}, {"sigma": 0}, {"eps": np.nan}, {"theta": "2"}])
def test_bad_arguments_are_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        es.one_pair(**{"theta": 2, "sigma": 1, "eps": 1} | bad)
