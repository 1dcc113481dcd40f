"""Put a model folder together: weights, selection rule, report, card, and last the config."""

from collections.abc import Sequence
from pathlib import Path

from emphasis_core.models.configs import (
    ModelConfig,
    member_folder,
    read_config,
    write_config,
)
from emphasis_core.models.protocol import Scores
from emphasis_core.models.settings import SelectionRule
from training.analysis.measuring import analyse_scores
from training.data.example import Example, fingerprint
from training.distillation.unlabelled import unlabelled_texts
from training.evaluation.baselines import judge
from training.evaluation.corpora import corpus_results, dev_results, first_corpus, headline_matches
from training.evaluation.metric import Matches
from training.evaluation.published import QUOTES_DEV
from training.evaluation.report import Gain, Report, Result
from training.packaging.card import write_report_and_card
from training.packaging.writers import write_fusion, write_single
from training.packaging.written_model import Predicted
from training.recipes.caveats import caveats_of
from training.runs.run import Run
from training.search.study import Search


def assemble(run: Run, searches: Sequence[Search], folder: Path) -> None:
    folder.mkdir()
    fused = run.recipe.system == "distfuse"
    written = (
        write_fusion(run, searches, folder) if fused else write_single(run, searches[0], folder)
    )
    system, dev, selection = written.predicted[0], run.data.dev, written.selection
    rule = selection.rule
    report = Report(
        recipe=run.recipe.model_dump(mode="json", exclude_none=True),
        data=run.data.credit,
        texts=len(run.data.train),
        held_out_texts=len(run.held_out),
        corpora=corpus_results("out of fold", run.held_out, system.out_of_fold or [])
        + dev_results(run.data.train, dev or [], system.dev or []),
        verdict=judge(
            *first_corpus(run.held_out, system.out_of_fold or []), selection.held_out, rule
        ),
        unlabelled=unlabelled_texts(run).sources if run.recipe.is_distilled else [],
        results=[_result(run, predicted) for predicted in written.predicted],
        caveats=caveats_of(run.recipe, has_quotes_dev=fingerprint(dev or []) == QUOTES_DEV),
        gains=[
            _gain(run, system, other) for other in written.predicted if other.role == "baseline"
        ],
        trials=[record for search in searches for record in search.records()],
        members=written.members,
        fusion_weights=written.fusion_weights,
        selection_f1=selection.f1,
        phrases=selection.phrases,
        dev_fingerprint=fingerprint(dev) if dev else None,
    )
    if written.fusion_analysis:
        written.fusion_analysis.write(folder)
    elif dev and system.dev:
        analyse_scores(dev, system.dev).write(folder)
    write_report_and_card(folder, report, run.recipe, written.config)
    for result in report.results:
        if result.role == "member":
            member = member_folder(folder, result.name)
            _finish(run, member, read_config(member), rule, result)
    _finish(run, folder, written.config, rule, report.results[0])


def _finish(
    run: Run, folder: Path, config: ModelConfig, rule: SelectionRule, result: Result
) -> None:
    is_for_dev = not run.recipe.spans or run.recipe.spans.crowd == "quotes"
    dev_score = result.dev["mean"].value if result.dev and is_for_dev else None
    reading = {"languages": run.recipe.languages, "passages": run.recipe.passage_kind}
    write_config(
        folder, config.model_copy(update={"selection": rule, "dev_score": dev_score, **reading})
    )


def _result(run: Run, predicted: Predicted) -> Result:
    held_out, dev = _matches(run, predicted)
    return Result(
        name=predicted.name,
        role=predicted.role,
        out_of_fold=held_out.estimates() if held_out else None,
        dev=dev.estimates() if dev else None,
    )


def _gain(run: Run, system: Predicted, baseline: Predicted) -> Gain:
    held_out, dev = (
        ours.gain_over(theirs) if ours and theirs else None
        for ours, theirs in zip(_matches(run, system), _matches(run, baseline), strict=True)
    )
    return Gain(over=baseline.name, out_of_fold=held_out, dev=dev)


def _matches(run: Run, predicted: Predicted) -> tuple[Matches | None, Matches | None]:
    def of(examples: Sequence[Example] | None, scores: Sequence[Scores] | None) -> Matches | None:
        return headline_matches(examples, scores) if examples and scores else None

    return of(run.held_out, predicted.out_of_fold), of(run.data.dev, predicted.dev)
