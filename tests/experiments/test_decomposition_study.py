"""The bundled study of value decomposition, whose arms are in two groups."""

import pytest

import soarlike


def test_the_decomposition_study_compares_each_arm_within_its_world():
    results = soarlike.run_experiment("decomposition", quick=True, jobs=1)
    arms = results.summary["arms"]
    assert not results.failures
    assert {(it["world"], it["baseline"], round(it["optimum"], 3)) for it in arms.values()} == {
        ("taxi-infinite", "flat", 8.555),
        ("taxi-fickle", "fickle-flat", 5.614),
    }
    gain = arms["fickle-alisp"]["score"]["mean"] - arms["fickle-flat"]["score"]["mean"]
    assert arms["fickle-alisp"]["difference"]["score"]["mean"] == pytest.approx(gain)
    page = results.report.read_text(encoding="utf-8")
    assert "Differences from Flat (Fickle taxi)" in page
    assert "plots/learning-deterministic-taxi.svg" in page
    assert "plots/scores-fickle-taxi.svg" in page
