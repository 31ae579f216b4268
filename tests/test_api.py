import subprocess
import sys
from pathlib import Path

import pytest

import topiclens
from tests.helpers import make_corpus, tiny_reviews


def test_every_exported_name_loads_and_is_documented():
    assert {"Corpus", "MaxEnt", "MeHmm", "TopicLensError", "evaluate", "read_corpus", "write_corpus"} <= {
        name for name in topiclens.__all__ if getattr(topiclens, name).__doc__
    }
    with pytest.raises(AttributeError, match="no attribute 'absent'"):
        topiclens.absent  # noqa: B018


def test_the_package_and_its_command_line_load_without_heavy_libraries():
    code = "import sys, topiclens.cli; print(*{'numpy', 'numba', 'sklearn', 'streamlit'} & sys.modules.keys())"
    engine = Path(topiclens.__file__).parents[1]
    assert subprocess.check_output([sys.executable, "-c", code], cwd=engine, text=True).strip() == ""


def test_read_fit_predict_and_write(tmp_path):
    topiclens.write_corpus(tiny_reviews(), tmp_path / "train.jsonl")
    model = topiclens.MeHmm().fit(topiclens.read_corpus(tmp_path / "train.jsonl"))
    topiclens.write_corpus(model.predict(make_corpus(["Sharp screen.", "Firm keys."])), tmp_path / "out.jsonl")
    [document] = topiclens.read_corpus(tmp_path / "out.jsonl").documents()
    assert [sentence["label"] for sentence in document["sentences"]] == ["Display", "Keyboard"]


def test_evaluate_scores_labelled_sentences_and_leaves_the_model_unfitted():
    document = [("hot hot", "Heat"), ("loud fan", "Noise")]
    corpus = make_corpus(
        *([*document, f"unlabelled {n}"] for n in range(4)), [*document, ("hot odd lone words", "Rare")]
    )
    model = topiclens.MaxEnt()
    # Heat: 5 of 5 found, in 6 guesses. Noise: 5 of 5, in 5. Rare: 0 of 1, in none.
    expected = {"accuracy": 10 / 11, "precision": (5 * 5 / 6 + 5) / 11, "recall": 10 / 11, "f1": (50 / 11 + 5) / 11}
    expected |= {"macro_f1": (10 / 11 + 1) / 3, "majority_accuracy": 5 / 11}
    assert topiclens.evaluate(model, corpus) == pytest.approx(expected)
    assert vars(model) == model.get_params()


def test_the_review_page_imports_none_of_the_slow_libraries():
    sections = ", ".join(f"pages.sections.review.{name}" for name in ("compare", "documents"))
    script = f"import sys, app, pages.widgets.header, pages.widgets.reading.reader, {sections}; print(*sys.modules)"
    root = Path(__file__).parents[1]
    loaded = subprocess.run([sys.executable, "-c", script], cwd=root, capture_output=True, text=True, check=True)
    assert "streamlit" in loaded.stdout.split()
    assert {"numba", "scipy", "pandas", "altair", "sklearn"}.isdisjoint(loaded.stdout.split())
