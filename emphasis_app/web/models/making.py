"""How was it made? The answer in words, and the settings of the trials that were kept."""

from emphasis_app.web.markup import hint, table
from emphasis_app.web.models.charts import SEARCHED, fusion_shares
from emphasis_app.web.models.parts import question
from emphasis_core.text.plurals import counted
from training.evaluation.report import Report


def making_section(name: str, report: Report) -> str:
    return question("How was it made?", _conclusion(name, report))


def training_data(report: Report) -> str:
    return hint(f"It learnt from {report.texts:,} labelled texts: {report.data}.")


def kept_trials(report: Report) -> str:
    """After the paper's Table 6."""
    trials = {(trial.backbone, trial.number): trial for trial in report.trials if trial.parameters}
    kept = {m.name: trial for m in report.members if (trial := trials.get((m.backbone, m.trial)))}
    if not kept:
        return ""
    settings = [name for name in SEARCHED if any(name in t.parameters for t in kept.values())]
    rows = (
        [
            name,
            str(trial.number),
            *(f"{trial.parameters[s]:.2g}" if s in trial.parameters else "" for s in settings),
            "" if trial.score is None else f"{trial.score:.1f}",
        ]
        for name, trial in kept.items()
    )
    header = ["Kept as", "Trial", *(SEARCHED[name] for name in settings), "Held-out score"]
    return table(header, rows, folds=True) + hint(report.caveats.held_out)


def _conclusion(name: str, report: Report) -> str:
    backbones = list(dict.fromkeys(member.backbone for member in report.members))
    if report.fusion_weights:
        shares = fusion_shares(report)
        most = max(shares, key=shares.__getitem__)
        built = (
            f"{name} is a weighted mean of {counted(len(report.members), 'head')} on "
            f"{counted(len(backbones), 'backbone')}. The most weight, {shares[most]:.0%}, goes to "
            f"{most}."
        )
    elif report.members:
        layers = report.members[0].layer_weights
        built = (
            f"{name} is one head on {backbones[0]}. It reads layers {min(layers)} to "
            f"{max(layers)}, and leans most on layer {max(layers, key=layers.__getitem__)}."
        )
    else:
        built = f"{name} scores each word, and then ranks the best few again in pairs."
    trials = sum(bool(trial.parameters) for trial in report.trials)
    search = f"Its search ran {counted(trials, 'trial')}." if trials else "There was no search."
    return f"{built} {search}"
