import spacy


def test_tokens_get_their_words_scores_and_the_selection(fast):
    nlp, text = spacy.blank("en"), "Don't quit your self-made daydream"
    nlp.add_pipe("emphasis", config={"top": 1})
    doc, expected = nlp(text), fast(text, top=1)
    assert doc[0]._.emphasis_score == doc[1]._.emphasis_score == expected.words[0].score
    selected = "".join(word.text for word in expected.selection)
    assert "".join(token.text for token in doc if token._.emphasised) == selected
    assert "".join(span.text for span in doc.spans["emphasis"]).replace(" ", "") == selected
