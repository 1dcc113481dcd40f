"""Negations, signs and other languages in Studio."""

from playwright.sync_api import expect

from emphasis_app.web.services.model_cache import ModelCache
from emphasis_app.web.studio import handlers
from emphasis_app.web.studio.choices import pins_in_force
from emphasis_app.web.studio.draft import Draft
from emphasis_core.selection.pins import with_pins
from tests.support.making import bold, document
from tests.support.pages import write

SPANISH = "Nunca dejes de creer en tus sueños"


def test_a_foreign_text_gets_only_pins_which_bring_their_negation_and_sign(page):
    write(page, "Nunca dejes de creer en Johnson & Hijos ni en tus sueños")
    markdown, words = page.locator("#export-markdown textarea"), page.locator("#heatmap .word")
    expect(page.locator("#heatmap .notice")).to_contain_text("Click words")
    expect(words.and_(page.locator('[aria-pressed="true"], [data-rank]'))).to_have_count(0)
    words.get_by_text("dejes").click()
    expect(markdown).to_have_value("**Nunca dejes** de creer en Johnson & Hijos ni en tus sueños")
    expect(page.locator("#heatmap .notes")).to_contain_text("“Nunca” comes along")
    words.get_by_text("Nunca").click()
    expect(markdown).to_have_value("Nunca **dejes** de creer en Johnson & Hijos ni en tus sueños")
    words.get_by_text("Johnson").click()
    words.get_by_text("Hijos").click()
    expect(words.get_by_text("&")).to_have_css("font-weight", "700")


def test_a_word_that_is_clicked_back_on_after_an_alternative_regains_its_negation():
    suggested = document("Rest, it is not fatal", {"not", "fatal"})
    taken = {0: True, 4: False, 5: False}
    assert bold(with_pins(suggested, pins_in_force(suggested, taken, {}))) == ["Rest"]
    del taken[5]
    assert bold(with_pins(suggested, pins_in_force(suggested, taken, {}))) == ["Rest", "not fatal"]


def test_multilingual_steps_in_for_the_default_model_when_it_is_at_hand(monkeypatch):
    studio = handlers.Studio(ModelCache(), None, None, None, None)

    def reader(text, **named):
        return studio._for_its_language(Draft(text=text, **named)).model

    assert reader(SPANISH) == "fast"
    monkeypatch.setattr(handlers, "languages_at_hand", lambda: ("en", "es"))
    assert (reader(SPANISH), reader("Go far")) == ("multilingual", "fast")
    assert reader(SPANISH, model="prose") == "prose"
