import numpy as np

from compactaudit.search.features import Features
from evaluation.search import main
from evaluation.search_fitting import Example, fit
from tests.builders import Chat, Repo


def test_questions_are_scored_from_a_git_directory(tmp_path, capsys):
    chat = Chat(tmp_path)
    chat.user("Set retryBudget to 3.")
    chat.assistant("The walrus is asleep.")
    repo = Repo(tmp_path / "work")
    repo.commit({"full.jsonl": chat.save(tmp_path / "chat.jsonl").read_bytes()})
    repo.git("clone", "-q", "--mirror", ".", tmp_path / "mirrors" / "some+shop" / "repo")
    blob = repo.git("rev-parse", "HEAD:full.jsonl")
    rows = [f"some/shop\t{blob}\t{asked}\n" for asked in ("1\tretry budget", "2\twalrus", "2\tquokka", "\t")]
    (tmp_path / "questions.tsv").write_text("repo\tblob\tlines\tquestion\n" + "".join(rows))
    main([str(tmp_path / "mirrors"), "--questions", str(tmp_path / "questions.tsv")])
    plain, ours = (" ".join(line.split()) for line in capsys.readouterr().out.splitlines()[1:3])
    assert plain == "held out project plain BM25 33% 1/3 33% 1/3 33% 1/3"
    assert ours == "held out project search 67% 2/3 67% 2/3 67% 2/3"


def test_fitting_finds_the_feature_that_marks_the_answer():
    rng = np.random.default_rng(0)
    tables = [rng.random((10, len(Features._fields))) for _ in range(30)]
    weights = fit([Example(table, table[:, 2] == table[:, 2].max()) for table in tables])
    assert np.argmax(weights) == 2
