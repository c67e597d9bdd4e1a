from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from scipy.stats import rankdata

import es_core as es
from es_core.ranking import ranks

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

BOWL = es.landscape("bowl")
UNBIASED = [name for name, method in es.METHODS.items() if method.unbiased]
each_method = pytest.mark.parametrize("method", es.METHODS)


@pytest.mark.parametrize(
    ("power", "theta", "eps", "expected"),
    [(2, 2, 1, 4), (2, 3, 1, 6), (2, 2, 0.5, 1), (2, 2, 2, 16), (3, 2, 1, 13)],
)
def test_one_antithetic_pair_matches_the_worked_examples(power, theta, eps, expected):
    e = es.estimate(lambda t: t[0] ** power, [theta], sigma=1, eps=[[eps]], method="antithetic")
    assert e.gradient.tolist() == [expected]


@pytest.mark.parametrize(
    ("method", "weights", "evaluations"),
    [
        ("plain", [9, 0, 9], 3),
        ("antithetic", [4, -2, -8], 6),
        ("baseline", [8, -1, 8], 4),
        ("rank", [0.25, -0.5, 0.25], 3),
    ],
)
def test_each_method_follows_its_formula_and_counts_its_calls(method, weights, evaluations):
    calls, eps = [], np.array([[2.0], [-1.0], [-4.0]])
    e = es.estimate(lambda t: calls.append(t) or t[0] ** 2, [1], sigma=2, eps=eps, method=method)
    np.testing.assert_allclose(e.gradient, weights @ eps / (3 * 2**2))
    np.testing.assert_allclose(e.terms.sum(axis=0), e.gradient)
    assert e.evaluations == len(calls) == evaluations


@pytest.mark.parametrize("method", UNBIASED)
@pytest.mark.parametrize("land", es.LANDSCAPES.values(), ids=es.LANDSCAPES)
def test_the_mean_is_grad_j_even_at_n_2(land, method):
    g = es.trials(land, land.start, sigma=0.7, n=2, repeats=50_000, seed=1, method=method).gradients
    error = g.mean(axis=0) - es.smoothed(land, land.start, sigma=0.7).gradient
    assert (np.abs(error) < 4 * g.std(axis=0) / np.sqrt(len(g))).all()


def test_points_are_exactly_theta_plus_sigma_z_with_pairs_interleaved():
    theta, z = np.array(BOWL.start), es.draws(9, 30)
    e = es.estimate(BOWL, theta, sigma=0.35, n=30, seed=9, method="antithetic")
    np.testing.assert_array_equal(e.points[0::2], theta + 0.35 * z)
    np.testing.assert_array_equal(e.points[1::2], theta - 0.35 * z)
    np.testing.assert_array_equal(e.losses, BOWL(e.points))


@each_method
def test_every_way_of_calling_the_loss_gives_the_same_estimate(method):
    def gradient(loss, **options):
        return es.estimate(loss, (1, 2), sigma=1, n=70, seed=2, method=method, **options).gradient

    expected = gradient(BOWL)
    with ThreadPoolExecutor(2) as pool:
        for workers in (None, pool.map):
            for vectorized in (False, True):
                found = gradient(lambda t: BOWL(t), vectorized=vectorized, workers=workers)
                np.testing.assert_array_equal(found, expected)


def test_a_process_pool_gives_the_same_estimate():
    land, options = es.landscape("ackley").shifted(3), {"sigma": 1, "n": 100, "seed": 2}
    with ProcessPoolExecutor(2) as pool:
        spread = es.estimate(land, (1, 2), workers=pool.map, **options)
    np.testing.assert_array_equal(spread.gradient, es.estimate(land, (1, 2), **options).gradient)


@each_method
@pytest.mark.parametrize("vectorized", [False, True])
def test_a_loss_that_overwrites_its_argument_changes_nothing(method, vectorized):
    def vandal(t):
        value = t.sum(axis=-1)
        t[...] = 0
        return value

    theta, eps = np.array([1.0, 2.0]), np.array([[1.0, 0.0], [0.0, 2.0]])
    e = es.estimate(vandal, theta, sigma=1, eps=eps, method=method, vectorized=vectorized)
    assert (theta.tolist(), eps.tolist()) == ([1, 2], [[1, 0], [0, 2]])
    assert e.points[0].tolist() == [2, 2]


@pytest.mark.parametrize("method", UNBIASED)
@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
def test_one_loss_without_a_value_leaves_no_estimate(method, bad):
    eps = [[1, 1], [3, 1]]
    e = es.estimate(lambda t: bad if t[0] > 2 else 1, (0, 0), sigma=1, eps=eps, method=method)
    assert np.isnan(e.gradient).all()


def test_ranks_put_nan_last_and_average_ties():
    assert ranks(np.array([np.nan, np.inf, 1, np.nan, -np.inf])).tolist() == [3.5, 2, 1, 3.5, 0]
    values = es.draws(1, 40, 9).round()
    np.testing.assert_array_equal(ranks(values), rankdata(values, axis=1) - 1)


@each_method
@pytest.mark.parametrize("name", ["ripples", "stairs"])
@pytest.mark.parametrize(
    ("sigmas", "ns"), [([0.7], [500, 2, 3, 20]), ([0.05, 0.7, 2], [9000]), ([0.3], [5])]
)
def test_a_sweep_holds_the_estimate_for_each_value(name, method, sigmas, ns):
    land, options = es.landscape(name), {"seed": 4, "method": method}
    found = es.sweep(land, land.start, sigma=sigmas, n=ns, **options)
    each = [es.estimate(land, land.start, sigma=s, n=n, **options) for s in sigmas for n in ns]
    np.testing.assert_allclose(found.gradients, [e.gradient for e in each], atol=1e-11)
    np.testing.assert_allclose(found.losses, [e.losses for e in each if len(e.eps) == max(ns)])
    assert found.evaluations.tolist() == [e.evaluations for e in each]


def test_a_sweep_loses_its_value_from_the_first_undefined_sample_on():
    first_bad = np.argmax(es.draws(1, 100)[:, 0] < -1.5)
    ns = np.arange(1, 101)
    found = es.sweep(lambda t: np.log(t[0]), (1.5, 0), sigma=1, n=ns, seed=1).gradients
    np.testing.assert_array_equal(np.isnan(found).all(axis=1), ns > first_bad)


def test_angles_and_ratios_broadcast_and_keep_their_precision():
    others = [(2, 0), (1, 1), (-1e300, 0), (0, 1e-300), (1, 1e-12), (0, 0), (np.inf, 1)]
    degrees = [0, 45, 180, 90, np.degrees(1e-12), np.nan, np.nan]
    np.testing.assert_allclose(es.angle((1, 0), others), degrees)
    ratios = es.length_ratio([(3, 4), (0, 0), (1, 1), (1, 1)], [(0, 2), (1, 0), (0, 0), others[-1]])
    np.testing.assert_allclose(ratios, [2.5, 0, np.nan, np.nan])
    assert es.angle([-2], [3]) == 180
