"""The Train tab's second column: watch a job, and manage the runs. All of it is read from disk."""

from collections.abc import Callable
from functools import partial
from typing import Any

import gradio as gr

from emphasis_app.web.gradio_events import LIVE, QUIET, errors_as_toasts
from emphasis_app.web.gradio_files import serve_file
from emphasis_app.web.gradio_scripts import call, markup
from emphasis_app.web.gradio_visitors import is_owner
from emphasis_app.web.markup import heading, hint, notice
from emphasis_app.web.services.access import Access
from emphasis_app.web.services.model_cache import ModelCache
from emphasis_app.web.services.publishing import is_published, set_published
from emphasis_app.web.train import views
from emphasis_app.web.train.form import PROGRAM
from emphasis_core import EmphasisError
from training.jobs import queue
from training.jobs.job import Job, list_jobs
from training.runs.events import read_events

_SCRIPT = "train/runs.js"


def build(
    model_cache: ModelCache, tab: gr.Tab, access: Access, password: gr.Textbox
) -> gr.Dropdown:
    markup(heading("Runs"))
    overview = markup(elem_id="runs")
    with gr.Column(visible=False) as panel:
        watched = gr.Dropdown([], label="Run to watch", interactive=True, allow_custom_value=True)
        status = markup(elem_id="job")
        with gr.Row():
            stop, resume, pack = (
                gr.Button(name, size="md", min_width=90)
                for name in ("Stop", "Resume", "Download zip")
            )
            publish = gr.Button("Publish", size="md", min_width=90, visible=bool(access.password))
            delete = gr.Button("Delete", variant="stop", size="md", min_width=90)
        packed = gr.File(interactive=False, elem_classes="offstage")
        figure = gr.Plot(show_label=False, container=False, elem_id="curves")
        with gr.Accordion("Trials", open=True, visible=False) as search:
            trials = markup(elem_id="trials")
        with gr.Accordion("Log", open=False):
            log = markup(elem_id="log")
    timer, seen = gr.Timer(2, active=False), gr.State(None)
    shown = [
        seen,
        overview,
        panel,
        watched,
        status,
        stop,
        resume,
        pack,
        publish,
        figure,
        search,
        trials,
        log,
    ]

    def refresh(name: str | None, before: object) -> dict[Any, Any]:
        jobs, owns = visible_jobs(), is_owner()
        job = next((job for job in jobs if job.name == name), jobs[0] if jobs else None)
        events = read_events(job.folder) if job else []
        states = [(job.name, job.state, is_published(job.folder)) for job in jobs]
        now = (name, owns, len(events), job and job.log, states)
        if now == before:  # Drawing the same curves again would only make them flicker.
            return {seen: now}
        changes = {seen: now, overview: views.runs_table(jobs), panel: gr.update(visible=bool(job))}
        if job is None:
            return changes | {status: "", figure: None, trials: "", log: ""}
        try:
            described = views.job_status(job, events, access.public or not owns, owns)
        except EmphasisError as error:
            described = notice(str(error), problem=True)
        names = gr.update(choices=[job.name for job in jobs])
        return changes | {
            watched: names if job.name == name else run_choices(job.name),
            status: described,
            stop: gr.update(interactive=job.state in ("queued", "running")),
            resume: gr.update(interactive=job.state in ("stopped", "failed")),
            pack: gr.update(interactive=job.state == "finished"),
            publish: gr.update(
                value="Unpublish" if is_published(job.folder) else "Publish",
                interactive=job.state == "finished",
            ),
            figure: gr.update(value=views.curves(events), visible=any(e.epoch for e in events)),
            search: gr.update(visible=any(event.parameters for event in events)),
            trials: views.trials_table(events),
            log: views.log_view(job, access.public) if owns else hint("Only the owner sees logs."),
        }

    def as_owner(action: Callable[[Job], Any]) -> Callable[..., Any]:
        def act(request: gr.Request, given: str, name: str | None) -> Any:
            with errors_as_toasts():
                access.require_owner(given, request.headers)
                return action(queue.find_job(name)) if name else gr.skip()

        return act

    def remove(job: Job) -> None:
        queue.delete(job)
        model_cache.refresh()

    def toggle_published(job: Job) -> None:
        if job.state != "finished":
            raise EmphasisError(f"{job.name} has no model to publish. Let it finish first.")
        set_published(job.folder, not is_published(job.folder))

    def zip_model(job: Job) -> str:
        return serve_file(partial(queue.pack, job))

    who = [password, watched]
    stop.click(as_owner(queue.stop), who, api_name="stop_job", **QUIET)
    resume.click(
        as_owner(partial(queue.resume, program=PROGRAM)),
        who,
        api_name="resume_job",
        **QUIET,
    )
    publish.click(as_owner(toggle_published), who, api_name="publish_run", **QUIET)
    zipped = pack.click(as_owner(zip_model), who, packed, api_name="pack_run", **QUIET)
    zipped.success(None, packed, packed, js=call(_SCRIPT, "save"), **QUIET)
    delete.click(
        as_owner(remove), who, js=call(_SCRIPT, "confirmDeletion"), api_name="delete_run", **QUIET
    )
    gr.on([tab.select, timer.tick, watched.change], refresh, [watched, seen], shown, **LIVE)
    # A tab hears of its own opening however that came about, and the row of tabs only of clicks.
    for each in tab.parent.children if tab.parent else ():
        if isinstance(each, gr.Tab):
            each.select(None, None, timer, js=call(_SCRIPT, "poll", each is tab), **QUIET)
    return watched


def visible_jobs() -> list[Job]:
    return [job for job in list_jobs() if is_owner() or is_published(job.folder)]


def run_choices(chosen: str) -> dict[str, Any]:
    return gr.update(choices=[job.name for job in visible_jobs()], value=chosen)
