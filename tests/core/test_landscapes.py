import pickle

import numpy as np
import pytest

import es_core as es

each_landscape = pytest.mark.parametrize("land", es.LANDSCAPES.values(), ids=es.LANDSCAPES)


@pytest.mark.parametrize(
    ("name", "point", "value"),
    [
        ("bowl", (-2, 0.9), 0.686),
        ("bowl", (-0.75, 0), -0.1125),
        ("ripples", (0, 0), 0.8),
        ("cliff", (0, 1), 0),
        ("cliff", (1e-9, 1), 1),
        ("stairs", (-3, 1.5), 2),
        ("kink", (-0.3, 1.5), 1.8),
        ("wells", (1.5, 0), -2 - np.exp(-9 / 2.88)),
        ("wells", (1.5, 0.3), -2 * np.exp(-0.5) - np.exp(-9.09 / 2.88)),
        ("rosenbrock", (-1.2, 1), 24.2),
        ("himmelblau", (0, 0), 170),
        ("rastrigin", (1.75, 0.75), 23.625),
        ("ackley", (1, 1), 3.6253849384),
        ("ackley", (2, 2), 20 - 20 * np.exp(-0.4)),
    ],
)
def test_known_values(name, point, value):
    assert es.landscape(name)(point) == pytest.approx(value, abs=1e-9)


@each_landscape
def test_the_gradient_matches_finite_differences(land):
    points, h = es.draws(1, 30), 1e-6 * np.eye(2)
    differences = (land(points[:, None] + h) - land(points[:, None] - h)) / 2e-6
    np.testing.assert_allclose(land.gradient(points), differences, rtol=1e-5, atol=1e-6)


@pytest.mark.parametrize("name", ["cliff", "stairs", "kink", "ackley"])
def test_there_is_no_gradient_on_a_jump_or_kink(name):
    assert np.isnan(es.landscape(name).gradient((0, 0))).any()


@each_landscape
def test_a_shifted_landscape_can_be_a_cache_key_and_cross_processes(land):
    copy = pickle.loads(pickle.dumps(land.shifted(10)))
    assert {land.shifted(10): "found"}[copy] == "found"
    assert copy(land.start) == pytest.approx(land(land.start) + 10)


@pytest.mark.parametrize("shape", [(), (3,), (4, 3)])
def test_a_constant_function_gives_a_float_for_each_point(shape):
    land, points = es.Landscape(name="c", function=lambda x, y: 3, tex="3"), np.ones((*shape, 2))
    np.testing.assert_array_equal(land(points), np.full(shape, 3.0), strict=True)
    np.testing.assert_array_equal(land.gradient(points), 0 * points, strict=True)


@each_landscape
def test_its_own_eta_descends_within_its_view(land):
    def j(theta):
        return es.smoothed(land, theta, sigma=0.7).value

    options = {"eta": land.eta, "steps": land.steps}
    exact = es.gradient_descent(land, land.start, **options)
    runs = [es.descend(land, land.start, sigma=0.7, n=20, seed=s, **options) for s in range(10)]
    for run in (exact, *runs):
        assert not run.diverged
        assert len(run.path) == land.steps + 1 <= 501
        assert (np.abs(run.path - land.center) < land.radius).all()
    assert all(j(run.path[-1]) < j(land.start) for run in runs)
    assert exact.losses[-1] < exact.losses[0] or not land.gradient(land.start).any()


@each_landscape
def test_finite_differences_reproduce_grad_l(land):
    found = es.finite_differences(land, land.start)
    np.testing.assert_allclose(found, land.gradient(land.start), rtol=1e-6, atol=1e-9)
